"""Decides when the host hears from meetbot."""

import math
from collections.abc import Iterable

from meetbot.choices import IndexName, SensitivityName
from meetbot.nudges.dips import SENSITIVITIES, Dip, DipFinder
from meetbot.nudges.nudge import Nudge
from meetbot.nudges.wording import drop_text, gap_text
from meetbot.room.reading import Gap, Reading

CHAIRS_SETTLE = 15.0
GAP_NOTICE_AFTER = 30.0


class DropPolicy:
    """At most one nudge for each dip, and none within the cooldown of the last."""

    def __init__(self, sensitivity: SensitivityName, index: IndexName = "attention") -> None:
        self._finder, self._index = DipFinder(sensitivity), index
        self._cooldown = SENSITIVITIES[sensitivity].cooldown
        self._told: Dip | None = None
        self._told_at = self._last_leaving = -math.inf
        self._gone = self._count = 0

    def consider(self, reading: Reading) -> Nudge | None:
        self._finder.add(reading)
        t, dip = reading.t, self._finder.dip
        if reading.gone > self._gone and 2 * reading.gone > reading.drifting:
            self._last_leaving = t
        self._gone = reading.gone
        if not dip or dip is self._told or dip.end != t or reading.drifting < 2:
            return None
        # While people are still getting up, this may yet turn out to be a break.
        if t - self._told_at < self._cooldown or t - self._last_leaving < CHAIRS_SETTLE:
            return None
        self._told, self._told_at, self._count = dip, t, self._count + 1
        return Nudge(t, "drop", drop_text(reading, t - dip.start, self._count - 1, self._index))


class GapPolicy:
    """Tells a live host, once for each cause, that the room cannot be read."""

    def __init__(self) -> None:
        self._told = {Gap.BREAK}  # the host knows about a break
        self._gap: Gap | None = None
        self._since = 0.0

    def consider(self, reading: Reading) -> Nudge | None:
        if reading.gap != self._gap:
            self._gap, self._since = reading.gap, reading.t
        if not self._gap or self._gap in self._told or reading.t - self._since < GAP_NOTICE_AFTER:
            return None
        self._told.add(self._gap)
        return Nudge(reading.t, "gap", gap_text(self._gap))


def rehearse(
    readings: Iterable[Reading], sensitivity: SensitivityName, index: IndexName = "attention"
) -> list[Nudge]:
    """The drop nudges that these readings would bring."""
    return list(filter(None, map(DropPolicy(sensitivity, index).consider, readings)))
