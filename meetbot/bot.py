"""The bot that programs and the command line both drive."""

import asyncio
import os
import signal
import stat
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from importlib.metadata import entry_points
from typing import Any, NamedTuple, TypeVar

from meetbot.calls.call import Call, Route
from meetbot.calls.invitation import Invitation
from meetbot.calls.outbox import HostChat
from meetbot.calls.routing import NOT_AN_INVITATION, call_for
from meetbot.calls.visit import Visit
from meetbot.channels.channel import Channel
from meetbot.channels.delivery import Delivery
from meetbot.choices import ReportFormat
from meetbot.commands import Command, Commands
from meetbot.consent.gate import Gate
from meetbot.consent.optouts import OptOuts
from meetbot.errors import MeetbotError
from meetbot.events import Events, Handler
from meetbot.individuals.marks import leave_out
from meetbot.meeting import Meeting
from meetbot.report.report import Report
from meetbot.run import Run
from meetbot.service.frontend import Frontend
from meetbot.service.jobs import Jobs
from meetbot.service.tether import tethered
from meetbot.settings import PLUGIN_GROUP, load_settings
from meetbot.sources.recording import Recording
from meetbot.sources.source import Source
from meetbot.store import schema
from meetbot.store.store import Store

_AnyHandler = TypeVar("_AnyHandler", bound=Handler)
Target = Source | Call | Invitation | str | os.PathLike[str]


class Origin(NamedTuple):
    """For a meeting that has a row among the service's jobs."""

    id: str | None = None
    attempt: int = 0
    owner: str | None = None
    inviter: str | None = None
    progress: Callable[[str], None] | None = None


def _print_to_stderr(line: str) -> None:
    print(line, file=sys.stderr)


def _discard_terminal_output() -> None:
    """Writing to a closed terminal fails, which would cost the host their report."""
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        for stream in (1, 2):
            with suppress(OSError):
                if stat.S_ISCHR(os.fstat(stream).st_mode):  # a file or a pipe is still wanted
                    os.dup2(nowhere.fileno(), stream)


