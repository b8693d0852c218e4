"""Detects a fall: many people in a lapse at once, for long enough."""

import math
from typing import NamedTuple

from meetbot.choices import SensitivityName
from meetbot.nudges.thresholds import SENSITIVITIES, Thresholds, scaled
from meetbot.room.lapses import LAPSE_SECONDS
from meetbot.room.reading import Reading

REARMS_AFTER = 20.0
SMALL_ROOM = 4
HEAD_START = 0.4  # two people turned away, of five or six, are no fall until a third joins them


class _Evidence(NamedTuple):
    is_low: bool
    seconds: float
    """For how long it must be so."""
    is_current: bool = True
    """A lapse outlasts the drifting by some seconds, and those must not decide."""
    delay: float = 0.0
    """How long people had been drifting before it showed."""
    most: float = 1.0
    """How far towards a fall it can go by itself."""


class FallDetector:
    """Fires once for each fall, and then re-arms."""

    def __init__(
        self, sensitivity: SensitivityName, thresholds: Thresholds, hindsight: bool
    ) -> None:
        self._sensitivity, self._hindsight = SENSITIVITIES[sensitivity], hindsight
        self._thresholds = scaled(thresholds, sensitivity)
        self.reset()

    def reset(self) -> None:
        self._held = self._calm_for = self.began = 0.0
        self._armed, self.is_low = True, False

    @property
    def is_building(self) -> bool:
        return self._armed and (self.is_low or self._held > 0)

    def fires(self, reading: Reading, elapsed: float) -> bool:
        lapsed = reading.lapsed
        evidence = self._by_level(reading) if lapsed is None else self._by_lapses(reading, lapsed)
        if not self.is_building:
            self.began = reading.t - evidence.delay
        was_low, self.is_low = self.is_low, evidence.is_low
        if not self.is_low:
            self._held = max(0.0, self._held - elapsed / evidence.seconds)
            self._calm_for += elapsed
            self._armed |= self._calm_for >= REARMS_AFTER
            return False
        self._calm_for = 0.0
        if was_low and self._armed:
            most = max(self._held, evidence.most)
            self._held = min(most, self._held + elapsed / evidence.seconds)
        if self._held < 1 - 1e-6 or not evidence.is_current:
            return False
        self._held, self._armed = 0.0, False
        return True

    def _by_lapses(self, reading: Reading, lapsed: int) -> _Evidence:
        thresholds, watched = self._thresholds, reading.watched
        if self._hindsight:
            lapsed, watched = lapsed + reading.unsettled, watched + reading.unsettled
        needed = thresholds.lapses_needed(watched)
        seconds, most = thresholds.seconds, 1.0
        if lapsed == 2 and not reading.shut:
            is_doubtful = watched > SMALL_ROOM or reading.everybody <= SMALL_ROOM
            seconds = thresholds.chance_seconds if is_doubtful else thresholds.pair_seconds
            most = HEAD_START if watched > SMALL_ROOM else 1.0
        return _Evidence(
            is_low=lapsed >= needed,
            seconds=seconds,
            is_current=reading.drifting >= needed,
            delay=LAPSE_SECONDS,
            most=most,
        )

    def _by_level(self, reading: Reading) -> _Evidence:
        """Meetings that were stored without lapses keep the dips that they had then."""
        people, (depth, patience, _) = max(1, reading.compared), self._sensitivity
        needed = max(1.35 / people, depth * (0.19 + 0.37 / math.sqrt(people)))
        seconds = {3: 72.0, 4: 72.0, 5: 52.0, 6: 50.0, 7: 46.0}.get(people, 38.0)
        return _Evidence((reading.drop or 0) >= needed, patience * seconds)
