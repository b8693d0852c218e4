"""Scores an exported model through the same code that runs it in a meeting."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from meetbot.faces.expression import ExpressionModel
from meetbot_train.fer import Split

BATCH = 16


def evaluate(model: Path, split: Split) -> dict[str, float]:
    batches = [split.images[i : i + BATCH] for i in range(0, len(split.images), BATCH)]
    with ThreadPoolExecutor(4) as pool:
        heads = zip(*pool.map(ExpressionModel(model), batches), strict=True)
    return split.accuracy(*(np.concatenate(head) for head in heads))
