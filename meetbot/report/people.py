"""Each person's part of a report, with `--per-person`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from meetbot.individuals.readings import SPAN, PersonReading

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


def thinned(times: Sequence[float], values: Sequence[float], step: float) -> Curve:
    """The mean in each step of time that has any value."""
    places = (np.array(times) // step).astype(int)
    counts, sums = np.bincount(places), np.bincount(places, values)
    return [((n + 0.5) * step, round(sums[n] / counts[n], 1)) for n in counts.nonzero()[0].tolist()]


def curve_step(duration: float) -> float:
    return SPAN * max(1, round(duration / SPAN / 100))


def person_views(readings: Iterable[PersonReading], duration: float) -> list[PersonView]:
    """In the order of their names: this is no ranking."""
    by_name = defaultdict(list)
    for reading in readings:
        by_name[reading.name].append(reading)
    views = []
    for name in sorted(by_name, key=str.casefold):
        _, times, scores, engaged, understood = zip(*by_name[name], strict=True)
        known = [value for value in understood if value is not None]
        bands = np.histogram(scores, BANDS, (0, 100))[0] / len(scores)
        views.append(
            PersonView(
                name,
                SPAN * len(times),
                round(sum(scores) / len(scores), 1),
                round(sum(engaged) / len(engaged), 3),
                round(sum(known) / len(known), 1) if known else None,
                bands.round(3).tolist(),
                thinned(times, scores, curve_step(duration)),
            )
        )
    return views
