"""One meeting from start to finish: readings in; stored rows, nudges and a report out."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from threading import Event

from meetbot.calls.visit import Visit
from meetbot.channels.delivery import NUDGE_PATIENCE, Delivery
from meetbot.commands import Commands, Context, Controls, Orders
from meetbot.errors import MeetbotError
from meetbot.events import Events
from meetbot.meeting import STOPPED_EARLY, UNFINISHED, Meeting
from meetbot.nudges.nudge import Nudge
from meetbot.nudges.policy import Policy
from meetbot.people import ChatLine, Person
from meetbot.pipeline import Step, read_room
from meetbot.room.reading import Gap
from meetbot.settings import Settings
from meetbot.sources.source import Source
from meetbot.store.recorder import Recorder
from meetbot.store.store import Store

log = logging.getLogger(__name__)

SNOOZED = "not sent, as nudges were snoozed"
GIVE_UP_WITHOUT_GALLERY = 1800.0
_HOST = Person("", "", host=True)


class Abandoned(MeetbotError):  # noqa: N818
    """The meeting is no longer this process's to save or report."""


class Run:
    def __init__(
        self,
        meeting: Meeting,
        source: Source,
        settings: Settings,
        events: Events,
        commands: Commands,
        delivery: Delivery,
        store: Store,
    ) -> None:
        self.meeting, self._source, self._settings, self._events = meeting, source, settings, events
        self._commands, self._delivery = commands, delivery
        self.loop, self.stop = asyncio.get_running_loop(), Event()
        self.controls, self._followed = Controls(Orders()), Orders()
        self._recorder = Recorder(meeting, store)
        self._policy = Policy(settings.sensitivity, settings.index, source.live)
        for reading in store.readings(meeting) if meeting.taken_over else ():
            self._policy.consider(reading)  # so that what has been said is not said again
        self._tasks: set[asyncio.Task[None]] = set()
        self._gallery_at, self._abandoned = 0.0, False

    async def __call__(self) -> Meeting:
        meeting, source = self.meeting, self._source
        await asyncio.to_thread(source.describe, meeting)
        if source.live:
            await self._delivery.check()
            if self._delivery.report_readers:
                meeting.facts["report_to"] = self._delivery.report_readers
        try:
            if meeting.partial == UNFINISHED:  # or else it was taken over after the bot had left
                await self._read()
        except MeetbotError as error:
            if not meeting.taken_over or self.controls.latest:
                raise
            meeting.partial = "meetbot could not get back in"  # what it had read is still reported
            log.warning("%s", error)
        finally:
            if (self.controls.latest or meeting.taken_over) and not self._abandoned:
                self._follow_the_roll()
                self._recorder.save()
        if self._abandoned:
            raise Abandoned(f"Meeting {meeting.id} has been erased, or taken over.")
        if not (self.controls.latest or meeting.taken_over):
            raise MeetbotError(
                f"{meeting.title} was stopped before its first frame, so nothing was kept."
            )
        await asyncio.gather(*self._tasks)
        if "report_to" in meeting.facts:
            await self._delivery.report(self._recorder.report())
        await self._events.emit("on_end", meeting)
        return meeting

    async def _read(self) -> None:
        meeting, source = self.meeting, self._source
        async with contextlib.aclosing(self._steps()) as steps:
            async for step in steps:
                if not self._abandoned:
                    await self._take(step)
        stopped_early = self.stop.is_set() and not source.live
        meeting.partial = STOPPED_EARLY if stopped_early else source.damage
        if not stopped_early:
            meeting.duration = source.duration or meeting.duration

    def abandon(self) -> None:
        """Stop, and save nothing more."""
        self._abandoned = True
        self.stop.set()

    def follow_orders(self) -> None:
        orders, before, self._followed = self.controls.orders, self._followed, self.controls.orders
        if (orders.paused, orders.resumed) != (before.paused, before.resumed):
            self._source.pause(orders.paused)
        self._source.task_until = orders.task_until
        if orders.leaving:
            self.stop.set()

    async def answer(self, text: str) -> str:
        """Obey a command that is known to be the host's, with or without its "!"."""
        replies: list[str] = []

        async def reply(text: str) -> None:
            replies.append(text)

        await self._obey(ChatLine(_HOST, "!" + text.strip().removeprefix("!")), reply)
        return " ".join(replies)

    async def _steps(self) -> AsyncGenerator[Step]:
        # Always the same thread, as a screen or a browser belongs to the thread that opened it.
        steps = read_room(self._source, self._settings, self.stop)
        with ThreadPoolExecutor(1, "meetbot-source") as thread:
            try:
                while step := await self.loop.run_in_executor(thread, next, steps, None):
                    yield step
            except BaseException:
                self.stop.set()
                raise
            finally:
                thread.submit(steps.close)

    async def _take(self, step: Step) -> None:
        meeting, reading, controls = self.meeting, step.reading, self.controls
        is_first, controls.latest = not controls.latest, reading
        if is_first:
            if meeting.live and not meeting.taken_over:  # its clock starts now, not in the lobby
                meeting.started = datetime.now(UTC)
            await self._events.emit("on_start", meeting)
        self._recorder.add(step)
        self._follow_the_roll()
        await self._events.emit("on_reading", meeting, reading)
        for line in step.chat:
            if line.command and isinstance(self._source, Visit):
                self._start(self._obey_in_chat(self._source, line))

        nudges = self._policy.consider(reading)
        meeting.nudges += nudges
        snoozed = reading.t < controls.orders.snoozed_until
        meeting.deliveries |= dict.fromkeys(nudges if snoozed else (), SNOOZED)
        self._recorder.save() if nudges else self._recorder.save_if_due()
        for nudge in () if snoozed else nudges:
            if meeting.live:
                self._start(self._send(nudge))
            await self._events.emit("on_nudge", meeting, nudge)

        if reading.gap is Gap.HOLE:
            return
        if reading.gap not in (Gap.NO_GALLERY, Gap.SPEAKER_VIEW) or not meeting.live:
            self._gallery_at = reading.t
        elif reading.t - self._gallery_at >= GIVE_UP_WITHOUT_GALLERY and not self.stop.is_set():
            log.warning("No gallery has been in view for 30 minutes, so meetbot has stopped.")
            self.stop.set()

    def _follow_the_roll(self) -> None:
        if isinstance(self._source, Visit):
            self._recorder.follow(self._source.roll)

    def _start(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _obey(self, line: ChatLine, reply: Callable[[str], Awaitable[None]]) -> None:
        name, from_host = line.command or "", line.sender.host

        async def act_and_reply(text: str) -> None:
            self.follow_orders()
            await reply(text)

        if self._commands.allows(name, from_host):
            words = " ".join(line.text.split()[1:])
            await self._commands.obey(
                name, Context(self.meeting, words, from_host, act_and_reply, self.controls)
            )
            self.follow_orders()
        elif from_host:
            await reply(f"The commands are {self._commands.listed}.")

    async def _obey_in_chat(self, visit: Visit, line: ChatLine) -> None:
        async def reply(text: str) -> None:
            with contextlib.suppress(MeetbotError, TimeoutError):
                await asyncio.wait_for(visit.reply(line, text), NUDGE_PATIENCE)

        await self._obey(line, reply)

    async def _send(self, nudge: Nudge) -> None:
        self.meeting.deliveries[nudge] = await self._delivery.nudge(self.meeting, nudge)
        if not self._abandoned:
            self._recorder.save()
