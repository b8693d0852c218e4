"""The facts of one meeting's report, whatever form it takes."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import NamedTuple, Self, TypeVar

from meetbot.choices import ReportFormat
from meetbot.cues.cues import EXPRESSIONS
from meetbot.cues.paper import understanding
from meetbot.individuals.readings import PersonReading
from meetbot.meeting import Meeting
from meetbot.nudges.dips import Dip, find_dips
from meetbot.nudges.nudge import Nudge
from meetbot.report.coverage import measured_share
from meetbot.report.moments import Moment, best_stretch, worth_revisiting
from meetbot.report.outcomes import Outcome, outcome
from meetbot.report.people import Curve, PersonView, curve_step, person_views, thinned
from meetbot.report.receipt import receipt
from meetbot.room.reading import SETTLING, Gap, Reading, typical
from meetbot.room.talk import Talker
from meetbot.store.store import Store
from meetbot.text import clock, counted
from meetbot.words.words import Words

SHORTEST_GAP = 8.0
_Key = TypeVar("_Key")


class GapSpan(NamedTuple):
    start: float
    end: float
    gap: Gap


@dataclass(frozen=True)
class Report:
    meeting: Meeting
    readings: list[Reading]
    person_readings: Sequence[PersonReading] = field(default_factory=list)
    keep_days: int | None = None

    @classmethod
    def load(cls, meeting_id: str | None = None) -> Self:
        with Store() as store:
            return cls.of(store, store.meeting(meeting_id))

    @classmethod
    def of(cls, store: Store, meeting: Meeting) -> Self:
        return cls(meeting, store.readings(meeting), store.people(meeting), store.keep_days)

    @cached_property
    def words(self) -> Words:
        return Words.of(self.meeting)

    @property
    def is_personal(self) -> bool:
        return self.meeting.per_person or bool(self.words.spoken or self.words.typed)

    @cached_property
    def moments(self) -> list[Moment]:
        return worth_revisiting(self)

    @cached_property
    def best(self) -> Moment | None:
        return best_stretch(self)

    @property
    def other_dips(self) -> list[Dip]:
        named = {moment.start for moment in self.moments if moment.kind == "dip"}
        return [dip for dip in self.dips if dip.start not in named]

    @cached_property
    def outcomes(self) -> dict[Nudge, Outcome]:
        return {nudge: outcome(nudge, self) for nudge in self.meeting.nudges}

    @cached_property
    def people(self) -> list[PersonView]:
        return person_views(self.person_readings, self.meeting.duration)

    @property
    def receipt(self) -> dict[str, str]:
        return receipt(self)

    @cached_property
    def measured(self) -> list[Reading]:
        return [reading for reading in self.readings if reading.index is not None]

    @cached_property
    def measured_share(self) -> float:
        times, has_index = (
            [r.t for r in self.readings],
            [r.index is not None for r in self.readings],
        )
        return measured_share(times, has_index, self.meeting.duration)

    @cached_property
    def mean_index(self) -> float | None:
        return fmean(r.index or 0 for r in self.measured) if self.measured else None

    @cached_property
    def typical(self) -> Reading:
        return typical(self.measured or self.readings or [Reading(0, 0, 0)])

    @property
    def coverage(self) -> str:
        return self.typical.coverage

    @cached_property
    def shares(self) -> list[tuple[float, float]]:
        """When each share of a screen began and ended."""
        runs = self._runs(self.readings, lambda reading: reading.sharing)
        return [(start, end) for start, end, sharing in runs if sharing]

    @property
    def shared_seconds(self) -> float:
        return sum(end - start for start, end in self.shares)

    @property
    def had_strip(self) -> bool:
        return any(reading.is_strip for reading in self.measured)

    def _runs(
        self, readings: Sequence[Reading], key: Callable[[Reading], _Key]
    ) -> list[tuple[float, float, _Key]]:
        starts = [(next(run).t, value) for value, run in itertools.groupby(readings, key)]
        ends = [*(t for t, _ in starts[1:]), self.meeting.duration]
        return [(start, end, value) for (start, value), end in zip(starts, ends, strict=False)]

    @cached_property
    def dips(self) -> list[Dip]:
        return find_dips(self.readings, self.meeting.sensitivity)

    @cached_property
    def gaps(self) -> list[GapSpan]:
        readings = self.readings[SETTLING * (len(self.readings) > SETTLING) :]
        runs = self._runs(readings, lambda reading: reading.gap)
        if runs:
            runs[0] = self.readings[0].t, *runs[0][1:]
        return [
            GapSpan(start, end, gap)
            for start, end, gap in runs
            if gap and (end - start >= SHORTEST_GAP or not self.measured)
        ]

    @cached_property
    def expression_mix(self) -> dict[str, float]:
        mixes = [reading.expression for reading in self.readings if reading.expression]
        return dict(zip(EXPRESSIONS, map(fmean, zip(*mixes, strict=True)), strict=False))

    @property
    def presenter_mix(self) -> dict[str, float]:
        return dict(zip(EXPRESSIONS, self.meeting.presenter or (), strict=False))

    @property
    def understanding(self) -> float | None:
        return understanding([*self.expression_mix.values()]) if self.expression_mix else None

    @property
    def understanding_curve(self) -> Curve:
        known = [(r.t, understanding(r.expression)) for r in self.readings if r.expression]
        times, levels = zip(*known, strict=True)
        return thinned(times, levels, curve_step(self.meeting.duration))

    @property
    def talk(self) -> list[Talker]:
        from_call = self.meeting.talk if self.meeting.live else []
        return from_call or self.words.talk or self.meeting.talk

    @cached_property
    def chats(self) -> int:
        return len(self.words.typed) or sum(reading.chats for reading in self.readings)

    @cached_property
    def hands(self) -> int:
        return sum(reading.hands for reading in self.readings)

    @property
    def talk_summary(self) -> str:
        if not (total := sum(talker.seconds for talker in self.talk)):
            return ""
        voices, most = len(self.talk), self.talk[0].seconds / total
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
            if self.people:
                return f"{length}, with no index. Scores are kept for {len(self.people)} by name."
            if gap is Gap.NO_FACES:
                return f"{length}, with no faces read. {self.talk_summary}".strip()
            return f"{length}, with no index. {gap.cause} ({self.coverage}). {gap.remedy}"
        dips, nudges = counted(len(self.dips), "dip"), counted(len(self.meeting.nudges), "nudge")
        return f"{length}: mean index {self.mean_index:.0f} with {self.coverage}; {dips}, {nudges}."

    @property
    def has_timeline(self) -> bool:
        return bool(self.readings) and self.meeting.signals != "participation"

    def as_files(self) -> dict[str, bytes]:
        """By name, for a channel: the chart, if there is one, and then the page."""
        from meetbot.report.chart import as_png

        name = f"meetbot-{self.meeting.id}"
        chart = {f"{name}.png": as_png(self)} if self.has_timeline else {}
        return chart | {f"{name}.html": self.render("html").encode()}

    def render(self, form: ReportFormat) -> str:
        if form == "html":
            from meetbot.report.page import as_html

            return as_html(self)
        from meetbot.report.tables import as_csv, as_json

        return as_json(self) if form == "json" else as_csv(self)
