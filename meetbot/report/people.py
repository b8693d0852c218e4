"""Each person's part of a report, with `--per-person`."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from meetbot.individuals.readings import SPAN, PersonReading, span_of
from meetbot.room.reading import Gap

if TYPE_CHECKING:
    from meetbot.report.report import Report

BANDS = 5
Curve = list[tuple[float, float]]


class PersonView(NamedTuple):
    name: str
    seconds: float
    mean: float
    engaged: float
    """The share of the time for which they were seen."""
    understanding: float | None
    histogram: list[float]
    """The shares of their time in five even bands of the score."""
    curve: Curve


def thinned(times: Sequence[float], values: Sequence[float], step: float, end: float) -> Curve:
    """The mean in each step of time that has any value."""
    places = (np.array(times) // step).astype(int)
    counts, sums = np.bincount(places), np.bincount(places, values)
    return [
        (min((n + 0.5) * step, end), round(sums[n] / counts[n], 1))
        for n in counts.nonzero()[0].tolist()
    ]


def curve_step(duration: float, pace: float) -> float:
    """About a hundredth of the meeting, and no less than the time between readings."""
    return SPAN * max(1, round(duration / SPAN / 100), math.ceil(round(pace) / SPAN))


def _seconds_by_span(report: "Report") -> dict[float, float]:
    """For how long the readings in each span stand: more than the span if they are far apart."""
    seconds: dict[float, float] = defaultdict(float)
    for reading, end in zip(report.readings, report.ends, strict=True):
        if reading.gap is not Gap.HOLE:
            seconds[span_of(reading.t)] += end - reading.t
    return seconds


def _view(rows: list[PersonReading], seconds: list[float], report: "Report") -> PersonView:
    times, scores = [row.t for row in rows], [row.score or 0 for row in rows]
    weights = np.array(seconds) + 1e-9  # a meeting's last reading may stand for no time
    known = [row.understanding for row in rows if row.understanding is not None]
    bands = np.histogram(scores, BANDS, (0, 100), weights=weights)[0] / weights.sum()
    return PersonView(
        name=rows[0].name,
        seconds=round(sum(seconds), 2),
        mean=round(float(np.average(scores, weights=weights)), 1),
        engaged=round(float(np.average([row.engaged or 0 for row in rows], weights=weights)), 3),
        understanding=round(sum(known) / len(known), 1) if known else None,
        histogram=bands.round(3).tolist(),
        curve=thinned(times, scores, report.curve_step, report.meeting.duration),
    )


def person_views(report: "Report") -> list[PersonView]:
    """In the order of their names: this is no ranking."""
    by_name = defaultdict(list)
    for row in report.person_readings:
        if row.seen:
            by_name[row.name].append(row)
    spans = _seconds_by_span(report) if by_name else {}
    return [
        _view(rows, [row.seen * spans.get(row.t, 0.0) for row in rows], report)
        for rows in (by_name[name] for name in sorted(by_name, key=str.casefold))
    ]


def never_seen(rows: Sequence[PersonReading]) -> list[str]:
    """Those who were there and could at no time be scored."""
    names = {row.name for row in rows} - {row.name for row in rows if row.seen}
    return sorted(names, key=str.casefold)
