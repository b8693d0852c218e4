"""Pointing each route at a LoopbackRoom, and playing a script in it on a fake clock."""

import json
import os
import shutil
import threading
import time
from ctypes.util import find_library
from importlib.util import find_spec

from tests.support.calls.room import HERE, PASSCODE

ZOOM_LINK = f"https://us02web.zoom.us/j/84512345678?pwd={PASSCODE}"
LINKS = {"zoom": ZOOM_LINK, "zoom-web": ZOOM_LINK, "meet": "https://meet.google.com/abc-defg-hij"}
SECRET = "a-client-secret-of-thirty-two-chars"
LOOPBACK_ONLY = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--allow-loopback-in-peer-connection",
    # WebRTC offers its loopback address only to a page that may use a camera.
    "--use-fake-ui-for-media-stream",
    "--use-fake-device-for-media-stream",
    "--disable-quic",
    "--disable-gpu",
]


def lacking(route):
    """What this machine lacks to run a route against its stand-in."""
    if route == "zoom":
        return None if find_library("glib-2.0") and find_spec("jwt") else "GLib and the zoom extra"
    has_browser = shutil.which("chromium") and find_spec("playwright")
    return None if has_browser else "Chromium and the browser extra"


def environment(route, room):
    addresses = ("MEET_URL", "ZOOM_URL", "ZOOM_API_URL", "ZOOM_WEB_URL")
    variables = {f"MEETBOT_{name}": room.url for name in addresses}
    variables["MEETBOT_BROWSER_ARGUMENTS"] = json.dumps(LOOPBACK_ONLY)
    if route != "zoom":
        return variables
    return variables | {
        "MEETBOT_ZOOM_CLIENT_ID": "client",
        "MEETBOT_ZOOM_CLIENT_SECRET": SECRET,
        "LOOPBACK_ROOM": room.url,
        "PYTHONPATH": os.pathsep.join(
            [str(HERE / "sdk"), *filter(None, [os.getenv("PYTHONPATH")])]
        ),
    }


def play(room, script, monkeypatch, step):
    """Runs a script beside the bot. It yields seconds to wait, or a condition to wait for.

    The host ends the meeting when the script ends.
    """
    clock = {"now": 0.0, "until": 0.0, "condition": lambda: True}

    def advance(seconds):
        clock["now"] += seconds
        while clock["condition"]() and script.gi_frame:
            wait = next(script, None)
            if wait is None:
                if room.settings["door"] == "open" and not room.settings.get("outlasts_script"):
                    room.set(door="ended")
                return
            clock["until"] = end = clock["now"] + (200 if callable(wait) else wait)
            clock["condition"] = wait if callable(wait) else lambda end=end: clock["now"] >= end
        assert clock["now"] <= clock["until"] + step or not script.gi_frame, "waited in vain"

    class Playing(threading.Event):
        def wait(self, timeout):
            time.sleep(0.005)  # lets the event loop's tasks reach the outbox
            if room.connected or room.settings["crashes"]:  # no time passes while a page loads
                advance(timeout)
            room.show()

    def monotonic():
        clock["now"] += 1e-6
        return clock["now"]

    monkeypatch.setattr("meetbot.run.Event", Playing)
    monkeypatch.setattr("meetbot.calls.visit.POLL", step)
    monkeypatch.setattr("meetbot.calls.visit.monotonic", monotonic)
    if find_spec("playwright"):
        monkeypatch.setattr("meetbot_browser.connection.monotonic", monotonic)
