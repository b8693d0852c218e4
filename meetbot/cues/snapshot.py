"""Engagement from a single picture, before any personal norm."""

import math

import numpy as np

from meetbot.choices import IndexName
from meetbot.cues.cues import Cues
from meetbot.cues.paper import paper_index

DEGREES_PER_EYE_WIDTH = 150.0  # an eyeball's radius is about 0.4 of the eye's width
UNIT_DEGREES = 30.0
# A logistic fit to Kamath, Biswas and Balasubramanian's students: `python -m bench.engagement`.
INTERCEPT, COEFFICIENTS = 1.32, (2.88, -2.5, -1.89)


def features(cues: Cues) -> tuple[float, float, float]:
    """Eye opening, how far the line of sight is to the side, and how far the head is from level."""
    sideways = cues.yaw + DEGREES_PER_EYE_WIDTH * cues.gaze
    return cues.eyes_open, abs(sideways) / UNIT_DEGREES, abs(cues.pitch) / UNIT_DEGREES


def engagement(cues: Cues, index: IndexName = "attention") -> float:
    if index == "paper":
        return float(paper_index(np.array(cues.expression)))
    log_odds = INTERCEPT + sum(c * f for c, f in zip(COEFFICIENTS, features(cues), strict=True))
    return 1 / (1 + math.exp(-log_odds))
