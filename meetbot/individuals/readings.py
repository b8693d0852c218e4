"""Each person's scores, ten seconds at a time. Kept only with `--per-person`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from statistics import fmean
from typing import NamedTuple, Self

SPAN = 10.0


class PersonReading(NamedTuple):
    name: str
    t: float
    score: float | None
    """0-100. None, as is `engaged`, for somebody who was there and could not be seen."""
    engaged: float | None
    """The share of the time that they were not drifting."""
    understanding: float | None = None
    seen: float = 1.0
    """The share of the span's readings in which they were scored."""

    @classmethod
    def unseen(cls, name: str, t: float) -> Self:
        return cls(name, t, None, None, seen=0.0)


def span_of(t: float) -> float:
    return t // SPAN * SPAN


def _mean(name: str, start: float, readings: list[PersonReading], out_of: int) -> PersonReading:
    if not (seen := [reading for reading in readings if reading.seen]):
        return PersonReading.unseen(name, start)
    known = [r.understanding for r in seen if r.understanding is not None]
    return PersonReading(
        name,
        start,
        score=round(fmean(r.score or 0 for r in seen), 1),
        engaged=round(fmean(r.engaged or 0 for r in seen), 2),
        understanding=round(fmean(known), 1) if known else None,
        seen=min(1.0, len(seen) / out_of),
    )


class Spans:
    """The spans that have yet to be saved for good. The latest is saved as far as it has come."""

    def __init__(self) -> None:
        self._readings: defaultdict[tuple[str, float], list[PersonReading]] = defaultdict(list)
        self._counts: Counter[float] = Counter()
        self._latest = 0.0

    def add(self, t: float, readings: Iterable[PersonReading]) -> None:
        self._latest = span_of(t)
        self._counts[self._latest] += 1
        for reading in readings:
            self._readings[reading.name, self._latest].append(reading)

    @property
    def rows(self) -> list[PersonReading]:
        return [
            _mean(name, start, readings, self._counts[start])
            for (name, start), readings in self._readings.items()
        ]

    def drop_finished(self) -> None:
        self._drop(lambda _, start: start < self._latest)
        self._counts = Counter({self._latest: self._counts[self._latest]})

    def erase(self, names: set[str]) -> None:
        self._drop(lambda name, _: name in names)

    def _drop(self, doomed: Callable[[str, float], bool]) -> None:
        for key in [key for key in self._readings if doomed(*key)]:
            del self._readings[key]
