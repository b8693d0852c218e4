"""The child process that holds Zoom's SDK, so that its crashes are its own."""

import contextlib
import multiprocessing
import os
import subprocess
import sys
import tempfile
from typing import Any

from meetbot import ConnectionLost, MeetbotError

ANSWER_SECONDS, EXIT_SECONDS = 20.0, 8.0
# With no desktop or sound server to find, the SDK cannot open this machine's microphone.
_WITHHELD = ("MEETBOT_", "XDG_", "PULSE_", "DBUS_", "DISPLAY", "WAYLAND_")


class SdkProcess:
    def __init__(self) -> None:
        self._home = tempfile.TemporaryDirectory(prefix="meetbot-zoom-", ignore_cleanup_errors=True)
        self._pipe, theirs = multiprocessing.Pipe()
        passed = {key: value for key, value in os.environ.items() if not key.startswith(_WITHHELD)}
        with theirs:
            self._child = subprocess.Popen(
                [sys.executable, "-m", "meetbot_zoom.child", str(theirs.fileno()), self._home.name],
                pass_fds=[theirs.fileno()],
                env=passed,
                cwd=self._home.name,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,  # the SDK prints the passcode and tokens
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # so that Ctrl-C leaves it time to say goodbye
            )

    def ask(self, method: str, *arguments: object) -> Any:
        """Call a method of the child's Session."""
        try:
            self._pipe.send((method, arguments))
            if not self._pipe.poll(ANSWER_SECONDS):
                raise ConnectionLost("Zoom's SDK stopped answering.")
            problem, answer = self._pipe.recv()
        except (EOFError, OSError):
            raise ConnectionLost("Zoom's SDK crashed.") from None
        if problem:
            raise MeetbotError(problem)
        return answer

    def close(self) -> int:
        """The child leaves the meeting when its pipe closes, as it does if this process dies."""
        self._pipe.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(EXIT_SECONDS)
        self._child.kill()
        status = self._child.wait()
        self._home.cleanup()
        return status
