"""Scores exported models through the same code that runs them in a meeting."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meetbot.cues.cues import EXPRESSIONS
from meetbot.errors import MeetbotError
from meetbot.faces.expression import ExpressionModel
from meetbot.geometry import Floats, Image
from meetbot_train import answers
from meetbot_train.degrade import CONDITIONS
from meetbot_train.fer import FER2013_CLASSES, NO_LABEL, Split
from meetbot_train.geometry import geometry_of

BATCH = 16
CALIBRATION_BINS = 10


def predict(models: Sequence[Path], images: Image) -> tuple[Floats, Floats]:
    model = ExpressionModel(models)
    geometry = geometry_of(images) if model.uses_geometry else np.zeros((len(images), 0))
    with ThreadPoolExecutor(4) as pool:
        batches = pool.map(
            lambda n: model(images[n : n + BATCH], geometry[n : n + BATCH]),
            range(0, len(images), BATCH),
        )
        ferplus, fer2013 = (np.concatenate(head) for head in zip(*batches, strict=True))
    return ferplus, fer2013


def answers_of(models: Sequence[Path], split: Split) -> tuple[Floats, Floats]:
    """The mean over exported models and files of answers. With none, the shipped model's."""
    if not any(path.suffix == answers.SUFFIX for path in models):
        return predict(models, split.images)
    each = [
        answers.read_answers(path, split)
        if path.suffix == answers.SUFFIX
        else predict([path], split.images)
        for path in models
    ]
    ferplus, fer2013 = (np.mean(head, axis=0) for head in zip(*each, strict=True))
    return ferplus, fer2013


def _percent(hits: NDArray[Any]) -> float:
    return round(100 * float(hits.sum()) / max(1, len(hits)), 2)


def accuracies(split: Split, ferplus: Floats, fer2013: Floats) -> dict[str, float]:
    right_plus = ferplus.argmax(axis=1) == split.votes.argmax(axis=1)
    tests = {
        "fer2013": (fer2013.argmax(axis=1) == split.labels, split.labels != NO_LABEL),
        "ferplus_majority": (right_plus, split.has_majority),
        "ferplus_plurality": (right_plus, split.has_plurality),
    }
    return {
        name + ending: _percent(right[counted & among])
        for ending, among in (("", True), ("_without_repeats", ~split.repeats_training))
        for name, (right, counted) in tests.items()
    }


def _details(names: Sequence[str], truth: NDArray[Any], probabilities: Floats) -> dict[str, Any]:
    guess, confidence = probabilities.argmax(axis=1), probabilities.max(axis=1)
    confusion = np.zeros((len(names), len(names)), int)
    np.add.at(confusion, (truth, guess), 1)
    hits, real, guessed = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    measures = np.array([hits, hits, 2 * hits]) / np.maximum(1, [guessed, real, guessed + real])
    bins = (confidence * CALIBRATION_BINS).astype(int).clip(0, CALIBRATION_BINS - 1)
    excess = np.bincount(bins, confidence - (guess == truth))
    return {
        "classes": {
            name: dict(zip(("precision", "recall", "f1"), row, strict=True)) | {"faces": count}
            for name, row, count in zip(
                names, measures.T.round(3).tolist(), real.tolist(), strict=True
            )
        },
        "f1": round(float(measures[2] @ real) / max(1, len(truth)), 3),
        "calibration_error": round(float(np.abs(excess).sum()) / max(1, len(truth)), 3),
        "confusion": confusion.tolist(),
    }


def evaluate(models: Sequence[Path], split: Split) -> dict[str, Any]:
    """Each head's `f1` is the mean over its classes, weighted by their faces."""
    ferplus, fer2013 = answers_of(models, split)
    sure, labelled = split.has_majority, split.labels != NO_LABEL
    return {
        "accuracy": accuracies(split, ferplus, fer2013),
        "ferplus": _details(EXPRESSIONS, split.votes.argmax(axis=1)[sure], ferplus[sure]),
        "fer2013": _details(FER2013_CLASSES, split.labels[labelled], fer2013[labelled]),
    }


def robustness(models: Sequence[Path], split: Split) -> dict[str, float]:
    """FER+ accuracy on majority labels, under each condition."""
    if stored := [path for path in models if path.suffix == answers.SUFFIX]:
        raise MeetbotError(f"{stored[0]} has no answers for altered faces. Give an .onnx file.")
    sure = split[split.has_majority]
    changed = {
        name: np.array(list(map(change, sure.images))) for name, change in CONDITIONS.items()
    }
    return {
        name: accuracies(sure, *predict(models, images))["ferplus_majority"]
        for name, images in changed.items()
    }
