"""Each person's scores, ten seconds at a time. Kept only with `--per-person`."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

SPAN = 10.0


class PersonReading(NamedTuple):
    name: str
    t: float
    score: float
    """0-100."""
    engaged: float
    """The share of the time that they were not drifting."""
    understanding: float | None = None


class Spans:
    def __init__(self) -> None:
        self._open: defaultdict[str, list[PersonReading]] = defaultdict(list)
        self._start = 0.0
        self.closed: list[PersonReading] = []

    def add(self, t: float, readings: Iterable[PersonReading]) -> None:
        if t >= self._start + SPAN:
            self.close()
            self._start = t // SPAN * SPAN
        for reading in readings:
            self._open[reading.name].append(reading)

    def close(self) -> None:
        for name, readings in self._open.items():
            known = [r.understanding for r in readings if r.understanding is not None]
            score, engaged = fmean(r.score for r in readings), fmean(r.engaged for r in readings)
            understanding = round(fmean(known), 1) if known else None
            self.closed.append(
                PersonReading(name, self._start, round(score, 1), round(engaged, 2), understanding)
            )
        self._open.clear()

    def erase(self, names: set[str]) -> None:
        self.closed = [reading for reading in self.closed if reading.name not in names]
        for name in names:
            self._open.pop(name, None)
