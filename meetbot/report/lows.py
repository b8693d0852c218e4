"""Where the index was low though no dip was found, so that a report never denies its own chart."""

import itertools
from typing import TYPE_CHECKING

import numpy as np

from meetbot.nudges.dips import Dip
from meetbot.room.reading import Gap, Reading

if TYPE_CHECKING:
    from meetbot.report.report import Report

LOW_SECONDS = 45.0
# For a spell that the readings stop in. Less would take the whole room's glance aside for one.
CUT_SHORT_SECONDS = 15.0
LOWEST_OVER = 30.0
_EXPLAINS = (Gap.BREAK, Gap.TASK)


def _is_low(reading: Reading) -> bool:
    """Empty chairs do not count: they are how a meeting begins and ends."""
    return 2 * (reading.drifting - reading.gone) > reading.scored


def low_spells(report: "Report") -> list[Dip]:
    """Spells in which most people were drifting, apart from dips and slips."""
    spells = []
    for stretch in report.stretches:
        _, stopped_by = report.stop_after(stretch[-1].t)
        for is_low, group in itertools.groupby(stretch, _is_low):
            run = list(group)
            start, end, cut_short = run[0].t, run[-1].t, run[-1] is stretch[-1]
            if not is_low or end - start < (CUT_SHORT_SECONDS if cut_short else LOW_SECONDS):
                continue
            is_known = any(d.start <= end and start <= d.end for d in report.dips + report.slips)
            if not is_known and not (cut_short and stopped_by in _EXPLAINS):
                worst = min(run, key=lambda reading: reading.index or 0)
                spells.append(Dip(start, end, worst, None if cut_short else end))
    return spells


def lowest_level(report: "Report") -> tuple[float, float] | None:
    """When the lowest half minute began, and its mean index."""
    candidates = []
    for stretch in report.stretches:
        times = np.array([reading.t for reading in stretch])
        sums = np.cumsum([0.0, *(reading.index or 0 for reading in stretch)])
        ends = np.searchsorted(times, times + LOWEST_OVER)
        firsts = np.flatnonzero(ends < len(times))
        means = (sums[ends[firsts]] - sums[firsts]) / (ends[firsts] - firsts)
        if len(firsts):
            candidates.append((float(times[means.argmin()]), float(means.min())))
    return min(candidates, key=lambda candidate: candidate[1], default=None)
