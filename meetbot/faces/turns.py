"""Lets the faces of a large live room take turns at the expression model, its dearest step."""

import math
from collections.abc import Iterable

from meetbot.cues.cues import Sighting

FACES_A_SECOND = 12


class Turns:
    def __init__(self, every: float) -> None:
        # Counted by readings, so that slowing them down to save the processor slows this too.
        self._each_reading = math.ceil(FACES_A_SECOND * every)
        self.waiting: dict[int, tuple[float, ...]] = {}
        """The latest expression of each person who keeps it for now, the oldest first."""

    def requeue(self, sightings: Iterable[Sighting]) -> None:
        """After a reading. Somebody whose face was not in it is forgotten."""
        seen = {who: cues.expression for who, _, cues in sightings if cues and cues.expression}
        queue = {who: seen[who] for who in self.waiting if who in seen} | seen
        self.waiting = dict(list(queue.items())[self._each_reading :])
