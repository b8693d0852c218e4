"""Each person's usual score, against which the room's change is measured."""

import numpy as np

from meetbot.cues.ledger import Column, Ledger

NORMS_SETTLE = 25.0
WARM_UP = 60.0
FULLY_LEARNED = 180.0
RECENT_SECONDS = 60.0
UNUSUAL = 0.15
LOWEST_USUAL = 0.7  # for anybody who has been seen attending, however poor their first minutes
FOLLOWS_SECONDS = 1800.0
CATCHES_UP_SECONDS = 120.0
ABSENCE_FADES_SECONDS = 900.0


class Baseline:
    def __init__(self, ledger: Ledger) -> None:
        self._age, self._recent = ledger.column(), ledger.column()
        self.usual = ledger.column()
        self.weight = ledger.column()
        """1 for those in view, fading once they are not."""

    @property
    def is_warm(self) -> Column:
        return self._age >= WARM_UP

    def update(self, score: Column, counted: Column, attended: Column, elapsed: float) -> None:
        step = counted * np.float32(elapsed)
        self._age += step
        learned_for = np.maximum(self._age - NORMS_SETTLE, elapsed)
        self._recent += (
            (score - self._recent) * step / np.minimum(learned_for, max(RECENT_SECONDS, elapsed))
        )

        above = self._recent - self.usual
        settled = np.where(
            above > UNUSUAL, np.float32(CATCHES_UP_SECONDS), np.float32(FOLLOWS_SECONDS)
        )
        memory = np.where(self._age < FULLY_LEARNED, learned_for, settled)
        # A low spell is never learned, however long it lasts or slowly it comes.
        self.usual += (score - self.usual) * step / memory * ~(self.is_warm & (above < -UNUSUAL))
        np.maximum(self.usual, np.float32(LOWEST_USUAL) * attended, out=self.usual)

        self.weight *= np.exp(np.float32(-elapsed / ABSENCE_FADES_SECONDS))
        np.maximum(self.weight, counted & self.is_warm, out=self.weight)
