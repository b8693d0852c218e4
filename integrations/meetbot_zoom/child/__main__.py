"""Runs GLib's loop, on which the SDK calls back, and answers the parent between turns."""

import contextlib
import ctypes
import os
import resource
import shutil
import signal
import sys
import time
from collections.abc import Callable
from multiprocessing.connection import Connection

from meetbot_zoom.child.values import Refused

TURN_SECONDS, MOST_EVENTS = 0.02, 200
GOODBYE_SECONDS = 3.0
HUNG_AFTER = 30
NO_LIBRARIES = (
    "Zoom's SDK cannot be loaded. On Debian, install libglib2.0-0, libgl1, libx11-6, libgnutls30, "
    "libexpat1 and libsystemd0."
)


def _event_pump() -> Callable[[], None]:
    iterate = ctypes.CDLL("libglib-2.0.so.0").g_main_context_iteration

    def pump() -> None:
        signal.alarm(HUNG_AFTER)  # ends a hung SDK even if there is no parent left to
        for _ in range(MOST_EVENTS):
            if not iterate(None, False):
                return

    return pump


def serve(pipe: Connection) -> None:
    try:
        from meetbot_zoom.child.session import Session

        pump, session = _event_pump(), Session()
    except (ImportError, OSError):
        pipe.recv()
        return pipe.send((NO_LIBRARIES, None))
    try:
        while True:
            asked = pipe.poll(TURN_SECONDS)
            pump()
            if asked:
                method, arguments = pipe.recv()
                try:
                    pipe.send((None, getattr(session, method)(*arguments)))
                except Refused as refusal:
                    pipe.send((str(refusal), None))
    finally:
        deadline = time.monotonic() + GOODBYE_SECONDS * session.leave()
        while time.monotonic() < deadline and not session.is_over:
            pump()
            time.sleep(TURN_SECONDS)
        session.clean_up()


def main(descriptor: str, home: str) -> None:
    os.environ["HOME"] = home  # the SDK writes its files there
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would put faces on disk
    status = 1
    try:
        with contextlib.suppress(EOFError, ConnectionError):
            serve(Connection(int(descriptor)))
        status = 0
    finally:
        shutil.rmtree(home, ignore_errors=True)
        os._exit(status)  # the SDK's own exit handlers can crash


main(*sys.argv[1:])
