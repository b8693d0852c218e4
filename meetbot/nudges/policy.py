"""Decides when the host hears from meetbot."""

import math
from collections.abc import Iterable

from meetbot.choices import IndexName, SensitivityName
from meetbot.nudges.dips import SENSITIVITIES, Dip, DipFinder
from meetbot.nudges.nudge import Nudge
from meetbot.nudges.wording import drop_text, gap_text, monologue_text
from meetbot.room.reading import Gap, Reading

CHAIRS_SETTLE = 15.0
GAP_NOTICE_AFTER = 30.0
LONG_MONOLOGUE = 600.0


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
        self._told = {Gap.BREAK, Gap.PAUSED, Gap.NO_FACES}  # the host knows about these
        self._gap: Gap | None = None
        self._since = 0.0

    def consider(self, reading: Reading) -> Nudge | None:
        if reading.gap != self._gap:
            self._gap, self._since = reading.gap, reading.t
        if not self._gap or self._gap in self._told or reading.t - self._since < GAP_NOTICE_AFTER:
            return None
        self._told.add(self._gap)
        return Nudge(reading.t, "gap", gap_text(self._gap))


class Policy:
    """Everything that the host is told about one meeting."""

    def __init__(self, sensitivity: SensitivityName, index: IndexName, live: bool) -> None:
        self._drops, self._gaps = DropPolicy(sensitivity, index), GapPolicy() if live else None
        _, patience, self._cooldown = SENSITIVITIES[sensitivity]
        self._long_monologue = patience * LONG_MONOLOGUE
        self._advised_at = -math.inf

    def consider(self, reading: Reading) -> list[Nudge]:
        advice = self._drops.consider(reading) or self._monologue(reading)
        if advice:
            self._advised_at = reading.t
        notice = self._gaps.consider(reading) if self._gaps else None
        return list(filter(None, (advice, notice)))

    def _monologue(self, reading: Reading) -> Nudge | None:
        # A lecture is one monologue, so any advice given during it is enough.
        began = reading.t - reading.monologue
        rested = self._advised_at < min(began, reading.t - self._cooldown)
        if rested and reading.speaking and reading.monologue >= self._long_monologue:
            return Nudge(reading.t, "monologue", monologue_text(reading.monologue))
        return None


def rehearse(
    readings: Iterable[Reading], sensitivity: SensitivityName, index: IndexName = "attention"
) -> list[Nudge]:
    """The nudges that these readings would bring, other than those about gaps."""
    policy = Policy(sensitivity, index, live=False)
    return [nudge for reading in readings for nudge in policy.consider(reading)]
