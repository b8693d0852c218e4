"""Commands such as !status: who may give them, and the built-in ones."""

import inspect
import logging
import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from threading import Event
from typing import NamedTuple

from meetbot.consent.gate import COMMANDS as CONSENT_COMMANDS
from meetbot.errors import MeetbotError
from meetbot.meeting import Meeting
from meetbot.room.reading import Reading
from meetbot.sources.source import Source
from meetbot.text import clock

log = logging.getLogger(__name__)

SNOOZE_MINUTES, LONGEST_SNOOZE = 15, 600


@dataclass
class Controls:
    """What commands can see and change in a meeting that is being read."""

    source: Source
    stop: Event
    latest: Reading | None = None
    snoozed_until: float = -math.inf

    @property
    def t(self) -> float:
        return self.latest.t if self.latest else 0.0


class Context(NamedTuple):
    meeting: Meeting
    words: str
    """What followed the command's name."""
    from_host: bool
    reply: Callable[[str], Awaitable[None]]
    controls: Controls


Command = Callable[[Context], Awaitable[None]]


async def status(context: Context) -> None:
    controls = context.controls
    if not controls.latest:
        return await context.reply("meetbot is not in the meeting yet.")
    snoozed = controls.snoozed_until > controls.t
    until = f" Nudges are snoozed until {clock(controls.snoozed_until)}." if snoozed else ""
    level, note = controls.latest.in_words
    return await context.reply(f"{clock(controls.t)} in. {level}. {note}{until}")


async def snooze(context: Context) -> None:
    given = context.words.removesuffix("m").strip() or str(SNOOZE_MINUTES)
    if not (given.isdecimal() and len(given) < 4 and 1 <= int(given) <= LONGEST_SNOOZE):
        raise MeetbotError(f"Give minutes from 1 to {LONGEST_SNOOZE}, as in !snooze 20.")
    context.controls.snoozed_until = context.controls.t + 60 * int(given)
    await context.reply(f"No nudges for {int(given)} min. !resume ends that sooner.")


async def pause(context: Context) -> None:
    context.controls.source.pause(True)
    await context.reply("Paused. Nothing is measured until !resume.")


async def resume(context: Context) -> None:
    context.controls.source.pause(False)
    context.controls.snoozed_until = -math.inf
    await context.reply("Measuring and nudging again.")


async def leave(context: Context) -> None:
    try:
        await context.reply("Leaving. The report follows.")
    finally:
        context.controls.stop.set()


class Commands:
    def __init__(self) -> None:
        self._commands: dict[str, tuple[Command, bool]] = {}
        for command in (status, snooze, pause, resume, leave):
            self.add(command)

    def add(self, command: Command, name: str | None = None, anyone: bool = False) -> None:
        name = (name or command.__name__).casefold().replace("-", "")
        if name in self._commands or name in CONSENT_COMMANDS:
            raise MeetbotError(f"!{name} is a command already. Choose another name.")
        if not inspect.iscoroutinefunction(command):
            raise MeetbotError(f"{name} must be a coroutine. Define it with `async def`.")
        self._commands[name] = command, anyone

    def allows(self, name: str, from_host: bool) -> bool:
        return name in self._commands and (from_host or self._commands[name][1])

    @property
    def listed(self) -> str:
        return ", ".join(f"!{name}" for name in self._commands)

    async def obey(self, name: str, context: Context) -> None:
        try:
            await self._commands[name][0](context)
        except MeetbotError as error:
            await context.reply(str(error))
        except Exception:  # one faulty command must not cost the host their meeting
            log.exception("The !%s command failed.", name)