class Bot:
    """Reads meetings. Keyword arguments are settings, and override the file and environment."""

    def __init__(
        self, *, terminal: Callable[[str], None] | None = _print_to_stderr, **settings: Any
    ) -> None:
        self.settings = load_settings(**settings)
        self.channels: list[Channel] = []
        self.routes: dict[str, Route] = {}
        self.frontends: dict[str, Frontend] = {}
        self._terminal, self._events, self.commands = terminal, Events(), Commands()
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

    def command(
        self, name: str | None = None, *, anyone: bool = False
    ) -> Callable[[Command], Command]:
        """Register a coroutine as !name, for hosts alone unless `anyone` is true."""

        def register(command: Command) -> Command:
            self.commands.add(command, name, anyone)
            return command

        return register

    def add_route(self, route: Route) -> None:
        self.routes[route.name] = route

    def add_frontend(self, frontend: Frontend) -> None:
        self.frontends[frontend.name] = frontend

    def channel_to(self, owner: str) -> Channel:
        service, _, user = owner.partition(":")
        return self.frontends[service].channel_to(user)

    def add_channel(self, channel: Channel) -> None:
        self.channels.append(channel)

    def find_call(self, invitation: Invitation) -> Call:
        """The call that an invitation is to. Nothing is opened yet."""
        if call := self._call(invitation):
            return call
        raise MeetbotError(NOT_AN_INVITATION)

    def _call(self, invitation: Invitation) -> Call | None:
        return call_for(self.routes.values(), invitation)

    def _resolved(self, target: Target) -> Source | Call:
        if isinstance(target, str) and not os.path.exists(target):  # noqa: PTH110  # never raises
            is_link = "://" in target
            target = Invitation(target) if is_link else self._call(Invitation(target)) or target
        if isinstance(target, Invitation):
            return self.find_call(target)
        return target if isinstance(target, Source | Call) else Recording(target)

    def _meeting(self, source: Source | Call, origin: Origin, store: Store) -> Meeting:
        live, same = isinstance(source, Call) or source.live, schema.meetings.c.id == origin.id
        meeting = Meeting.read_with(self.settings, source.title, live)
        for earlier in store.meetings(same) if origin.id else ():
            if live:
                return replace(earlier, taken_over=True)
            with store.transaction() as connection:  # a recording can be read from its start again
                connection.execute(schema.meetings.delete().where(same))
            meeting.left_out = earlier.left_out
        meeting.id, meeting.owner = origin.id or meeting.id, origin.owner
        leave_out(meeting, self.settings.exclude)
        return meeting

    def _visit(self, call: Call, origin: Origin, store: Store) -> tuple[Source, Delivery]:
        call.check()
        progress = origin.progress or self._terminal or _print_to_stderr
        gate = Gate(call, self.settings, OptOuts(store, call.title), origin.inviter)
        visit = Visit(call, self.settings, gate, progress)
        in_call = [HostChat(visit.outbox)] if call.private_chat else []
        delivery = Delivery([*in_call, *self.channels], self._terminal)
        progress(" ".join(filter(None, (call.caveat, delivery.destination))))
        return visit, delivery

    async def start(self, target: Target, origin: Origin | None = None) -> Meeting:
        """Join a call, or read a source or a recording, until it ends or `stop` is called."""
        source, origin = self._resolved(target), origin or Origin()
        with Store(self.settings) as store:
            meeting = self._meeting(source, origin, store)
            if isinstance(source, Call):
                source, delivery = self._visit(source, origin, store)
            else:
                delivery = Delivery(self.channels, self._terminal)
            meeting.facts["read_labels"] = source.needs_labels(self.settings)
            run = Run(meeting, source, self.settings, self._events, self.commands, delivery, store)
            self._runs.add(run)
            try:
                async with (
                    tethered(run, Jobs(store), origin.attempt) if origin.id else nullcontext()
                ):
                    return await run()
            finally:
                self._runs.remove(run)

    def run(self, target: Target) -> Meeting:
        """`start`, for programs with no event loop. Ctrl-C ends the meeting tidily."""
        with self.stopping_on_signals():
            return asyncio.run(self.start(target))

    def stop(self) -> None:
        """End every meeting that this bot is reading. Safe from any thread."""
        for run in list(self._runs):
            run.stop.set()

    def abandon(self) -> None:
        """Leave every meeting unfinished, for another process to take over."""
        for run in list(self._runs):
            run.abandon()

    async def ask(self, text: str) -> str:
        """Give a command such as "!status" as the host, from any event loop, and get the answer."""
        asked = (asyncio.run_coroutine_threadsafe(r.answer(text), r.loop) for r in list(self._runs))
        answers = await asyncio.gather(*map(asyncio.wrap_future, asked))
        return "\n".join(answers) if answers else "meetbot is not in a meeting."

    def report(self, meeting: Meeting | str | None = None, form: ReportFormat = "html") -> str:
        """The report of a meeting or a meeting's id, by default the latest."""
        with Store(self.settings) as store:
            stored = store.meeting(meeting.id if isinstance(meeting, Meeting) else meeting)
            return Report.of(store, stored).render(form)

    @contextmanager
    def stopping_on_signals(self) -> Iterator[None]:
        def stop(*_: object) -> None:
            if not self._runs or any(run.stop.is_set() for run in self._runs):
                raise KeyboardInterrupt
            self.stop()

        def hang_up(*_: object) -> None:
            """The terminal has been closed. That may be said twice, and is never impatience."""
            _discard_terminal_output()
            if not self._runs:
                raise KeyboardInterrupt
            self.stop()

        in_main = threading.current_thread() is threading.main_thread()
        handlers = {signal.SIGINT: stop, signal.SIGTERM: stop}
        # Under nohup, the user has asked for the meeting to outlast the terminal.
        if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
            handlers[signal.SIGHUP] = hang_up
        before = {n: signal.signal(n, handler) for n, handler in handlers.items() if in_main}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
