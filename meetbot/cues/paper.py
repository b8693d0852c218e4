"""The papers' scores from expression: an engagement index, and "understanding"."""

from collections.abc import Sequence

import numpy as np

from meetbot.cues.attention import Judgement
from meetbot.cues.cues import EXPRESSIONS
from meetbot.cues.ledger import Column
from meetbot.cues.observed import Observed

# Sharma et al.'s table, known second-hand. It lacks contempt, which takes disgust's weight.
WEIGHTS = {
    "neutral": 0.9,
    "happy": 0.6,
    "surprise": 0.6,
    "sad": 0.3,
    "fear": 0.3,
    "angry": 0.25,
    "disgust": 0.2,
    "contempt": 0.2,
}
ENGAGED_FROM = 0.35  # out of reach of every expression that the table weighs as negative
_WEIGHTS = np.array([WEIGHTS[name] for name in EXPRESSIONS])
# The middle of each of the classroom paper's bands. Contempt again takes disgust's.
UNDERSTANDING = dict(zip(EXPRESSIONS, (60, 90, 75, 40, 5, 15, 25, 15), strict=True))


def understanding(expression: Sequence[float]) -> float:
    """0-100, with each expression counted by its probability."""
    return sum(p * level for p, level in zip(expression, UNDERSTANDING.values(), strict=True))


def paper_index(expression: Column) -> Column:
    """The top expression's probability times its weight."""
    return np.asarray(expression.max(axis=0) * _WEIGHTS[expression.argmax(axis=0)])


def judge_by_paper(seen: Observed, elapsed: float) -> Judgement:
    score = np.zeros(seen.face.shape) if seen.expression is None else paper_index(seen.expression)
    nobody = np.zeros_like(seen.face)
    drifting = seen.face & (score < ENGAGED_FROM)
    return Judgement(
        seen.face,
        score,
        drifting,
        shut=nobody,
        gone=nobody,
        down=nobody,
        long_down=nobody,
        moved=nobody,
    )
