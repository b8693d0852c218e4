"""Lets the faces of a large live room take turns at the expression model, its dearest step."""

import math
from collections.abc import Iterable

from meetbot.cues.cues import Sighting

FACES_A_SECOND = 12


class Turns:
    def __init__(self) -> None:
        self.waiting: dict[int, tuple[float, ...]] = {}
        """The latest expression of each person who keeps it for now, the oldest first."""

    def call_next(self, elapsed: float) -> None:
        called = math.ceil(FACES_A_SECOND * elapsed)
        self.waiting = dict(list(self.waiting.items())[called:])

    def requeue(self, sightings: Iterable[Sighting]) -> None:
        """Somebody whose face was not read in this frame is forgotten."""
        seen = {who: cues.expression for who, _, cues in sightings if cues and cues.expression}
        self.waiting = {who: seen[who] for who in self.waiting if who in seen} | seen
