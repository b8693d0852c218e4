"""The attention score of a single picture, before any personal norm."""

import numpy as np

from meetbot.choices import IndexName
from meetbot.cues.cues import HAPPY, Cues
from meetbot.cues.paper import paper_index
from meetbot.cues.score import USUAL_PITCH, Features, attention_score, features, smile_by_shape


def features_of(cues: Cues) -> Features:
    eye_gap = np.asarray(cues.eye_gap)
    if cues.expression:
        smile = np.asarray(cues.expression[HAPPY])
    else:
        smile = smile_by_shape(np.asarray(cues.mouth_width), eye_gap)
    return features(eye_gap, smile, np.abs(cues.line_of_sight), np.abs(cues.pitch - USUAL_PITCH))


def engagement(cues: Cues, index: IndexName = "attention") -> float:
    if index == "paper":
        return float(paper_index(np.array(cues.expression)))
    return float(attention_score(features_of(cues)))
