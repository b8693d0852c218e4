"""Each person's scores, ten seconds at a time. Kept only with `--per-person`."""

from collections import defaultdict
from collections.abc import Callable, Iterable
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


def _mean(name: str, start: float, readings: list[PersonReading]) -> PersonReading:
    known = [r.understanding for r in readings if r.understanding is not None]
    score, engaged = fmean(r.score for r in readings), fmean(r.engaged for r in readings)
    understanding = round(fmean(known), 1) if known else None
    return PersonReading(name, start, round(score, 1), round(engaged, 2), understanding)


class Spans:
    """The spans that have yet to be saved for good. The latest is saved as far as it has come."""

    def __init__(self) -> None:
        self._readings: defaultdict[tuple[str, float], list[PersonReading]] = defaultdict(list)
        self._latest = 0.0

    def add(self, t: float, readings: Iterable[PersonReading]) -> None:
        self._latest = t // SPAN * SPAN
        for reading in readings:
            self._readings[reading.name, self._latest].append(reading)

    @property
    def rows(self) -> list[PersonReading]:
        return [_mean(*key, readings) for key, readings in self._readings.items()]

    def drop_finished(self) -> None:
        self._drop(lambda _, start: start < self._latest)

    def erase(self, names: set[str]) -> None:
        self._drop(lambda name, _: name in names)

    def _drop(self, doomed: Callable[[str, float], bool]) -> None:
        for key in [key for key in self._readings if doomed(*key)]:
            del self._readings[key]
