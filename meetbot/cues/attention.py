"""Each person's score: attention against their own norms, adjusted by expression."""

from typing import NamedTuple

import numpy as np

from meetbot.cues.ledger import Column, Ledger, ramp
from meetbot.cues.norms import Norms
from meetbot.cues.observed import HAPPY, SURPRISE, Observed

TURNED_DEGREES = (17.0, 27.0)
LOOKING_UP_DEGREES = (25.0, 35.0)
SHUT_SHARE_OF_NORM = (0.62, 0.45)
HEAD_DOWN_DEGREES = 12.0
# Someone whose camera is below their screen must still drop their head past level.
HEAD_DOWN_FROM = (-10.0, 5.0)
LONGEST_WRITING = 240.0
LAUGH_WIDENS_MOUTH = 1.15
HABIT_SECONDS = 30.0
BLINK_FILTER_UP_TO = 5.0
EXPRESSION_SHARE = 0.1


class Judgement(NamedTuple):
    counted: Column
    """False where the person is unknown; the other columns then mean nothing."""
    score: Column
    drifting: Column
    shut: Column
    gone: Column
    down: Column


class Attention:
    def __init__(self, ledger: Ledger) -> None:
        self._norms = Norms(ledger)
        self._down_for, self._habit = ledger.column(), ledger.column()
        self._last, self._before_last = ledger.column(), ledger.column()

    def __call__(self, seen: Observed, elapsed: float) -> Judgement:
        norms = self._norms
        norms.learn(seen, elapsed)
        turned = np.maximum(
            ramp(norms.degrees_off_screen(seen.yaw), *TURNED_DEGREES),
            ramp(seen.pitch - norms.pitch.value, *LOOKING_UP_DEGREES),
        )
        lowered = seen.pitch < norms.pitch.value.clip(*HEAD_DOWN_FROM) - HEAD_DOWN_DEGREES
        lost = seen.hidden | seen.empty
        # A head bent over notes often takes the face out of sight.
        down = (seen.face & lowered & (turned < 0.5)) | (lost & (self._down_for > 0))
        present = seen.face | lost
        self._down_for[...] = np.where(present, (self._down_for + elapsed) * down, self._down_for)

        laughing = seen.mouth_width > LAUGH_WIDENS_MOUTH * norms.mouth_width.value
        shut = ramp(seen.eye_gap / norms.eye_gap.value, *SHUT_SHARE_OF_NORM) * ~laughing
        drift = np.where(seen.face, np.maximum(turned, shut), np.float32(1))
        # Writing and reading a phone look alike, so a lowered head keeps the person's recent level.
        drift = np.where(down, self._habit, drift) * present
        if elapsed <= BLINK_FILTER_UP_TO:
            drift = self._median_of_three(drift)
        self._habit += (drift - self._habit) * present * min(1.0, elapsed / HABIT_SECONDS)

        # Expression only ever adds: a stern or sad face at rest says nothing about attention.
        reacting = (
            0 if seen.expression is None else seen.expression[HAPPY] + seen.expression[SURPRISE]
        )
        counted = present & (self._down_for <= LONGEST_WRITING)
        drifting = counted & ~down & (drift > 0.5)
        return Judgement(
            counted=counted,
            score=(1 - drift) * (1 - EXPRESSION_SHARE * (1 - reacting)),
            drifting=drifting,
            shut=drifting & seen.face & (shut > turned),
            gone=drifting & seen.empty,
            down=counted & down,
        )

    def _median_of_three(self, now: Column) -> Column:
        low, high = (
            np.minimum(self._last, self._before_last),
            np.maximum(self._last, self._before_last),
        )
        self._before_last[...] = self._last
        self._last[...] = now
        median: Column = np.minimum(high, np.maximum(low, now))
        return median
