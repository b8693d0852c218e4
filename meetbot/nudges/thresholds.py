"""How much it takes to be a dip. `python -m bench.thresholds` derives THRESHOLDS."""

import math
from typing import NamedTuple

from meetbot.choices import SensitivityName

LARGE_ROOM = 20  # a smaller one swings more by chance


class Thresholds(NamedTuple):
    share: float
    """Of the watched people, how many must be in a lapse at once."""
    seconds: float
    """For how long."""
    pair_seconds: float
    """The same for two people with open eyes, as two chance absences can overlap."""
    chance_seconds: float
    """And where those two are a minority, or the meeting is so small that it is all there is."""
    sag: float
    """The share of its usual level that a room must lose, for minutes, in a slow sag."""

    def lapses_needed(self, watched: int) -> int:
        return max(2, math.ceil(self.share * watched))

    def sag_needed(self, people: int) -> float:
        return self.sag * math.pow(max(1.0, LARGE_ROOM / people), 0.25)


class Sensitivity(NamedTuple):
    depth: float
    patience: float
    cooldown: float


THRESHOLDS = Thresholds(share=0.33, seconds=32.0, pair_seconds=32.0, chance_seconds=44.0, sag=0.39)
SENSITIVITIES: dict[SensitivityName, Sensitivity] = {
    "low": Sensitivity(depth=1.2, patience=1.6, cooldown=900),
    "normal": Sensitivity(depth=1.0, patience=1.0, cooldown=300),
    "high": Sensitivity(depth=0.8, patience=0.7, cooldown=180),
}


def scaled(thresholds: Thresholds, sensitivity: SensitivityName) -> Thresholds:
    depth, patience, _ = SENSITIVITIES[sensitivity]
    return Thresholds(
        share=depth * thresholds.share,
        seconds=patience * thresholds.seconds,
        pair_seconds=patience * thresholds.pair_seconds,
        chance_seconds=patience * thresholds.chance_seconds,
        sag=depth * thresholds.sag,
    )
