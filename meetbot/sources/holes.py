"""Finds where frames are missing: a paused recording, a damaged file or a sleeping computer."""

from collections import deque
from statistics import median_low
from typing import NamedTuple

SHORTEST_HOLE = 10.0  # a shorter wait is a stutter, and can be bridged
MISSED_FRAMES = 3
STEPS_KEPT, SLOWEST_PACE = 5, 60.0


class Hole(NamedTuple):
    start: float
    """When the first missing frame was due."""
    end: float
    """When the last one was."""


class HoleFinder:
    def __init__(self, every: float) -> None:
        self._every = every
        self._steps = deque[float](maxlen=STEPS_KEPT)
        self._last_t: float | None = None
        self.missed = 0.0
        """The seconds that all holes so far have taken."""

    def before(self, t: float, least_gap: float = 0.0) -> Hole | None:
        """The hole that a frame at `t` ends, if it ends one."""
        last_t, self._last_t = self._last_t, t
        if last_t is None:
            return None
        # A source that is always slow, such as a time-lapse, has no holes.
        pace = median_low(self._steps or [min(t - last_t, SLOWEST_PACE)])
        usual = max(self._every, least_gap, pace)
        self._steps.append(t - last_t)
        if t - last_t <= max(SHORTEST_HOLE, MISSED_FRAMES * usual):
            return None
        self.missed += t - last_t - usual
        return Hole(last_t + usual, t - usual)
