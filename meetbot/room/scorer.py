"""Scores rooms, moment by moment."""

import itertools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from meetbot.choices import IndexName
from meetbot.cues.attention import Attention
from meetbot.cues.cues import Sight, Sighting
from meetbot.cues.ledger import Column, Ledger
from meetbot.cues.observed import Observed
from meetbot.cues.paper import judge_by_paper
from meetbot.room.baseline import Baseline
from meetbot.room.breaks import MOST, Breaks
from meetbot.room.hindsight import Hindsight
from meetbot.room.lapses import Lapses
from meetbot.room.reading import LEAST_PEOPLE, SETTLING, Gap, Reading

SEATS = 256
LONGEST_STEP = 60.0


class View(NamedTuple):
    """What is in view, with an entry for each room."""

    tiles: Column
    cameras: Column
    listeners: Column
    """The cameras that are not a host's or a presenter's."""
    sharing: Column


def _mean(values: Column, weights: Column) -> Column:
    mean: Column = (values * weights).sum(axis=-1) / np.maximum(weights.sum(axis=-1), 1e-6)
    return mean


class Rooms:
    """Several rooms that share a clock, as columns with a row for each room."""

    def __init__(self, rooms: int, seats: int, index: IndexName = "attention") -> None:
        self.ledger = Ledger((rooms, seats))
        self.attention = Attention(self.ledger) if index == "attention" else None
        self._baseline, self._lapses = Baseline(self.ledger), Lapses(self.ledger)
        self._breaks = Breaks(rooms)
        self._dark_readings: Column = np.zeros(rooms, int)
        self._last_t: float | None = None

    def read(self, t: float, seen: Observed, view: View) -> list[Reading]:
        elapsed = 1.0 if self._last_t is None else min(max(t - self._last_t, 1e-3), LONGEST_STEP)
        self._last_t = t
        self.judged = judged = (self.attention or judge_by_paper)(seen, elapsed)
        breaks, lapses = self._breaks, self._lapses
        breaks.update(judged, lapses.is_out, view.listeners, view.sharing, elapsed)
        lapses.count_as_left(judged.gone & breaks.just_ended[:, None])
        standing = lapses.update(judged, breaks.is_on, elapsed)
        if self.attention:
            self.attention.excuse(breaks.is_on)
        in_class = judged.counted & ~breaks.is_on[:, None]
        # The paper's index has no level that counts as attending for everybody.
        settled = lapses.has_settled & (self.attention is not None)
        self._baseline.update(judged.level, in_class, settled, elapsed)

        flags = {
            "scored": judged.counted,
            "drifting": judged.drifting,
            "shut": judged.shut,
            "gone": judged.gone,
            "down": judged.down | judged.long_down,
            **standing._asdict(),
        }
        columns = {name: flag.sum(axis=-1) for name, flag in flags.items()}
        columns |= self._levels() | {name: getattr(view, name) for name in _SHOWN}
        long_down = judged.long_down.sum(axis=-1)
        self._dark_readings = (self._dark_readings + 1) * (
            (view.listeners == 0) & (view.tiles >= LEAST_PEOPLE)
        )
        all_off = self._dark_readings > SETTLING
        gaps = _gaps(columns["scored"], columns["gone"], long_down, breaks.is_on, all_off, view)
        values: dict[str, Iterable[object]] = {name: c.tolist() for name, c in columns.items()}
        values |= {"t": [t] * len(gaps), "gap": gaps, "expression": _mixes(seen)}
        fields = (values.get(name) or itertools.repeat(_DEFAULTS[name]) for name in Reading._fields)
        readings = map(Reading._make, zip(*fields, strict=False))
        return [reading.as_gap(reading.gap) if reading.gap else reading for reading in readings]

    def _levels(self) -> dict[str, Column]:
        baseline, counted = self._baseline, self.judged.counted
        # Those out of view keep their usual level for a while, so a camera going off moves nothing.
        usual = _mean(baseline.usual, np.maximum(baseline.weight, counted))
        differences = self.judged.level - baseline.usual
        shift = _mean(differences, counted)
        variance = _mean((differences - shift[:, None]) ** 2, counted)
        compared = counted & baseline.is_warm & ~self._lapses.has_left
        count = compared.sum(axis=-1)
        change = (100 * _mean(differences, compared)).astype(object)
        change[count < LEAST_PEOPLE] = None
        return {
            "index": (100 * (usual + shift)).clip(0, 100),
            "band": 196 * np.sqrt(variance / np.maximum(1, counted.sum(axis=-1) - 1)),
            "change": change,
            "compared": count,
        }


