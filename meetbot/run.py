"""One meeting from start to finish: readings in; stored rows, nudges and a report out."""

import asyncio
import logging
import time
from collections.abc import AsyncGenerator
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from threading import Event

from meetbot.channels.delivery import Delivery
from meetbot.errors import MeetbotError
from meetbot.events import Events
from meetbot.meeting import Meeting
from meetbot.nudges.nudge import Nudge
from meetbot.nudges.policy import DropPolicy, GapPolicy
from meetbot.pipeline import read_room
from meetbot.report.report import Report
from meetbot.room.reading import Gap, Reading
from meetbot.settings import Settings
from meetbot.sources.source import Source
from meetbot.store.store import Store

log = logging.getLogger(__name__)

STOPPED_EARLY = "it was stopped before the end"
SAVE_EVERY = 2.0
GIVE_UP_WITHOUT_GALLERY = 1800.0


class Run:
    def __init__(
        self, source: Source, settings: Settings, events: Events, delivery: Delivery, store: Store
    ) -> None:
        self._source, self._settings, self._events = source, settings, events
        self._delivery, self._store = delivery, store
        self.stop = Event()
        self.meeting = Meeting(
            source.title, source.live, settings.signals, settings.index, settings.sensitivity
        )
        self._policies = [DropPolicy(settings.sensitivity, settings.index).consider]
        if source.live:
            self._policies.append(GapPolicy().consider)
        self._sending: list[asyncio.Task[None]] = []
        self._unsaved: list[Reading] = []
        self._saved_at = self._gallery_at = 0.0
        self._begun = self._warned = False

    async def __call__(self) -> Meeting:
        meeting, source = self.meeting, self._source
        if source.live:
            await self._delivery.check()
        try:
            async with aclosing(self._readings()) as readings:
                async for reading in readings:
                    await self._take(reading)
            stopped_early = self.stop.is_set() and not source.live
            meeting.partial = STOPPED_EARLY if stopped_early else source.damage
            if not stopped_early:
                meeting.duration = source.duration or meeting.duration
        finally:
            if self._begun:
                self._save()
        await asyncio.gather(*self._sending)
        if self._begun and source.live and self._delivery.takes_files:
            report = Report(meeting, self._store.readings(meeting) + self._unsaved)
            page = await asyncio.to_thread(report.render, "html")
            await self._delivery.report(f"meetbot-{meeting.id}.html", page.encode(), report.summary)
        if not self._begun:
            raise MeetbotError(
                f"{meeting.title} was stopped before its first frame, so nothing was kept."
            )
        await self._events.emit("on_end", meeting)
        return meeting

    async def _readings(self) -> AsyncGenerator[Reading]:
        # Always the same thread, as screen capture belongs to the thread that opened it.
        steps, loop = read_room(self._source, self._settings, self.stop), asyncio.get_running_loop()
        with ThreadPoolExecutor(1, "meetbot-source") as thread:
            try:
                while step := await loop.run_in_executor(thread, next, steps, None):
                    yield step[0]
            except BaseException:
                self.stop.set()
                raise
            finally:
                thread.submit(steps.close)

    async def _take(self, reading: Reading) -> None:
        meeting = self.meeting
        if not self._begun:
            self._begun = True
            await self._events.emit("on_start", meeting)
        meeting.duration = reading.t
        self._unsaved.append(reading)
        await self._events.emit("on_reading", meeting, reading)

        nudges = [nudge for policy in self._policies if (nudge := policy(reading))]
        meeting.nudges += nudges
        if nudges or time.monotonic() - self._saved_at >= SAVE_EVERY:
            self._save()
        for nudge in nudges:
            if meeting.live:
                self._sending.append(asyncio.create_task(self._send(nudge)))
            await self._events.emit("on_nudge", meeting, nudge)

        if reading.gap not in (Gap.NO_GALLERY, Gap.SPEAKER_VIEW) or not meeting.live:
            self._gallery_at = reading.t
        elif reading.t - self._gallery_at >= GIVE_UP_WITHOUT_GALLERY and not self.stop.is_set():
            log.warning("No gallery has been in view for 30 minutes, so meetbot has stopped.")
            self.stop.set()

    async def _send(self, nudge: Nudge) -> None:
        self.meeting.deliveries[nudge] = await self._delivery.nudge(nudge)
        self._save()

    def _save(self) -> None:
        self._saved_at = time.monotonic()
        try:
            self._store.save(self.meeting, self._unsaved)
        except MeetbotError as error:
            if not self.meeting.live:
                raise
            # A live meeting cannot be read again, so nudging goes on and saving is retried.
            if not self._warned:
                log.warning("%s", error)
            self._warned = True
        else:
            self._unsaved.clear()
