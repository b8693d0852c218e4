"""Puts readings right once it is known that somebody's first minutes were not their normal."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from meetbot.cues.attention import FULL_LEVEL
from meetbot.cues.ledger import Column
from meetbot.room.reading import Reading

KEPT_SECONDS = 900.0  # an assumed monitor is proven or disproved well within this


@dataclass
class _Doubt:
    reading: Reading
    seats: set[int]
    """Who counted as attending on the strength of an assumed second monitor."""


def _with_drifters(reading: Reading, more: int) -> Reading:
    lost = 100 * FULL_LEVEL * more / reading.scored
    return reading._replace(
        index=max(0.0, (reading.index or 0) - lost),
        drifting=reading.drifting + more,
        unsettled=reading.unsettled + more,
        watched=max(reading.lapsed or 0, reading.watched - more),
    )


class Hindsight:
    def __init__(self) -> None:
        self._doubts: deque[_Doubt] = deque()

    def review(self, reading: Reading, credited: Column, disproved: Column) -> list[Reading]:
        """Take the next reading, and give those that have to change."""
        doubts = self._doubts
        while doubts and doubts[0].reading.t < reading.t - KEPT_SECONDS:
            doubts.popleft()
        if reading.index is not None and credited.any():
            doubts.append(_Doubt(reading, set(np.flatnonzero(credited).tolist())))
        wrong, revised = set(np.flatnonzero(disproved).tolist()), []
        for doubt in doubts if wrong else ():
            if mistaken := doubt.seats & wrong:
                doubt.seats -= mistaken
                doubt.reading = _with_drifters(doubt.reading, len(mistaken))
                revised.append(doubt.reading)
        return revised

    def forget(self, seat: int) -> None:
        for doubt in self._doubts:
            doubt.seats.discard(seat)
