"""One moment's sightings as columns."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np

from meetbot.cues.cues import EXPRESSIONS, Sight, Sighting
from meetbot.cues.ledger import Column

_MEASURES = ("yaw", "line_of_sight", "pitch", "eye_gap", "mouth_width")


class Observed(NamedTuple):
    face: Column
    hidden: Column
    empty: Column
    yaw: Column
    line_of_sight: Column
    pitch: Column
    eye_gap: Column
    mouth_width: Column
    expression: Column | None = None
    """Its first axis runs over EXPRESSIONS."""

    @property
    def present(self) -> Column:
        """Whose tile says something about their attention."""
        return np.asarray(self.face | self.hidden | self.empty)

    @classmethod
    def of(cls, seats: Mapping[int, Sighting], size: int) -> Self:
        """One room of `size` seats."""
        flags, shape = np.zeros((3, 1, size), bool), np.zeros((5, 1, size), np.float32)
        expression = np.zeros((len(EXPRESSIONS), 1, size), np.float32)
        for seat, (_, sight, cues) in seats.items():
            flags[:, 0, seat] = cues is not None, sight is Sight.HIDDEN, sight is Sight.EMPTY
            if cues:
                shape[:, 0, seat] = [getattr(cues, name) for name in _MEASURES]
                expression[:, 0, seat] = cues.expression or 0
        return cls._make([*flags, *shape, expression if expression.any() else None])