_SHOWN, _DEFAULTS = ("tiles", "cameras", "sharing"), Reading._field_defaults


def _gaps(
    scored: Column, gone: Column, long_down: Column, on_break: Column, all_off: Column, view: View
) -> list[Gap | None]:
    too_few, seated = scored < LEAST_PEOPLE, scored - gone
    deserted = ~too_few & (seated < LEAST_PEOPLE) & (gone >= MOST * scored)
    causes = {  # the first that holds is the reason
        Gap.BREAK: (on_break & (scored > 0)) | deserted,
        Gap.HEADS_DOWN: (long_down > seated) & (long_down + seated >= LEAST_PEOPLE),
        Gap.NO_GALLERY: view.tiles == 0,
        Gap.SHARING: too_few & view.sharing,
        Gap.SPEAKER_VIEW: view.tiles == 1,
        Gap.CAMERAS_OFF: all_off,
        Gap.TOO_FEW: too_few,
        None: np.ones_like(too_few),
    }
    names = list(causes)
    return [names[first] for first in np.argmax([*causes.values()], axis=0).tolist()]


def _mixes(seen: Observed) -> Iterable[tuple[float, ...] | None]:
    if seen.expression is None:
        return itertools.repeat(None)
    means, faces = _mean(seen.expression, seen.face).T.tolist(), seen.face.sum(axis=-1)
    return [
        tuple(mean) if n >= LEAST_PEOPLE else None for mean, n in zip(means, faces, strict=True)
    ]


class Room:
    """One meeting. Gives each person a seat in the ledger, reusing the longest unused."""

    def __init__(self, index: IndexName = "attention") -> None:
        self._rooms = Rooms(1, SEATS, index)
        self._seats: dict[int, int] = {}
        self._hindsight = Hindsight()
        self.revised: list[Reading] = []
        """Earlier readings that the last one showed to be wrong, put right."""

    def read(
        self,
        t: float,
        sightings: Sequence[Sighting],
        sharing: bool = False,
        cameras: int | None = None,
    ) -> Reading:
        """`cameras` is for a call, which knows of those whose video it is not taking."""
        seated = {self._seat(one.person): one for one in sightings if one.sight.is_known}
        if cameras is None:
            cameras = sum(one.sight.is_camera for one in sightings)
        presenters = sum(one.sight is Sight.PRESENTER for one in sightings)
        view = View(
            tiles=np.array([len(sightings)]),
            cameras=np.array([cameras]),
            listeners=np.array([max(len(seated), cameras - presenters)]),
            sharing=np.array([sharing]),
        )
        (reading,) = self._rooms.read(t, Observed.of(seated, SEATS), view)
        if attention := self._rooms.attention:
            norms, judged = attention.calibration, self._rooms.judged
            credited = norms.on_assumed_screen & judged.counted & ~judged.drifting
            self.revised = self._hindsight.review(reading, credited[0], norms.disproved[0])
        return reading

    def skip_to(self, t: float) -> None:
        """Nobody was seen until then, so that time is part of no lapse and of no norm."""
        if self._seats:
            self.read(t, [])

    def scores(self) -> dict[int, tuple[float, bool]]:
        """For each person in the last reading, their level and whether they were engaged."""
        counted, level, drifting = (column[0].tolist() for column in self._rooms.judged[:3])
        seats = self._seats.items()
        return {one: (100 * level[n], not drifting[n]) for one, n in seats if counted[n]}

    def forget(self, person: int) -> None:
        if person in self._seats:
            self._clear(self._seats[person])

    def _clear(self, seat: int) -> None:
        self._rooms.ledger.forget(seat)
        self._hindsight.forget(seat)

    def _seat(self, person: int) -> int:
        if person in self._seats:
            seat = self._seats.pop(person)
        elif len(self._seats) < SEATS:
            seat = len(self._seats)
        else:
            seat = self._seats.pop(next(iter(self._seats)))
            self._clear(seat)
        self._seats[person] = seat
        return seat
