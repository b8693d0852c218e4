"""A meeting on loopback, which the stand-ins for Zoom's SDK and for both web clients show."""

import itertools
import json
import threading
from dataclasses import asdict, dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import cv2
import numpy as np

from bench.simulator.script import Act

HERE = Path(__file__).parent
WIDTH, HEIGHT, REEL_FRAMES = 320, 180, 24
PASSCODE = "s3cretPasscode"


@dataclass
class Guest:
    id: int
    name: str
    reel: str | None = None
    role: str = "ATTENDEE"
    speaking: bool = False
    hand: bool = False
    sharing: bool = False
    key: str = ""


def _fitted(picture):
    scale = max(WIDTH / picture.shape[1], HEIGHT / picture.shape[0])
    scaled = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    y, x = (len(scaled) - HEIGHT) // 2, (scaled.shape[1] - WIDTH) // 2
    return scaled[y : y + HEIGHT, x : x + WIDTH]


class LoopbackRoom:
    def __init__(self):
        self.guests, self.chat = [], []
        self.settings = {
            "door": "open",  # or lobby, or the reason for which the bot is out
            "recording": "grant",
            "chat_on": True,
            "frames_flow": True,
            "fps": 10,
            "lacks": "",  # a selector for what a changed page no longer has
            "crashes": 0,
        }
        self.events, self.connected = [], False
        self._actors, self._reels, self._ids = {}, {}, itertools.count(16778240, 1024)
        self._changed = threading.Condition()
        self._version = self._shown = 0

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self._server.handle_error = lambda *_: None  # a client that is killed drops its requests
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.02]).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def set(self, **settings):
        self.settings |= settings

    def add(self, name, actor=None, **fields):
        guest = Guest(next(self._ids), name, **fields)
        self.guests.append(guest)
        self._actors[guest.id] = actor
        if actor:
            self.act(guest, Act.FACING)
        return guest

    def act(self, guest, act):
        name, actor = f"{guest.id}-{act.name}", self._actors[guest.id]
        self._reels[name] = [_fitted(actor(act, n)) for n in range(REEL_FRAMES)]
        guest.reel = name

    def rejoin(self, guest):
        self.guests.remove(guest)
        return self.add(guest.name, self._actors[guest.id], key=guest.key)

    def type(self, guest, text, private=False):
        self.chat.append({"id": guest.id, "name": guest.name, "text": text, "private": private})

    def crash(self):
        self.connected = False
        self.settings["crashes"] += 1

    def happened(self, kind):
        return [event for event in self.events if event["kind"] == kind]

    def said(self, to=0):
        """What the bot wrote to the room, or to one guest."""
        return [e["text"] for e in self.happened("chat") if e["to"] == getattr(to, "id", to)]

    def show(self):
        """Waits until the client shows the room as it is now."""
        with self._changed:
            self._version += 1
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._shown >= self._version or not self.connected, 20)

    def _state(self, shown):
        with self._changed:
            self._shown = shown
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._version > shown, 1)
            guests = [asdict(guest) for guest in self.guests]
            return self.settings | {"version": self._version, "guests": guests, "chat": self.chat}

    def _note(self, event):
        with self._changed:
            self.events.append(event)
            self.connected = {"hello": True, "bye": False}.get(event["kind"], self.connected)
            self._changed.notify_all()

    def answer(self, path, body):
        """A content type and a body."""
        match path.strip("/").split("/"):
            case ["state"]:
                return "application/json", json.dumps(self._state(json.loads(body))).encode()
            case ["event"]:
                self._note(json.loads(body))
                return "text/plain", b""
            case ["reel", name, "jpeg"]:
                return "image/jpeg", cv2.imencode(".jpg", np.vstack(self._reels[name]))[1].tobytes()
            case ["reel", name, "i420"]:
                frames = [cv2.cvtColor(f, cv2.COLOR_BGR2YUV_I420) for f in self._reels[name]]
                return "application/octet-stream", np.stack(frames).tobytes()
            case ["client.js"]:
                return "text/javascript", (HERE / "client.js").read_bytes()
            case ["wc", _, "join"]:
                frame = '<iframe id="webclient" style="border:0;width:100vw;height:100vh"></iframe>'
                load = "<script>webclient.src = '/webclient' + location.search</script>"
                return "text/html", f'<body style="margin:0;overflow:hidden">{frame}{load}'.encode()
        page = "zoom.html" if path == "/webclient" else "meet.html"
        return "text/html; charset=utf-8", (HERE / page).read_bytes()

    def _handler(room):  # noqa: N805
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                kind, content = room.answer(urlsplit(self.path).path, body)
                self.send_response(200)
                self.send_header("Content-Type", kind)
                self.send_header("Content-Length", str(len(content)))
                self.end_headers()
                self.wfile.write(content)

            do_POST = do_GET  # noqa: N815

            def log_message(self, *_):
                pass

        return Handler
