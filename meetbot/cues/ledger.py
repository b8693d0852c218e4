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

    def flag(self) -> Column:
        """The same, and false for everybody."""
        self._columns.append(np.zeros(self._shape, bool))
        return self._columns[-1]

    def forget(self, seat: int) -> None:
        for column in self._columns:
            column[..., seat] = 0


class RunningMean:
    """The mean of each person's values, over about their last `memory` seconds."""

    PRIOR_SECONDS = 2.0

    def __init__(self, ledger: Ledger, prior: float, memory: float) -> None:
        self._prior, self._memory = prior, memory
        self._offset, self.seconds = ledger.column(), ledger.column()

    def add(self, values: Column, where: Column, elapsed: float) -> None:
        weight = where * np.float32(elapsed)
        self.seconds += weight
        span = np.minimum(self.seconds + self.PRIOR_SECONDS, max(self._memory, elapsed))
        self._offset += (values - self.value) * weight / span

    @property
    def value(self) -> Column:
        return self._prior + self._offset


class Spell:
    """For how long something has held for each person, through breaks of up to `bridge` seconds.

    It is timed from the first reading in which it holds, so one reading is never a long spell.
    """

    LONGEST_UNSEEN = 8.0

    def __init__(self, ledger: Ledger, bridge: float, outlasts_absence: bool = False) -> None:
        self._bridge, self._outlasts_absence = bridge, outlasts_absence
        self.seconds, self._broken_for, self._unseen_for = (ledger.column() for _ in range(3))

    def update(self, holds: Column, seen: Column, elapsed: float) -> None:
        step = seen * np.float32(elapsed)
        self._broken_for[...] = (self._broken_for + step) * ~holds
        self.seconds += np.where(self.seconds > 0, step, holds * np.float32(1e-3))
        self.seconds *= self._broken_for <= self._bridge
        if not self._outlasts_absence:
            self._unseen_for[...] = (self._unseen_for + np.float32(elapsed)) * ~seen
            self.seconds *= self._unseen_for <= self.LONGEST_UNSEEN
