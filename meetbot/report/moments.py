"""The moments of a meeting that are worth going back to."""

import itertools
from collections.abc import Iterator
from statistics import fmean, median_low
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from meetbot.cues.attention import LONGEST_WRITING
from meetbot.nudges.dips import Dip, find_dips
from meetbot.nudges.policy import LONG_MONOLOGUE
from meetbot.nudges.wording import reason, span
from meetbot.report import quotes
from meetbot.room.reading import Gap
from meetbot.text import counted, listed

if TYPE_CHECKING:
    from meetbot.report.report import Report

MOST = 3
LEAD_IN, OPENING = 10.0, 30.0  # what set a moment off comes just before it
BURST_SECONDS, LEAST_BURST, BURST_OVER_USUAL = 60.0, 4, 3
SHORTEST_STRETCH, LONGEST_STRETCH = 60.0, 300.0


class Moment(NamedTuple):
    start: float
    end: float
    kind: Literal["dip", "slip", "heads_down", "monologue", "burst", "best"]
    cause: str
    said: str = ""
    chat: str = ""

    def overlaps(self, other: "Moment") -> bool:
        return self.start < other.end and other.start < self.end


def _by_loss(dip: Dip) -> float:
    return -(dip.end - dip.start) * (dip.worst.drop or 0)


def _drops(report: "Report") -> Iterator[Moment]:
    slips = find_dips(report.readings, "high")
    for kind, dips in (("dip", report.dips), ("slip", slips)):
        for dip in sorted(dips, key=_by_loss):
            why = reason(dip.worst, report.meeting.index, past=True)
            cause = f"At its lowest the index was {dip.worst.index:.0f}: {why}."
            yield Moment(dip.start, dip.end, "dip" if kind == "dip" else "slip", cause)


def _heads_down(report: "Report") -> Iterator[Moment]:
    for start, end, gap in report.gaps:
        if gap is Gap.HEADS_DOWN:
            began = max(0.0, start - LONGEST_WRITING)
            cause = f"Most heads were down for {span(end - began)}. That may be notes or phones."
            yield Moment(began, end, "heads_down", cause)


def _monologues(report: "Report") -> Iterator[Moment]:
    lasts = (
        now
        for now, then in itertools.pairwise([*report.readings, None])
        if now and (not then or then.monologue < now.monologue)
    )
    turns = [(last.t - last.monologue, last.t) for last in lasts if last.monologue]
    for start, end in sorted(turns or report.words.turns, key=lambda turn: turn[0] - turn[1]):
        if end - start >= LONG_MONOLOGUE:
            yield Moment(start, end, "monologue", f"One voice spoke for {span(end - start)}.")


def _bursts(report: "Report") -> Iterator[Moment]:
    typed = [line.start for line in report.words.typed if line.start <= report.meeting.duration]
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
        yield Moment(start, max(end, start + 1), "burst", f"{what} came within a minute.")


def _quoted(moment: Moment, report: "Report") -> Moment:
    start, end = moment.start - LEAD_IN * (moment.kind != "best"), moment.end
    said = quotes.said(report.words, start, min(end, moment.start + OPENING))
    return moment._replace(said=said, chat=quotes.typed(report.words, start, end))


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
    usable = (ends < len(times)) & (counts >= 0.9 * (ends - firsts))
    holes = [(start, end) for start, end, gap in report.gaps if gap is Gap.HOLE]
    for start, end in [*holes, *((dip.start, dip.end) for dip in report.dips)]:
        usable &= (times > end) | (times + length < start)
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
