"""A stand-in for Slack's Web API and Socket Mode on loopback, for the real client to talk to."""

import asyncio
import itertools
import json
import threading

from aiohttp import web


class LoopbackSlack:
    TOKEN = "xoxb-loopback-secret"
    APP_TOKEN = "xapp-loopback-secret"
    HOST, SECOND, STRANGER = "U0HOST", "U0SECOND", "U0STRANGER"
    DIRECT = "D0HOST"

    def __init__(self):
        self.calls, self.messages, self.files = [], [], []
        self.outages = []
        """HTTP statuses with which to answer the next requests."""
        self._uploads, self._acks, self._numbers, self.socket = {}, {}, itertools.count(1), None

    def __enter__(self):
        app = web.Application(client_max_size=2**24)
        app.add_routes(
            [web.route("*", "/api/{method}", self._api), web.post("/upload/{id}", self._upload)]
        )
        app.router.add_get("/socket", self._connect)
        self._loop, self._runner = (
            asyncio.new_event_loop(),
            web.AppRunner(app, shutdown_timeout=0.1),
        )
        self._loop.run_until_complete(self._runner.setup())
        self._loop.run_until_complete(web.TCPSite(self._runner, "127.0.0.1", 0).start())
        self._origin = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.url = f"{self._origin}/api/"
        self._thread = threading.Thread(target=self._loop.run_forever)
        self._thread.start()
        return self

    def environment(self, serving=False):
        settings = {"API_URL": self.url, "TOKEN": self.TOKEN, "USER": self.HOST}
        settings |= {"APP_TOKEN": self.APP_TOKEN, "ALLOW": self.SECOND} if serving else {}
        return {f"MEETBOT_SLACK_{name}": value for name, value in settings.items()}

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _connect(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello"})
        self.socket = socket
        async for message in socket:
            ack = json.loads(message.data)
            self._acks.pop(ack["envelope_id"]).set_result(ack.get("payload", {}))
        return socket

    def _push(self, kind, payload):
        """Gives the acknowledgement, which Slack wants within 3 s."""

        async def push():
            envelope = {"type": kind, "envelope_id": str(next(self._numbers)), "payload": payload}
            ack = self._acks[envelope["envelope_id"]] = self._loop.create_future()
            await self.socket.send_json(envelope | {"accepts_response_payload": True})
            return await ack

        return asyncio.run_coroutine_threadsafe(push(), self._loop).result(30)

    def slash(self, user, text):
        who = {"user_id": user, "user_name": f"name-of-{user}", "team_id": "T1", "channel_id": "C1"}
        return self._push("slash_commands", who | {"command": "/meetbot", "text": text})

    def press(self, user, message, label):
        (action,) = (b for b in message["blocks"][-1]["elements"] if b["text"]["text"] == label)
        who = {"user": {"id": user}, "team": {"id": "T1"}}
        return self._push("interactive", who | {"type": "block_actions", "actions": [action]})

    def told(self, user):
        return [m["text"] for m in self.messages if m["channel"] == f"D{user[1:]}"]

    async def _upload(self, request):
        self._uploads[request.match_info["id"]] = await request.read()
        return web.Response(text="OK")

    async def _api(self, request):
        if self.outages:
            status = self.outages.pop(0)
            if status == 429:
                busy = {"ok": False, "error": "ratelimited"}
                return web.json_response(busy, status=429, headers={"Retry-After": "7"})
            return web.Response(status=status, text="<h1>Down</h1>", content_type="text/html")
        opens_socket = request.match_info["method"] == "apps.connections.open"
        token = self.APP_TOKEN if opens_socket else self.TOKEN
        if request.headers.get("Authorization") != f"Bearer {token}":
            return web.json_response({"ok": False, "error": "invalid_auth"})
        body = await (
            request.json() if request.content_type == "application/json" else request.post()
        )
        self.calls.append(request.match_info["method"])
        reply = self._answer(self.calls[-1], {**request.query, **body})
        return web.json_response({"ok": "error" not in reply, **reply})

    def _answer(self, method, given):
        match method:
            case "auth.test":
                return {"user_id": "U0BOT", "bot_id": "B1", "team_id": "T1"}
            case "apps.connections.open":
                return {"url": f"{self._origin}/socket"}
            case "conversations.open" if given["users"] in (self.HOST, self.SECOND):
                return {"channel": {"id": f"D{given['users'][1:]}"}}
            case "conversations.open":
                return {"error": "user_not_found"}
            case "chat.postMessage":
                self.messages.append(given)
                return {}
            case "files.getUploadURLExternal":
                name = f"F{next(self._numbers)}"
                return {"file_id": name, "upload_url": f"{self._origin}/upload/{name}"}
            case "files.completeUploadExternal":
                (file,) = json.loads(given["files"])
                self.files.append(given | {"content": self._uploads[file["id"]]})
                return {"files": [file]}
        return {"error": "unknown_method"}
