"""The bot that programs and the command line both drive."""

import asyncio
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import entry_points
from typing import Any, TypeVar

from meetbot.channels.channel import Channel
from meetbot.channels.delivery import Delivery
from meetbot.choices import ReportFormat
from meetbot.errors import MeetbotError
from meetbot.events import Events, Handler
from meetbot.meeting import Meeting
from meetbot.report.report import Report
from meetbot.run import Run
from meetbot.settings import PLUGIN_GROUP, load_settings
from meetbot.sources.recording import Recording
from meetbot.sources.source import Source
from meetbot.store.store import Store

_AnyHandler = TypeVar("_AnyHandler", bound=Handler)
Target = Source | str | os.PathLike[str]


def _print_to_stderr(line: str) -> None:
    print(line, file=sys.stderr)


class Bot:
    """Reads meetings. Keyword arguments are settings, and override the file and environment."""

    def __init__(
        self, *, terminal: Callable[[str], None] = _print_to_stderr, **settings: Any
    ) -> None:
        self.settings = load_settings(**settings)
        self.channels: list[Channel] = []
        self._terminal, self._events = terminal, Events()
        self._runs: set[Run] = set()
        for plugin in entry_points(group=PLUGIN_GROUP):
            try:
                plugin.load()(self)
            except MeetbotError:
                raise
            except Exception as error:
                raise MeetbotError(
                    f"The {plugin.name} plugin failed with {type(error).__name__}. "
                    "Upgrade or uninstall it."
                ) from error

    def event(self, handler: _AnyHandler) -> _AnyHandler:
        """Register a coroutine named on_start, on_reading, on_nudge or on_end."""
        self._events.add(handler)
        return handler

    def add_channel(self, channel: Channel) -> None:
        self.channels.append(channel)

    async def start(self, target: Target) -> Meeting:
        """Read a source, or the recording at a path, until it ends or `stop` is called."""
        source = target if isinstance(target, Source) else Recording(target)
        with Store() as store:
            run = Run(
                source, self.settings, self._events, Delivery(self.channels, self._terminal), store
            )
            self._runs.add(run)
            try:
                return await run()
            finally:
                self._runs.remove(run)

    def run(self, target: Target) -> Meeting:
        """`start`, for programs with no event loop. Ctrl-C ends the meeting tidily."""
        with self._stopping_on_signals():
            return asyncio.run(self.start(target))

    def stop(self) -> None:
        """End every meeting that this bot is reading. Safe from any thread."""
        for run in list(self._runs):
            run.stop.set()

    def report(self, meeting: Meeting | str | None = None, form: ReportFormat = "html") -> str:
        """The report of a meeting or a meeting's id, by default the latest."""
        return Report.load(meeting.id if isinstance(meeting, Meeting) else meeting).render(form)

    @contextmanager
    def _stopping_on_signals(self) -> Iterator[None]:
        def stop(*_: object) -> None:
            if not self._runs or any(run.stop.is_set() for run in self._runs):
                raise KeyboardInterrupt
            self.stop()

        in_main = threading.current_thread() is threading.main_thread()
        numbers = (signal.SIGINT, signal.SIGTERM) if in_main else ()
        before = {number: signal.signal(number, stop) for number in numbers}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
