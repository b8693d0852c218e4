"""The attention score: one formula, for a single picture and for a person whose norms are known."""

from typing import NamedTuple

import numpy as np

from meetbot.cues.cues import EYES_OPEN_GAP, EYES_SHUT_GAP
from meetbot.cues.ledger import Column, ramp

# Where each cue starts to count and where it counts in full. A wider span ranks slightly better,
# and widens the gaps between groups.
ASIDE_DEGREES, TILT_DEGREES = (15.0, 35.0), (5.0, 30.0)
USUAL_PITCH = -5.0  # a webcam is above the screen
WIDE_MOUTH = (0.6, 0.65)
LIDS_PARTED = (0.065, 0.085)  # a smile narrows the eyes, and sleep closes them
# A logistic fit to Kamath, Biswas and Balasubramanian's students: `python -m bench.engagement`.
INTERCEPT, WEIGHTS = 3.51, (-3.21, -3.38, -2.14)


class Features(NamedTuple):
    """Each runs from 0, for somebody who attends, to 1."""

    closed: Column
    aside: Column
    tilted: Column


def features(eye_gap: Column, smile: Column, aside: Column, tilt: Column) -> Features:
    """`aside` is the line of sight's angle from the screen, and `tilt` the head's from rest."""
    return Features(
        closed=ramp(eye_gap, EYES_OPEN_GAP, EYES_SHUT_GAP) * (1 - smile),
        aside=ramp(aside, *ASIDE_DEGREES),
        tilted=ramp(tilt, *TILT_DEGREES),
    )


def smile_by_shape(mouth_width: Column, eye_gap: Column) -> Column:
    """What stands in for the probability of a happy face, in one picture with no expression."""
    smile: Column = ramp(mouth_width, *WIDE_MOUTH) * ramp(eye_gap, *LIDS_PARTED)
    return smile


def attention_score(cues: Features) -> Column:
    """The probability that a student who looks like this was labelled as engaged."""
    log_odds = INTERCEPT + sum(weight * cue for weight, cue in zip(WEIGHTS, cues, strict=True))
    return np.asarray(1 / (1 + np.exp(-log_odds)))
