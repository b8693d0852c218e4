"""The moments of a meeting that are worth going back to."""

import itertools
from collections.abc import Iterator
from statistics import fmean, median_low
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from meetbot.cues.attention import LONGEST_WRITING
from meetbot.nudges.dips import Dip
from meetbot.nudges.nudge import Nudge
from meetbot.nudges.policy import LONG_MONOLOGUE
from meetbot.nudges.wording import reason, span
from meetbot.report.outcomes import open_end
from meetbot.report.quotes import Quote, quotes_of
from meetbot.room.reading import Gap, Reading
from meetbot.text import counted, listed

if TYPE_CHECKING:
    from meetbot.report.report import Report

MOST = 3
LEAD_IN = 10.0  # what set a moment off comes just before it
BURST_SECONDS, LEAST_BURST, BURST_OVER_USUAL = 60.0, 4, 3
SHORTEST_STRETCH, LONGEST_STRETCH = 60.0, 300.0
_Drop = Literal["dip", "slip", "low"]
_NUDGED_AS = {
    "dip": ("drop", "low"),
    "slip": ("drop", "low"),
    "low": ("drop", "low"),
    "heads_down": ("heads_down",),
    "monologue": ("monologue",),
}


class Moment(NamedTuple):
    start: float
    end: float
    kind: _Drop | Literal["heads_down", "monologue", "burst", "best"]
    cause: str
    advice: str = ""
    """One thing to try next time."""
    open_end: str = ""
    """How things stood, if the readings stop before it was seen to end."""
    quotes: tuple[Quote, ...] = ()

    @property
    def said(self) -> str:
        return " ".join(quote.text for quote in self.quotes if quote.source == "said")

    @property
    def chat(self) -> str:
        return " · ".join(quote.text for quote in self.quotes if quote.source == "chat")

    def overlaps(self, other: "Moment") -> bool:
        return self.start < other.end and other.start < self.end

    def brought(self, nudge: Nudge) -> bool:
        return nudge.kind in _NUDGED_AS.get(self.kind, ()) and self.start <= nudge.t <= self.end


def _by_loss(dip: Dip) -> float:
    # In the first minute there is no usual level to have dropped from.
    depth = dip.worst.drifting / dip.worst.scored if dip.worst.drop is None else dip.worst.drop
    return -(dip.end - dip.start) * depth


def _advice(worst: Reading) -> str:
    if 2 * (worst.shut + worst.gone) > worst.drifting:
        return "Next time, try a short break before this point."
    return "Next time, try a question or a quick poll here."


def _drops(report: "Report") -> Iterator[Moment]:
    kinds: dict[_Drop, list[Dip]] = {"dip": report.dips, "slip": report.slips, "low": report.lows}
    for kind, dips in kinds.items():
        for dip in sorted(dips, key=_by_loss):
            why = reason(dip.worst, report.meeting.index, past=True)
            cause = f"At its lowest the index was {dip.worst.index:.0f}: {why}."
            yield Moment(dip.start, dip.end, kind, cause, _advice(dip.worst), open_end(dip, report))


def _heads_down(report: "Report") -> Iterator[Moment]:
    for start, end, gap in report.gaps:
        if gap is Gap.HEADS_DOWN:
            began = max(0.0, start - LONGEST_WRITING)
            cause = f"Most heads were down for {span(end - began)}. That may be notes or phones."
            yield Moment(
                began, end, "heads_down", cause, "If you asked for it, !task or --skip says so."
            )


def _monologues(report: "Report") -> Iterator[Moment]:
    lasts = (
        now
        for now, then in itertools.pairwise([*report.readings, None])
        if now and (not then or then.monologue < now.monologue)
    )
    turns = [(max(0.0, last.t - last.monologue), last.t) for last in lasts if last.monologue]
    for start, end in sorted(turns or report.words.turns, key=lambda turn: turn[0] - turn[1]):
        if end - start >= LONG_MONOLOGUE:
            cause = f"One voice spoke for {span(end - start)}."
            yield Moment(start, end, "monologue", cause, "Next time, invite another voice partway.")


