"""Finds dips in a stream of readings. Nudges and reports both rest on this.

A dip is a fall, in which many people lapse at once, or a slow sag in the room's level.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from meetbot.choices import SensitivityName
from meetbot.nudges.falls import FallDetector
from meetbot.nudges.thresholds import SENSITIVITIES, THRESHOLDS, Thresholds, scaled
from meetbot.room.reading import Gap, Reading

SAG_SECONDS, SAG_BEGINS, SAG_CAP = 180.0, 0.25, 1.4
RECOVERY_SECONDS, NOW_SECONDS, RECENT_SECONDS = 20.0, 15.0, 60.0
RECOVERED_BELOW = 0.4  # of what makes a fall; more would cut one uneven dip into several
FURTHER_FALL = 0.2  # of the room; less would take the same people looking up and away again for one
SHORTEST_GAP = 10.0  # less than this, as while a new layout is found, does not end a dip
# A dip that began no longer than this before a break, or before the host said that they had asked
# for it, was the start of that.
_EXPLAINED_WITHIN = {Gap.BREAK: 90.0, Gap.TASK: 300.0}
_ENDS_AT_ONCE = (Gap.HOLE, Gap.PAUSED, Gap.TASK)


@dataclass
class Dip:
    start: float
    end: float
    worst: Reading
    recovered_at: float | None = None
    explained: bool = False
    """Whether it turned out to be no dip."""


def _background(reading: Reading) -> float:
    """The share who drift and are in no fresh lapse: glances, and those who have long been out."""
    if reading.lapsed is None:
        return 0.0
    return max(0, reading.drifting - reading.lapsed - reading.unsettled) / reading.scored


class DipFinder:
    def __init__(
        self,
        sensitivity: SensitivityName,
        hindsight: bool = False,
        thresholds: Thresholds = THRESHOLDS,
    ) -> None:
        """With `hindsight`, those who have never been seen attending count as well."""
        self._thresholds = scaled(thresholds, sensitivity)
        self._fall = FallDetector(sensitivity, thresholds, hindsight)
        self._sag_seconds = SENSITIVITIES[sensitivity].patience * SAG_SECONDS
        self.dip: Dip | None = None
        """The dip that the room is in now."""
        self._last_dip: Dip | None = None
        self._last_t: float | None = None
        self._start_again(0.0)

    def _start_again(self, t: float) -> None:
        self.dip, self._last_t = None, None
        self._fall.reset()
        self._readable_since = self._sagging_since = t
        self._sag = self._fine_for = 0.0
        self._now = self._recent = 0.0  # the share of people drifting
        self._background = self._before = 0.0  # lately, and when the present dip began

    def add(self, reading: Reading) -> None:
        t, fall = reading.t, self._fall
        if reading.index is None:
            self._in_gap(reading.gap, t)
            return
        if self._last_t is None:
            self._start_again(t)
        elapsed, self._last_t = t - (t if self._last_t is None else self._last_t), t

        fell, sagged = fall.fires(reading, elapsed), self._sags(reading, elapsed)
        drifting = reading.drifting / reading.scored
        self._now += (drifting - self._now) * min(1.0, elapsed / NOW_SECONDS)
        if fell and (not self.dip or self._now - self._recent >= FURTHER_FALL):
            self._open(max(self._readable_since, fall.began), reading, before=self._background)
            self._recent = drifting
        elif self.dip:
            self._follow(self.dip, reading, elapsed)
        elif sagged and not fall.is_building:
            self._open(self._sagging_since, reading, before=0.0)
        if not fall.is_building:
            weight = min(1.0, elapsed / RECENT_SECONDS)
            self._recent += (drifting - self._recent) * weight
            self._background += (_background(reading) - self._background) * weight

    def _open(self, start: float, reading: Reading, before: float) -> None:
        if earlier := self._last_dip:
            earlier.end = max(earlier.start, min(earlier.end, start))
        self.dip = self._last_dip = Dip(start, reading.t, reading)
        self._before, self._fine_for = before, 0.0

    def _in_gap(self, gap: Gap | None, t: float) -> None:
        if (
            (dip := self._last_dip)
            and dip.recovered_at is None
            and gap
            and gap in _EXPLAINED_WITHIN
        ):
            dip.explained |= t - dip.start <= _EXPLAINED_WITHIN[gap]
        if self._last_t is not None and (gap in _ENDS_AT_ONCE or t - self._last_t >= SHORTEST_GAP):
            self._start_again(t)

    def _sags(self, reading: Reading, elapsed: float) -> bool:
        if (drop := reading.drop) is None:
            return False
        # As a share of what it takes, which changes with the number in view. It is capped, so that
        # a short deep drop cannot pass for a long shallow one.
        depth = min(drop / self._thresholds.sag_needed(reading.compared), SAG_CAP)
        self._sag += (depth - self._sag) * min(1.0, elapsed / self._sag_seconds)
        if self._sag < SAG_BEGINS:
            self._sagging_since = reading.t
        return min(depth, self._sag) >= 1

    def _follow(self, dip: Dip, reading: Reading, elapsed: float) -> None:
        limit = self._before + (1 - self._before) * RECOVERED_BELOW * self._thresholds.share
        few_drift = reading.drifting <= limit * reading.scored
        fine = few_drift or (not self._fall.is_low and (reading.drop or 0) < limit)
        self._fine_for = self._fine_for + elapsed if fine else max(0.0, self._fine_for - elapsed)
        if not fine and (self._fall.is_low or self._fine_for == 0):
            dip.end = reading.t
        dip.worst = min(dip.worst, reading, key=lambda one: one.index or 0)
        if self._fine_for >= RECOVERY_SECONDS:
            dip.recovered_at = max(dip.end, reading.t - RECOVERY_SECONDS)
            self.dip, self._sagging_since, self._sag = None, reading.t, 0.0


def find_dips(readings: Iterable[Reading], sensitivity: SensitivityName) -> list[Dip]:
    """The dips of a whole meeting, its first minutes included."""
    finder = DipFinder(sensitivity, hindsight=True)
    dips: list[Dip] = []
    for reading in readings:
        finder.add(reading)
        if finder.dip and (not dips or dips[-1] is not finder.dip):
            dips.append(finder.dip)
    return [dip for dip in dips if not dip.explained]
