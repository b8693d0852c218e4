"""State with an entry for each person, so that a whole room is scored in a few array operations.

The last axis counts people. Axes before it count rooms, which lets a simulator run many at once.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Column = NDArray[Any]


def ramp(values: Column | float, start: float, end: float) -> Column:
    """0 at `start`, 1 at `end`, a straight line between them and flat outside."""
    return np.asarray(np.minimum(1, np.maximum(0, (values - start) / (end - start))))


class Ledger:
    def __init__(self, shape: tuple[int, ...]) -> None:
        self._shape = shape
        self._columns: list[Column] = []

    def column(self) -> Column:
        """A new quantity, zero for everybody. Update it in place."""
        self._columns.append(np.zeros(self._shape, np.float32))
        return self._columns[-1]

    def forget(self, seat: int) -> None:
        for column in self._columns:
            column[..., seat] = 0


class EarlyMean:
    """The mean of each person's first `seconds` of values, which then stays put."""

    PRIOR_SECONDS = 2.0

    def __init__(self, ledger: Ledger, prior: float, seconds: float) -> None:
        self._prior, self._limit = prior, seconds
        self._offset, self.seconds = ledger.column(), ledger.column()

    def add(self, values: Column, where: Column, elapsed: float) -> None:
        weight = (where & (self.seconds < self._limit)) * np.float32(elapsed)
        if weight.any():
            self.seconds += weight
            self._offset += (values - self.value) * weight / (self.seconds + self.PRIOR_SECONDS)

    @property
    def value(self) -> Column:
        return self._prior + self._offset
