"""One moment's sightings as columns."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np

from meetbot.cues.cues import EXPRESSIONS, Sight, Sighting
from meetbot.cues.ledger import Column

HAPPY, SURPRISE = EXPRESSIONS.index("happy"), EXPRESSIONS.index("surprise")


class Observed(NamedTuple):
    face: Column
    hidden: Column
    empty: Column
    yaw: Column
    pitch: Column
    eye_gap: Column
    mouth_width: Column
    expression: Column | None = None
    """Its first axis runs over EXPRESSIONS."""

    @classmethod
    def of(cls, seats: Mapping[int, Sighting], size: int) -> Self:
        """One room of `size` seats."""
        flags, shape = np.zeros((3, 1, size), bool), np.zeros((4, 1, size), np.float32)
        expression = np.zeros((len(EXPRESSIONS), 1, size), np.float32)
        for seat, (_, sight, cues) in seats.items():
            flags[:, 0, seat] = cues is not None, sight is Sight.HIDDEN, sight is Sight.EMPTY
            if cues:
                shape[:, 0, seat] = cues.yaw, cues.pitch, cues.eye_gap, cues.mouth_width
                expression[:, 0, seat] = cues.expression or 0
        return cls._make([*flags, *shape, expression if expression.any() else None])
