"""The host's commands, typed at the terminal of a live meeting."""

import contextlib
import signal
import sys
import threading
from typing import TYPE_CHECKING

from meetbot.cli.terminal import say

if TYPE_CHECKING:
    from meetbot import Bot, Meeting


def _read_commands(bot: "Bot") -> None:
    import asyncio

    # Unbuffered, as a daemon thread that holds a buffer's lock would trouble Python's exit.
    with contextlib.suppress(OSError), open(0, "rb", buffering=0, closefd=False) as keyboard:
        for line in keyboard:
            say(asyncio.run(bot.ask(line.decode(errors="replace").strip() or "status")))


def take_commands(bot: "Bot") -> None:
    """From when its meeting starts."""
    if sys.platform != "win32":
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)  # or reading would stop a background job

    @bot.event
    async def on_start(meeting: "Meeting") -> None:
        say("Type task when you set the room some work, or status, snooze, pause, resume or leave.")
        threading.Thread(target=_read_commands, args=[bot], daemon=True).start()
