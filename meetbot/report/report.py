"""The facts of one meeting's report, whatever form it takes."""

import itertools
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from statistics import fmean, median_low
from typing import Self

from meetbot.choices import ReportFormat
from meetbot.cues.cues import EXPRESSIONS
from meetbot.cues.paper import understanding
from meetbot.individuals.readings import PersonReading
from meetbot.meeting import Meeting
from meetbot.nudges.dips import Dip, find_dips
from meetbot.nudges.nudge import Nudge
from meetbot.report.coverage import measured_share, reading_ends
from meetbot.report.gaps import GapSpan, find_gaps
from meetbot.report.lows import LOW_SECONDS, low_spells
from meetbot.report.moments import Moment, best_stretch, worth_revisiting
from meetbot.report.outcomes import Outcome, outcome
from meetbot.report.people import Curve, PersonView, curve_step, never_seen, person_views, thinned
from meetbot.report.receipt import receipt
from meetbot.report.summary import summary
from meetbot.room.reading import Gap, Reading, typical
from meetbot.room.talk import Talker
from meetbot.store.store import Store
from meetbot.text import counted
from meetbot.words.words import Words

_TIME = attrgetter("t")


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

    @property
    def other_nudges(self) -> list[Nudge]:
        """Those that belong to none of the moments."""
        return [n for n in self.meeting.nudges if not any(m.brought(n) for m in self.moments)]

    @cached_property
    def people(self) -> list[PersonView]:
        return person_views(self)

    @cached_property
    def never_seen(self) -> list[str]:
        return never_seen(self.person_readings)

    @property
    def unlisted(self) -> int:
        """At least how many people have neither scores nor a name among the never seen."""
        most = max((reading.everybody for reading in self.measured), default=0)
        return max(0, most - len(self.people) - len(self.never_seen))

    @property
    def receipt(self) -> dict[str, str]:
        return receipt(self)

    @cached_property
    def measured(self) -> list[Reading]:
        return [reading for reading in self.readings if reading.index is not None]

    def measured_between(self, start: float, end: float) -> list[Reading]:
        measured = self.measured
        return measured[
            bisect_left(measured, start, key=_TIME) : bisect_right(measured, end, key=_TIME)
        ]

    @cached_property
    def times(self) -> list[float]:
        return [reading.t for reading in self.readings]

    @cached_property
    def ends(self) -> list[float]:
        """Until when each reading stands."""
        return reading_ends(self.times, self.meeting.duration)

    @cached_property
    def measured_share(self) -> float:
        has_index = [reading.index is not None for reading in self.readings]
        return measured_share(self.times, has_index, self.meeting.duration)

    @cached_property
    def curve_step(self) -> float:
        pace = median_low([b - a for a, b in itertools.pairwise(self.times)] or [0])
        return curve_step(self.meeting.duration, pace)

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
        spans = zip(self.readings, self.ends, strict=True)
        runs = itertools.groupby(spans, lambda span: span[0].sharing)
        shared = (list(run) for sharing, run in runs if sharing)
        return [(run[0][0].t, run[-1][1]) for run in shared]

    @property
    def shared_seconds(self) -> float:
        return sum(end - start for start, end in self.shares)

    @property
    def had_strip(self) -> bool:
        return any(reading.is_strip for reading in self.measured)

    @cached_property
    def dips(self) -> list[Dip]:
        return find_dips(self.readings, self.meeting.sensitivity)

    @cached_property
    def slips(self) -> list[Dip]:
        """What `high` sensitivity would call dips."""
        return find_dips(self.readings, "high")

    @cached_property
    def lows(self) -> list[Dip]:
        return low_spells(self)

    @cached_property
    def gaps(self) -> list[GapSpan]:
        return find_gaps(self.readings, self.ends, self.meeting.duration)

    @cached_property
    def stretches(self) -> list[list[Reading]]:
        """The readings with an index, split at each gap."""
        starts = [span.start for span in self.gaps]
        runs = itertools.groupby(self.measured, lambda reading: bisect_right(starts, reading.t))
        return [list(run) for _, run in runs]

    @property
    def could_show_a_dip(self) -> bool:
        """Whether the room was ever measured for long enough at a stretch."""
        return bool(self.dips) or any(run[-1].t - run[0].t >= LOW_SECONDS for run in self.stretches)

    def stop_after(
        self, t: float, causes: Collection[Gap] = tuple(Gap)
    ) -> tuple[float, Gap | None]:
        """When the readings next stop, and at which gap, or else None for the meeting's end."""
        for span in self.gaps:
            if span.end > t and span.gap in causes:
                return max(t, span.start), span.gap
        return self.meeting.duration, None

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
        return thinned(times, levels, self.curve_step, self.meeting.duration)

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
        return summary(self)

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
