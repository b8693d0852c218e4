"""Each person's attention over time: the score, with their own norms and without blinks."""

from typing import NamedTuple

import numpy as np

from meetbot.cues.calibration import KNOWN_AFTER, Calibration
from meetbot.cues.cues import HAPPY
from meetbot.cues.ledger import Column, Ledger, Spell, ramp
from meetbot.cues.observed import Observed
from meetbot.cues.score import WIDE_MOUTH, attention_score, features

# Scores at which somebody attends fully, and not at all. Half way is 27 degrees off the screen, or
# eyes at 47% of the usual: any higher would take in reading the screen's lower part.
ATTENDING_SCORE, DRIFTED_SCORE = 0.93, 0.72
FULL_LEVEL = 0.9  # as in the papers' index, and in every stored meeting
SMOOTHING_SECONDS, BLINK_FILTER_UP_TO = 1.5, 5.0
HEAD_DOWN_DEGREES = 12.0
# Someone whose camera is below their screen must still drop their head past level.
HEAD_DOWN_FROM = (-10.0, 5.0)
LONGEST_WRITING, LOOK_UP = 240.0, 10.0
# A head that has been down this long may keep so still, for so long, that the chair seems empty.
SETTLED_TO_WRITE, LONGEST_STILLNESS = 10.0, 20.0
DOWN_BEFORE_LOST = 1.5  # more than one odd reading
LAUGH_WIDENS_MOUTH = 1.15
# How long a wide mouth, and one wider than the person's own, can excuse eyes that stay narrow.
LONGEST_SMILE, LONGEST_LAUGH, CLEARLY_OPEN_EYE = 30.0, 180.0, 0.165
HABIT_SECONDS = 30.0


class Judgement(NamedTuple):
    counted: Column
    """False where the person is unknown."""
    level: Column
    """0-1. It means nothing where the person is unknown."""
    drifting: Column
    shut: Column
    gone: Column
    down: Column
    long_down: Column
    """Unknown, as the head has been down for longer than it takes to make a note."""
    moved: Column
    """Awake and turned the same way for minutes, which may yet prove to be a new posture."""


class Attention:
    def __init__(self, ledger: Ledger) -> None:
        self.calibration = Calibration(ledger)
        self._down, self._empty = Spell(ledger, LOOK_UP), Spell(ledger, 0.0)
        self._down_for = ledger.column()
        self._had_face, self._has_opened = ledger.flag(), ledger.flag()
        self._eye_gap, self._aside, self._narrow_for = (ledger.column() for _ in range(3))
        self._habit, self._last, self._before_last = (ledger.column() for _ in range(3))

    def __call__(self, seen: Observed, elapsed: float) -> Judgement:
        norms = self.calibration
        norms.learn(seen, elapsed)
        self._smooth(seen, elapsed)
        cues = features(
            eye_gap=self._eye_gap * norms.eye_scale,
            smile=self._smile(seen, elapsed),
            aside=self._aside,
            tilt=seen.pitch - norms.pitch.value,  # a lowered head is judged below
        )
        drift = ramp(attention_score(cues), ATTENDING_SCORE, DRIFTED_SCORE)
        drift = np.where(seen.face, drift, np.float32(1))

        present, down = seen.present, self._is_down(seen, cues.aside, elapsed)
        # Writing and reading a phone look alike, so a lowered head keeps the person's recent level.
        drift = np.where(down, self._habit, drift) * present
        if elapsed <= BLINK_FILTER_UP_TO:
            drift = self._median_of_three(drift)
        self._habit += (drift - self._habit) * present * min(1.0, elapsed / HABIT_SECONDS)

        long_down = present & (self._down.seconds > LONGEST_WRITING)
        counted = present & ~long_down
        drifting = counted & ~down & (drift > 0.5)
        return Judgement(
            counted=counted,
            level=FULL_LEVEL * (1 - drift),
            drifting=drifting,
            shut=drifting & seen.face & (cues.closed > cues.aside),
            gone=drifting & seen.empty,
            down=counted & down,
            long_down=long_down,
            moved=norms.may_have_moved,
        )

    def excuse(self, rooms: Column) -> None:
        """Time with the head down starts again in these rooms, as after a break."""
        self._down.seconds[rooms] = 0

    def _smooth(self, seen: Observed, elapsed: float) -> None:
        kept = self._had_face * np.float32(np.exp(-elapsed / SMOOTHING_SECONDS))
        aside = self.calibration.degrees_off_screen(seen.line_of_sight).clip(0)
        for smoothed, now in ((self._eye_gap, seen.eye_gap), (self._aside, aside)):
            smoothed[...] = kept * smoothed + (1 - kept) * now
        self._had_face[...] = seen.face

    def _smile(self, seen: Observed, elapsed: float) -> Column:
        is_open = seen.face & (seen.eye_gap >= CLEARLY_OPEN_EYE)
        self._has_opened |= is_open
        self._narrow_for[...] = (self._narrow_for + seen.face * np.float32(elapsed)) * ~is_open
        rest = self.calibration.mouth_width
        laughing = seen.mouth_width > LAUGH_WIDENS_MOUTH * rest.value
        laughing &= (rest.seconds >= KNOWN_AFTER) & (self._narrow_for < LONGEST_LAUGH)
        if seen.expression is None:
            may_smile = self._has_opened & (self._narrow_for < LONGEST_SMILE)
            may_smile &= ~self.calibration.knows_face_at_rest
            smile = ramp(seen.mouth_width, *WIDE_MOUTH) * may_smile
        else:
            smile = seen.expression[HAPPY]
        return np.asarray(np.maximum(smile, laughing))

    def _is_down(self, seen: Observed, aside: Column, elapsed: float) -> Column:
        limit = self.calibration.pitch.value.clip(*HEAD_DOWN_FROM) - HEAD_DOWN_DEGREES
        self._empty.update(seen.empty, seen.present, elapsed)
        # A head bent over notes often takes the face out of sight. So does getting up to leave.
        still = (self._down.seconds >= SETTLED_TO_WRITE) & (self._empty.seconds < LONGEST_STILLNESS)
        out_of_sight = (self._down_for >= DOWN_BEFORE_LOST) & (seen.hidden | (seen.empty & still))
        down: Column = (seen.face & (seen.pitch < limit) & (aside < 0.5)) | out_of_sight
        self._down_for[...] = (self._down_for + np.float32(elapsed)) * down
        self._down.update(down, seen.present, elapsed)
        return down

    def _median_of_three(self, now: Column) -> Column:
        low, high = (
            np.minimum(self._last, self._before_last),
            np.maximum(self._last, self._before_last),
        )
        self._before_last[...] = self._last
        self._last[...] = now
        median: Column = np.minimum(high, np.maximum(low, now))
        return median
