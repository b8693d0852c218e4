"""Keeps the store up to date while a meeting is read."""

import logging
import time
from datetime import timedelta

from meetbot.consent.roll import Roll
from meetbot.errors import MeetbotError
from meetbot.individuals.hiding import NameHider
from meetbot.individuals.marks import Marks, hide, leave_out, set_opted_out
from meetbot.individuals.readings import Spans
from meetbot.meeting import Meeting
from meetbot.pipeline import Step
from meetbot.report.report import Report
from meetbot.room.reading import Reading
from meetbot.room.talk import merged
from meetbot.store import schema
from meetbot.store.rights import erase_rows
from meetbot.store.store import Forgotten, Store

log = logging.getLogger(__name__)

SAVE_EVERY = 2.0
SAME_CALL = timedelta(hours=12)


class Recorder:
    def __init__(self, meeting: Meeting, store: Store) -> None:
        self._meeting, self._store = meeting, store
        self._readings: list[Reading] = []
        self._revised: dict[float, Reading] = {}
        self._people, self._to_erase = Spans(), set[str]()
        self._due_at, self._is_stored, self._warned = 0.0, meeting.taken_over, False
        self._earlier_talk = meeting.talk if meeting.live else []
        self._roll, self._newly_out = Roll(), set[str]()

    def add(self, step: Step) -> None:
        meeting = self._meeting
        meeting.duration, meeting.presenter = step.reading.t, step.presenter or meeting.presenter
        meeting.talk = merged(self._earlier_talk, step.talk) if meeting.live else meeting.talk
        self._readings.append(step.reading)
        self._revised |= {reading.t: reading for reading in step.revised}
        if step.erased:
            self._people.erase(step.erased)
        self._people.add(step.reading.t, step.people)
        self._to_erase |= step.erased

    def follow(self, roll: Roll) -> None:
        """Note who has opted out or in, and which words of the title have proved to be names."""
        meeting, before, self._roll = self._meeting, self._roll, roll
        if roll.opt_outs != before.opt_outs:
            set_opted_out(meeting, roll.opted_out, before.opted_out)
            newly_out = roll.opted_out - before.opted_out
            self._people.erase(newly_out)
            self._newly_out |= newly_out
            self._due_at = 0.0
        if roll.seen is not before.seen and not meeting.per_person:
            newcomers = NameHider(name for _, name in roll.seen - before.seen)
            hide(meeting, newcomers.names_in(meeting.title))

    def save_if_due(self) -> None:
        if self._to_erase or time.monotonic() >= self._due_at:
            self.save()

    def save(self) -> None:
        self._due_at, meeting = time.monotonic() + SAVE_EVERY, self._meeting
        try:
            self._erase()
            people, revised = self._people.rows, list(self._revised.values())
            self._store.save(meeting, self._readings, people, self._is_stored, revised)
        except MeetbotError as error:
            if isinstance(error, Forgotten) or not meeting.live:
                raise
            # A live meeting cannot be read again, so nudging goes on and saving is retried.
            if not self._warned:
                log.warning("%s", error)
            self._warned, self._due_at = True, time.monotonic() + 5 * SAVE_EVERY
        else:
            self._readings, self._revised, self._is_stored = [], {}, True
            self._people.drop_finished()

    def _erase(self) -> None:
        """An opt-out reaches back past a restart of the bot, which began a new meeting."""
        if not (self._to_erase or self._newly_out):
            return
        stored = schema.meetings.c
        recent = stored.started >= self._meeting.started - SAME_CALL
        same_call = self._store.meetings(recent, stored.title == self._meeting.title)
        erase_rows(self._store, self._to_erase | self._newly_out, same_call)
        for earlier in same_call:
            if self._newly_out and earlier.id != self._meeting.id:
                leave_out(earlier, self._newly_out)
                self._store.save_marks(earlier)
        self._to_erase, self._newly_out = set(), set()

    def report(self) -> Report:
        """Whole even if the last readings could not be saved."""
        store, meeting = self._store, self._meeting
        for stored in store.meetings(schema.meetings.c.id == meeting.id):
            meeting.ratings = stored.ratings
        readings = store.readings(meeting) + self._readings
        people = {(row.name, row.t): row for row in store.people(meeting) + self._people.rows}
        marks = Marks(meeting)
        rows = [row for row in people.values() if not marks.cover_rows(row.name)]
        return Report(meeting, readings, rows, store.keep_days)
