"""What is normal for each person: where their screens are, and their eyes and mouth at rest.

Norms are learned early and within bounds, so that dozing or turning away never becomes normal.
"""

import numpy as np

from meetbot.cues.ledger import Column, EarlyMean, Ledger
from meetbot.cues.observed import Observed

LEARNING_SECONDS = 90.0
AHEAD_DEGREES = 15.0
FURTHEST_SCREEN_DEGREES = 48.0
LOWEST_RESTING_PITCH = -15.0
NARROWEST_OPEN_EYE = 0.13

FIRST_MINUTE, FIRST_MINUTE_STAY = 60.0, 20.0
SCREEN_LEARNING_SECONDS = 600.0
SCREEN_SHARE = 0.25
VISIT_SECONDS, VISITS = 12.0, 3


class _SideScreen:
    """A second monitor: a side that is faced from the start, or is gone back to again and again."""

    def __init__(self, ledger: Ledger, sign: int) -> None:
        self._sign = sign
        self.yaw = EarlyMean(ledger, 30.0 * sign, SCREEN_LEARNING_SECONDS)
        self._early, self._stay, self._visits = ledger.column(), ledger.column(), ledger.column()

    def learn(self, yaw: Column, learning: Column, age: Column, elapsed: float) -> None:
        turned = self._sign * yaw
        facing = learning & (turned > AHEAD_DEGREES) & (turned < FURTHEST_SCREEN_DEGREES)
        self.yaw.add(yaw, facing, elapsed)
        self._early += (facing & (age <= FIRST_MINUTE)) * np.float32(elapsed)
        back = learning & (turned <= AHEAD_DEGREES)
        self._visits += back & (self._stay >= VISIT_SECONDS)
        self._stay[...] = (self._stay + facing * np.float32(elapsed)) * ~back

    def exists(self, age: Column) -> Column:
        habitual = (self._early >= FIRST_MINUTE_STAY) | (self._visits >= VISITS)
        return habitual & (self.yaw.seconds >= SCREEN_SHARE * age)


class Norms:
    def __init__(self, ledger: Ledger) -> None:
        self._age = ledger.column()
        self._ahead = EarlyMean(ledger, 0.0, LEARNING_SECONDS)
        self._sides = _SideScreen(ledger, -1), _SideScreen(ledger, 1)
        self.pitch = EarlyMean(ledger, 3.0, LEARNING_SECONDS)
        self.eye_gap = EarlyMean(ledger, 0.26, LEARNING_SECONDS)
        self.mouth_width = EarlyMean(ledger, 0.55, LEARNING_SECONDS)

    def learn(self, seen: Observed, elapsed: float) -> None:
        learning = seen.face & (self._age < SCREEN_LEARNING_SECONDS)
        if learning.any():
            self._age += learning * np.float32(elapsed)
            self._ahead.add(seen.yaw, learning & (np.abs(seen.yaw) <= AHEAD_DEGREES), elapsed)
            for side in self._sides:
                side.learn(seen.yaw, learning, self._age, elapsed)
        awake = (
            seen.face & (seen.pitch > LOWEST_RESTING_PITCH) & (seen.eye_gap > NARROWEST_OPEN_EYE)
        )
        self.pitch.add(seen.pitch, awake, elapsed)
        self.eye_gap.add(seen.eye_gap, awake, elapsed)
        self.mouth_width.add(seen.mouth_width, awake, elapsed)

    def degrees_off_screen(self, yaw: Column) -> Column:
        """How far the head is turned beyond the person's outermost screen."""
        left, right = (
            np.where(side.exists(self._age), side.yaw.value, self._ahead.value)
            for side in self._sides
        )
        off: Column = np.maximum(left - yaw, yaw - right)
        return off
