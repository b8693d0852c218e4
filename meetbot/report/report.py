"""The facts of one meeting's report, whatever form it takes."""

import itertools
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, median_low
from typing import NamedTuple, Self

from meetbot.choices import ReportFormat
from meetbot.cues.cues import EXPRESSIONS
from meetbot.meeting import Meeting
from meetbot.nudges.dips import Dip, find_dips
from meetbot.room.reading import Gap, Reading
from meetbot.store.store import Store
from meetbot.text import clock, counted

SHORTEST_GAP = 8.0


class GapSpan(NamedTuple):
    start: float
    end: float
    gap: Gap


@dataclass(frozen=True)
class Report:
    meeting: Meeting
    readings: list[Reading]

    @classmethod
    def load(cls, meeting_id: str | None = None) -> Self:
        with Store() as store:
            meeting = store.meeting(meeting_id)
            return cls(meeting, store.readings(meeting))

    @cached_property
    def measured(self) -> list[Reading]:
        return [reading for reading in self.readings if reading.index is not None]

    @cached_property
    def mean_index(self) -> float | None:
        return fmean(r.index or 0 for r in self.measured) if self.measured else None

    @cached_property
    def coverage(self) -> str:
        """As it typically was."""
        readings = self.measured or self.readings or [Reading(0, 0, 0)]
        scored, tiles = (
            median_low(r.scored for r in readings),
            median_low(r.tiles for r in readings),
        )
        return Reading(0, tiles, scored).coverage

    @cached_property
    def dips(self) -> list[Dip]:
        return find_dips(self.readings, self.meeting.sensitivity)

    @cached_property
    def gaps(self) -> list[GapSpan]:
        runs = [
            (next(run).t, gap) for gap, run in itertools.groupby(self.readings, lambda r: r.gap)
        ]
        return [
            GapSpan(start, end, gap)
            for (start, gap), (end, _) in itertools.pairwise([*runs, (self.meeting.duration, None)])
            if gap and (end - start >= SHORTEST_GAP or not self.measured)
        ]

    @cached_property
    def expression_mix(self) -> dict[str, float]:
        mixes = [reading.expression for reading in self.readings if reading.expression]
        return dict(zip(EXPRESSIONS, map(fmean, zip(*mixes, strict=True)), strict=False))

    @cached_property
    def chats(self) -> int:
        return sum(reading.chats for reading in self.readings)

    @cached_property
    def hands(self) -> int:
        return sum(reading.hands for reading in self.readings)

    @property
    def talk_summary(self) -> str:
        if not (total := sum(talker.seconds for talker in self.meeting.talk)):
            return ""
        voices, most = len(self.meeting.talk), self.meeting.talk[0].seconds / total
        return f"{counted(voices, 'voice')} spoke, and the main one had {most:.0%} of the talk."

    @property
    def summary(self) -> str:
        """One line, with none of the user's own text in it."""
        length = f"{clock(self.meeting.duration)} read"
        if self.mean_index is None:
            gap = (
                max(self.gaps, key=lambda span: span.end - span.start).gap
                if self.gaps
                else Gap.TOO_FEW
            )
            if gap is Gap.NO_FACES:
                return f"{length}, with no faces read. {self.talk_summary}".strip()
            return f"{length}, with no index. {gap.cause} ({self.coverage}). {gap.remedy}"
        dips, nudges = counted(len(self.dips), "dip"), counted(len(self.meeting.nudges), "nudge")
        return f"{length}: mean index {self.mean_index:.0f} with {self.coverage}; {dips}, {nudges}."

    def render(self, form: ReportFormat) -> str:
        if form == "html":
            from meetbot.report.page import as_html

            return as_html(self)
        from meetbot.report.tables import as_csv, as_json

        return as_json(self) if form == "json" else as_csv(self)
