"""Scores rooms, moment by moment."""

import itertools
from collections.abc import Iterable, Sequence

import numpy as np

from meetbot.choices import IndexName
from meetbot.cues.attention import Attention
from meetbot.cues.cues import Sighting
from meetbot.cues.ledger import Column, Ledger
from meetbot.cues.observed import Observed
from meetbot.cues.paper import judge_by_paper
from meetbot.room.baseline import Baseline
from meetbot.room.reading import LEAST_PEOPLE, Gap, Reading

SEATS = 256
LONGEST_STEP = 60.0
BREAK_STARTS, BREAK_ENDS = 0.6, 0.2


def _mean(values: Column, weights: Column) -> Column:
    mean: Column = (values * weights).sum(axis=-1) / np.maximum(weights.sum(axis=-1), 1e-6)
    return mean


class Rooms:
    """Several rooms that share a clock, as columns with a row for each room."""

    def __init__(self, rooms: int, seats: int, index: IndexName = "attention") -> None:
        self.ledger = Ledger((rooms, seats))
        self._judge = Attention(self.ledger) if index == "attention" else judge_by_paper
        self._baseline = Baseline(self.ledger)
        self._on_break: Column = np.zeros(rooms, bool)
        self._last_t: float | None = None

    def read(self, t: float, seen: Observed, tiles: int) -> list[Reading]:
        elapsed = 1.0 if self._last_t is None else min(max(t - self._last_t, 1e-3), LONGEST_STEP)
        self._last_t = t
        judged, baseline = self._judge(seen, elapsed), self._baseline
        self.judged = judged
        flags = judged.counted, judged.drifting, judged.shut, judged.gone, judged.down
        scored, drifting, shut, gone, down = (flag.sum(axis=-1) for flag in flags)
        still_away = (gone > BREAK_ENDS * scored) | (scored < LEAST_PEOPLE)
        self._on_break = (gone >= np.maximum(LEAST_PEOPLE, BREAK_STARTS * scored)) | (
            self._on_break & still_away
        )
        baseline.update(judged.score, judged.counted, elapsed)

        # Those out of view keep their usual score for a while, so a camera going off moves nothing.
        level = _mean(baseline.usual, np.maximum(baseline.weight, judged.counted))
        differences = judged.score - baseline.usual
        shift = _mean(differences, judged.counted)
        variance = _mean((differences - shift[:, None]) ** 2, judged.counted)
        compared = judged.counted & baseline.is_warm
        columns = (
            scored,
            self._on_break,
            (100 * (level + shift)).clip(0, 100),
            196 * np.sqrt(variance / np.maximum(1, scored - 1)),
            100 * _mean(differences, compared),
            compared.sum(axis=-1),
            np.stack([drifting, shut, gone, down], axis=1),
        )
        rows = zip(*(column.tolist() for column in columns), _mixes(seen), strict=False)
        return [_reading(t, tiles, *row) for row in rows]


def _mixes(seen: Observed) -> Iterable[tuple[float, ...] | None]:
    if seen.expression is None:
        return itertools.repeat(None)
    means, faces = _mean(seen.expression, seen.face).T.tolist(), seen.face.sum(axis=-1)
    return [
        tuple(mean) if n >= LEAST_PEOPLE else None for mean, n in zip(means, faces, strict=True)
    ]


def _reading(
    t: float,
    tiles: int,
    scored: int,
    on_break: bool,
    index: float,
    band: float,
    change: float,
    compared: int,
    counts: tuple[int, int, int, int],
    mix: tuple[float, ...] | None,
) -> Reading:
    if scored < LEAST_PEOPLE:
        gap = {0: Gap.NO_GALLERY, 1: Gap.SPEAKER_VIEW}.get(tiles, Gap.TOO_FEW)
        return Reading(t, tiles, scored, gap)
    if on_break:
        return Reading(t, tiles, scored, Gap.BREAK)
    warm_change = change if compared >= LEAST_PEOPLE else None
    return Reading(t, tiles, scored, None, index, band, warm_change, compared, *counts, mix)


class Room:
    """One meeting. Gives each person a seat in the ledger, reusing the longest unused."""

    def __init__(self, index: IndexName = "attention") -> None:
        self._rooms = Rooms(1, SEATS, index)
        self._seats: dict[int, int] = {}

    def read(self, t: float, sightings: Sequence[Sighting]) -> Reading:
        seated = {self._seat(one.person): one for one in sightings if one.sight.is_known}
        return self._rooms.read(t, Observed.of(seated, SEATS), len(sightings))[0]

    def scores(self) -> dict[int, tuple[float, bool]]:
        """For each person in the last reading, their score and whether they were engaged."""
        counted, score, drifting = (column[0].tolist() for column in self._rooms.judged[:3])
        seats = self._seats.items()
        return {one: (100 * score[n], not drifting[n]) for one, n in seats if counted[n]}

    def forget(self, person: int) -> None:
        if person in self._seats:
            self._rooms.ledger.forget(self._seats[person])

    def _seat(self, person: int) -> int:
        if person in self._seats:
            seat = self._seats.pop(person)
        elif len(self._seats) < SEATS:
            seat = len(self._seats)
        else:
            seat = self._seats.pop(next(iter(self._seats)))
            self._rooms.ledger.forget(seat)
        self._seats[person] = seat
        return seat
