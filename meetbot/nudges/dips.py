"""Finds sustained drops in a stream of readings. Nudges and reports both rest on this."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from meetbot.choices import SensitivityName
from meetbot.room.reading import Reading


class Sensitivity(NamedTuple):
    depth: float
    patience: float
    cooldown: float


SENSITIVITIES: dict[SensitivityName, Sensitivity] = {
    "low": Sensitivity(depth=1.2, patience=1.6, cooldown=900),
    "normal": Sensitivity(depth=1.0, patience=1.0, cooldown=300),
    "high": Sensitivity(depth=0.8, patience=0.7, cooldown=180),
}
WARM_UP = 150.0
LEAST_DRIFTERS = 1.35  # more than any one person can account for
SAG_SECONDS = 180.0
SAG_DEPTH = 0.7
RECOVERED_DEPTH = 0.5
RECOVERY_SECONDS = 20.0
FORGOTTEN_AFTER_GAP = 30.0


def depth_needed(people: int) -> float:
    """The share of its usual level that a room must lose. Small rooms swing more by chance."""
    return 0.19 + 0.37 / math.sqrt(people)


def seconds_needed(people: int) -> float:
    """How long a drop must last. In a small room, two chance absences can overlap for a minute."""
    return {3: 72.0, 4: 72.0, 5: 52.0, 6: 50.0, 7: 46.0}.get(people, 38.0)


@dataclass
class Dip:
    start: float
    end: float
    worst: Reading
    recovered_at: float | None = None


class DipFinder:
    def __init__(self, sensitivity: SensitivityName) -> None:
        self._sensitivity = SENSITIVITIES[sensitivity]
        self.dip: Dip | None = None
        """The dip that the room is in now."""
        self._first_t: float | None = None
        self._last_t = self._low_since = self._sagging_since = 0.0
        self._low_for = self._fine_for = self._sag = 0.0
        self._was_low = False

    def add(self, reading: Reading) -> None:
        t, drop = reading.t, reading.drop
        if self._first_t is None and reading.index is not None:
            self._first_t = t
        if drop is None or self._first_t is None or t - self._first_t < WARM_UP:
            self._was_low = False
            if t - self._last_t > FORGOTTEN_AFTER_GAP:
                self._low_for = self._sag = self._fine_for = 0.0
                self._sagging_since = t
            return
        elapsed, self._last_t = min(t - self._last_t, FORGOTTEN_AFTER_GAP), t

        depth, patience, _ = self._sensitivity
        least = LEAST_DRIFTERS / reading.compared
        needed = max(least, depth * depth_needed(reading.compared))
        low = drop >= needed
        if self._low_for == 0 and not self._was_low:
            self._low_since = t
        if low:
            self._low_for += elapsed * self._was_low
        else:
            self._low_for = max(0.0, self._low_for - 1.5 * elapsed)
        self._was_low = low

        # Capped, so that a short deep drop cannot pass for a long shallow one.
        sag_needed = max(least, SAG_DEPTH * needed)
        self._sag += (min(drop, 1.4 * sag_needed) - self._sag) * elapsed / (patience * SAG_SECONDS)
        if self._sag < sag_needed / 4:
            self._sagging_since = t

        if self.dip:
            self._follow(self.dip, reading, drop < RECOVERED_DEPTH * sag_needed, elapsed)
        elif low and self._low_for >= patience * seconds_needed(reading.compared):
            self.dip = Dip(self._low_since, t, reading)
        elif min(drop, self._sag) >= sag_needed:
            self.dip = Dip(self._sagging_since, t, reading)

    def _follow(self, dip: Dip, reading: Reading, fine: bool, elapsed: float) -> None:
        self._fine_for = self._fine_for + elapsed if fine else max(0.0, self._fine_for - elapsed)
        if self._was_low or self._fine_for == 0:
            dip.end = reading.t
        dip.worst = max(dip.worst, reading, key=lambda one: one.drop or 0)
        if self._fine_for >= RECOVERY_SECONDS:
            dip.recovered_at = max(dip.end, reading.t - RECOVERY_SECONDS)
            self.dip, self._sagging_since = None, reading.t
            self._low_for = self._fine_for = self._sag = 0.0


def find_dips(readings: Iterable[Reading], sensitivity: SensitivityName) -> list[Dip]:
    finder = DipFinder(sensitivity)
    dips: list[Dip] = []
    for reading in readings:
        finder.add(reading)
        if finder.dip and (not dips or dips[-1] is not finder.dip):
            dips.append(finder.dip)
    return dips