def _bursts(report: "Report") -> Iterator[Moment]:
    typed = [line.start for line in report.words.typed]
    chats = typed or [r.t for r in report.readings for _ in range(r.chats)]
    hands = [r.t for r in report.readings for _ in range(r.hands)]
    times = np.sort([*chats, *hands])
    counts = np.searchsorted(times, times + BURST_SECONDS) - np.arange(len(times))
    usual = len(times) * BURST_SECONDS / max(BURST_SECONDS, report.meeting.duration)
    for first in np.argsort(-counts, kind="stable").tolist():
        if counts[first] < max(LEAST_BURST, BURST_OVER_USUAL * usual):
            return
        start, end = float(times[first]), float(times[first + counts[first] - 1])
        lines = sum(start <= t <= end for t in chats)
        parts = (lines, "chat line"), (int(counts[first]) - lines, "raised hand")
        what = listed([counted(*part) for part in parts if part[0]])
        end = min(max(end, start + 1), report.meeting.duration)
        yield Moment(start, end, "burst", f"{what} came within a minute.")


def _quoted(moment: Moment, report: "Report") -> Moment:
    lead_in = 0.0 if moment.kind in ("best", "monologue") else LEAD_IN
    quotes = quotes_of(report.words, moment.start, moment.end, lead_in)
    return moment._replace(quotes=tuple(quotes))


def worth_revisiting(report: "Report") -> list[Moment]:
    """At most three, the weightiest first. A steady meeting has none, and none is made up."""
    chosen: list[Moment] = []
    for moment in itertools.chain(
        _drops(report), _heads_down(report), _monologues(report), _bursts(report)
    ):
        # A monologue holds other moments without being the same as any of them.
        rivals = [
            one for one in chosen if (one.kind == "monologue") == (moment.kind == "monologue")
        ]
        if not any(map(moment.overlaps, rivals)):
            chosen.append(_quoted(moment, report))
        if len(chosen) == MOST:
            break
    return chosen


def best_stretch(report: "Report") -> Moment | None:
    """The tenth of the meeting, from one to five minutes, in which the index was highest."""
    readings = report.readings
    length = min(max(report.meeting.duration / 10, SHORTEST_STRETCH), LONGEST_STRETCH)
    times = np.array([r.t for r in readings])
    levels = np.array([None if r.change is None else r.index for r in readings], float)
    levels += 0.1 * np.array([r.scored for r in readings])  # a near tie goes to the fuller room
    # Neither a room that has yet to settle nor one that is mostly out or head down can be the best.
    levels[
        [2 * (r.drifting + r.down) > r.scored or 4 * r.unsettled > r.scored for r in readings]
    ] = np.nan
    sums, known = (np.append(0, np.cumsum(v)) for v in (np.nan_to_num(levels), levels >= 0))
    firsts, ends = np.arange(len(times)), np.searchsorted(times, times + length)
    counts = known[ends] - known[firsts]
    usable = (ends < len(times)) & (counts >= 0.9 * (ends - firsts)) & (levels >= 0)
    finishes = times[np.minimum(ends, len(times) - 1)]
    for start, end, _ in report.gaps:
        usable &= (times >= end) | (finishes <= start)
    for dip in report.dips + report.slips + report.lows:
        usable &= (times > dip.end) | (finishes < dip.start)
    if not usable.any():
        return None
    means = np.where(usable, (sums[ends] - sums[firsts]) / np.maximum(1, counts), -1)
    first = int(means.argmax())
    during = [r for r in readings[first : ends[first]] if r.index is not None]
    level = fmean(r.index or 0 for r in during)
    scored = median_low(r.scored for r in during)
    attending = scored - median_low(r.drifting for r in during)
    doing = "scored as engaged" if report.meeting.index == "paper" else "were attending"
    cause = f"The index averaged {level:.0f}: {attending} of {scored} visible people {doing}."
    return _quoted(Moment(readings[first].t, readings[ends[first]].t, "best", cause), report)
