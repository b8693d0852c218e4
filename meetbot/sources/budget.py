"""Keeps a live meeting within its share of the processor, by reading less often."""

import logging
from time import process_time

log = logging.getLogger(__name__)

CREDIT = 5.0  # seconds of allowance that can be saved up, for a search of a new layout
LONGEST_GAP = 15.0  # beyond this, nobody could be told from a frozen feed
TELL_AFTER_READINGS = 10


class Budget:
    def __init__(self, percent: float, every: float) -> None:
        self._percent, self._every = percent, every
        self._used, self._paid_until = process_time(), -CREDIT
        self._slow_readings, self._told = 0, False

    def gap_after(self, t: float) -> float:
        """Seconds to leave between the frame at `t`, which has just been read, and the next."""
        before, self._used = self._used, process_time()
        cost = (self._used - before) * 100 / self._percent
        self._paid_until = min(max(self._paid_until, t - CREDIT) + cost, t + LONGEST_GAP)
        gap = max(self._every, self._paid_until - t)
        self._slow_readings = self._slow_readings + 1 if gap > 1.2 * self._every else 0
        if self._slow_readings == TELL_AFTER_READINGS and not self._told:
            self._told = True
            told = "Reading every %.1f s, to stay within %g%% of a core. --cpu allows more."
            log.info(told, gap, self._percent)
        return gap
