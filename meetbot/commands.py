"""Commands such as !status: who may give them, and the built-in ones."""

import inspect
import logging
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from meetbot.errors import MeetbotError
from meetbot.meeting import Meeting
from meetbot.people import CHOICES
from meetbot.room.reading import Reading
from meetbot.text import clock

log = logging.getLogger(__name__)

SNOOZE_MINUTES, TASK_MINUTES, MOST_MINUTES = 15, 10, 600


class Orders(NamedTuple):
    """What the hosts' commands have asked for so far."""

    paused: bool = False
    snoozed_until: float = 0.0
    leaving: bool = False
    resumed: int = 0
    """A count, as each !resume also says that people have been told."""
    task_until: float = 0.0


@dataclass
class Controls:
    """What commands can see and change in a meeting that is being read."""

    orders: Orders
    latest: Reading | None = None

    def order(self, **changes: Any) -> None:
        self.orders = self.orders._replace(**changes)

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
    snoozed_until = controls.orders.snoozed_until
    until = f" Nudges are snoozed until {clock(snoozed_until)}." * (snoozed_until > controls.t)
    level, note = controls.latest.in_words
    return await context.reply(f"{clock(controls.t)} in. {level}. {note}{until}")


def _minutes(context: Context, command: str, default: int) -> int:
    given = context.words.removesuffix("m").strip() or str(default)
    if not (given.isdecimal() and len(given) < 4 and 1 <= int(given) <= MOST_MINUTES):
        raise MeetbotError(f"Give minutes from 1 to {MOST_MINUTES}, as in !{command} 20.")
    return int(given)


async def snooze(context: Context) -> None:
    minutes = _minutes(context, "snooze", SNOOZE_MINUTES)
    context.controls.order(snoozed_until=context.controls.t + 60 * minutes)
    await context.reply(f"No nudges for {minutes} min. !resume ends that sooner.")


async def task(context: Context) -> None:
    """The host has asked the room to read or work."""
    minutes = _minutes(context, "task", TASK_MINUTES)
    context.controls.order(task_until=context.controls.t + 60 * minutes)
    await context.reply(
        f"The next {minutes} min count as a task, and so does a dip that has just begun. "
        "!resume ends that sooner."
    )


async def pause(context: Context) -> None:
    context.controls.order(paused=True)
    await context.reply("Paused. Nothing is measured until !resume.")


async def resume(context: Context) -> None:
    controls = context.controls
    controls.order(
        paused=False, snoozed_until=0.0, task_until=0.0, resumed=controls.orders.resumed + 1
    )
    await context.reply("Measuring and nudging again.")


async def leave(context: Context) -> None:
    try:
        await context.reply("Leaving. The report follows.")
    finally:
        context.controls.order(leaving=True)


BUILT_IN = (status, snooze, task, pause, resume, leave)


def command_name(typed: str) -> str:
    return typed.casefold().removeprefix("!").replace("-", "")


class Commands:
    def __init__(self) -> None:
        self._commands: dict[str, tuple[Command, bool]] = {}
        for command in BUILT_IN:
            self.add(command)

    def add(self, command: Command, name: str | None = None, anyone: bool = False) -> None:
        name = command_name(name or command.__name__)
        # Programs could have a !task of their own before there was a built-in one.
        is_taken = name in self._commands and self._commands[name][0] is not task
        if is_taken or name in CHOICES:
            raise MeetbotError(f"!{name} is a command already. Choose another name.")
        if not inspect.iscoroutinefunction(command):
            raise MeetbotError(f"{name} must be a coroutine. Define it with `async def`.")
        self._commands[name] = command, anyone

    def allows(self, name: str, from_host: bool) -> bool:
        return name in self._commands and (from_host or self._commands[name][1])

    @property
    def added(self) -> list[str]:
        """The names of those that plugins and programs have added."""
        return [name for name, (command, _) in self._commands.items() if command not in BUILT_IN]

    def unprefixed(self, text: str) -> str:
        """For where commands are given without their "!"."""
        names = "|".join(map(re.escape, self._commands))
        return re.sub(rf"\B!(?=(?:{names})\b)", "", text)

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
