"""Decides when the host hears from meetbot."""

import math
from collections.abc import Iterable

from meetbot.choices import IndexName, SensitivityName
from meetbot.nudges.dips import Dip, DipFinder
from meetbot.nudges.nudge import Nudge
from meetbot.nudges.thresholds import SENSITIVITIES, THRESHOLDS, Thresholds
from meetbot.nudges.wording import (
    drop_text,
    gap_text,
    heads_down_text,
    low_text,
    monologue_text,
    span,
)
from meetbot.room.reading import LEAST_PEOPLE, Gap, Reading

SILENT_START = 180.0  # while people settle in
CHAIRS_SETTLE = 15.0
# How long most of the room must be drifting without ever having attended. Late joiners get longer.
LOW_FROM_THE_START, LOW_LATER = 150.0, 300.0
GAP_NOTICE_AFTER = 30.0
LONG_MONOLOGUE = 600.0
_KNOWN_TO_THE_HOST = (Gap.BREAK, Gap.PAUSED, Gap.TASK, Gap.HOLE, Gap.NO_FACES)


class DropPolicy:
    """At most one nudge for each dip, and none within the cooldown of the last."""

    def __init__(
        self,
        sensitivity: SensitivityName,
        index: IndexName = "attention",
        thresholds: Thresholds = THRESHOLDS,
    ) -> None:
        self._finder, self._index = DipFinder(sensitivity, thresholds=thresholds), index
        self._silent_until: float | None = None
        self._cooldown = SENSITIVITIES[sensitivity].cooldown
        self._told: Dip | None = None
        self._told_at = self._last_leaving = -math.inf
        self._gone = self._count = 0

    def consider(self, reading: Reading) -> Nudge | None:
        self._finder.add(reading)
        t, dip = reading.t, self._finder.dip
        if self._silent_until is None and reading.index is not None:
            self._silent_until = t + SILENT_START
        if reading.gone > self._gone and 2 * reading.gone > reading.drifting:
            self._last_leaving = t
        self._gone = reading.gone
        if not dip or dip is self._told or dip.end != t or reading.drifting < 2:
            return None
        if t < (self._silent_until or 0):
            return None
        # While people are still getting up, this may yet turn out to be a break.
        if t - self._told_at < self._cooldown or t - self._last_leaving < CHAIRS_SETTLE:
            return None
        self._told, self._told_at, self._count = dip, t, self._count + 1
        return Nudge(t, "drop", drop_text(reading, t - dip.start, self._count - 1, self._index))


class LowPolicy:
    """Tells the host, once, of a room that shows no drop because it has never attended."""

    def __init__(self, sensitivity: SensitivityName, index: IndexName) -> None:
        self._patience, self._index = SENSITIVITIES[sensitivity].patience, index
        self._last_t: float | None = None
        self._read_for = self._low_for = 0.0
        self._told = False

    def consider(self, reading: Reading) -> Nudge | None:
        last_t, self._last_t = self._last_t, None if reading.gap else reading.t
        if self._told or reading.gap or last_t is None:
            return None
        elapsed, is_low = reading.t - last_t, 2 * reading.unsettled > reading.scored
        self._read_for += elapsed
        self._low_for = max(0.0, self._low_for + (elapsed if is_low else -elapsed))
        from_the_start = self._low_for > self._read_for / 2
        needed = self._patience * (LOW_FROM_THE_START if from_the_start else LOW_LATER)
        if self._low_for < needed or 2 * reading.drifting <= reading.scored:
            return None
        self._told = True
        since = "from the start" if from_the_start else f"for {span(self._low_for)}"
        return Nudge(reading.t, "low", low_text(reading, since, self._index))


class GapPolicy:
    """Tells a live host, once for each cause, that the room cannot be read."""

    def __init__(self) -> None:
        self._told = set(_KNOWN_TO_THE_HOST)
        self._gap: Gap | None = None
        self._since = 0.0

    def consider(self, reading: Reading) -> Nudge | None:
        if reading.gap != self._gap:
            self._gap, self._since = reading.gap, reading.t
        if not self._gap or self._gap in self._told:
            return None
        if self._gap is Gap.HEADS_DOWN:  # which has taken minutes already
            if reading.down < LEAST_PEOPLE and 2 * reading.down <= reading.tiles:
                return None
            self._told.add(self._gap)
            return Nudge(reading.t, "heads_down", heads_down_text(reading))
        if reading.t - self._since < GAP_NOTICE_AFTER:
            return None
        self._told.add(self._gap)
        return Nudge(reading.t, "gap", gap_text(self._gap))


class Policy:
    """Everything that the host is told about one meeting."""

    def __init__(self, sensitivity: SensitivityName, index: IndexName, live: bool) -> None:
        self._drops, self._gaps = DropPolicy(sensitivity, index), GapPolicy() if live else None
        self._low = LowPolicy(sensitivity, index)
        _, patience, self._cooldown = SENSITIVITIES[sensitivity]
        self._long_monologue = patience * LONG_MONOLOGUE
        self._advised_at = -math.inf

    def consider(self, reading: Reading) -> list[Nudge]:
        advice = (
            self._drops.consider(reading) or self._low.consider(reading) or self._monologue(reading)
        )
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
