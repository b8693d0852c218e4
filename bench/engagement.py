"""Fits the attention score, and tests it on students whom the fit has not seen."""

from collections.abc import Callable

import numpy as np
import typer

from bench.data import cues_of, padded
from meetbot.cues.cues import Cues
from meetbot.cues.ledger import Column
from meetbot.cues.snapshot import engagement, features_of
from meetbot.geometry import Floats
from meetbot.settings import Settings
from meetbot.vision import Vision
from meetbot_train.fer import data_folder

LEAST_AUC = 0.86
RIDGE = 1.0


def auc(scores: Floats, engaged: Column) -> float:
    """The chance that an engaged picture outscores one that is not."""
    return float((1 + np.sign(scores[engaged, None] - scores[~engaged])).mean() / 2)


def fit(inputs: Floats, engaged: Column) -> Floats:
    """Logistic regression by Newton's method. The first input is the constant 1."""
    weights: Floats = np.zeros(inputs.shape[1])
    penalty = np.diag([0.0] + [RIDGE] * (len(weights) - 1))
    for _ in range(20):
        p = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T @ (inputs * (p * (1 - p))[:, None]) + penalty
        weights = weights - np.linalg.solve(curvature, inputs.T @ (p - engaged) + penalty @ weights)
    return weights


def held_out(
    inputs: Floats, engaged: Column, people: Column, fitter: Callable[[Column], Floats]
) -> Floats:
    """Each person's log-odds, from weights fitted to everybody else."""
    scores = np.zeros(len(engaged))
    for person in np.unique(people):
        scores[people == person] = inputs[people == person] @ fitter(people != person)
    return scores


def _measure() -> tuple[list[Cues], Column, Column]:
    """The faces that were found, whether each is engaged, and whose it is."""
    with (
        np.load(data_folder() / "engagement_wacv2016.npz") as data,
        Vision(Settings(signals="expression")) as vision,
    ):
        measured = cues_of(vision, (padded(image, 50, 50) for image in data["images"]))
        found = np.array([cues is not None for cues in measured])
        return [cues for cues in measured if cues], data["label"][found] > 0, data["person"][found]


def _evaluate(name: str, faces: list[Cues], engaged: Column, people: Column) -> float:
    inputs = np.array([(1, *features_of(cues)) for cues in faces])
    unseen = held_out(inputs, engaged, people, lambda rows: fit(inputs[rows], engaged[rows]))
    scores = {
        "one person left out at a time": unseen,
        "shipped coefficients (in-sample)": np.array([engagement(cues) for cues in faces]),
    }
    if faces[0].expression:
        scores["--index paper"] = np.array([engagement(cues, "paper") for cues in faces])
    intercept, *weights = fit(inputs, engaged).round(2).tolist()
    print(f"{name}, {len(faces)} faces: INTERCEPT, WEIGHTS = {intercept}, {tuple(weights)}")
    for method, score in scores.items():
        within = np.mean([auc(score[people == p], engaged[people == p]) for p in np.unique(people)])
        print(f"  {method}: AUC {auc(score, engaged):.3f}, within a person {within:.3f}")
    return auc(unseen, engaged)


def main() -> None:
    faces, engaged, people = _measure()
    plain = [cues._replace(expression=None) for cues in faces]
    least = min(
        _evaluate("expression", faces, engaged, people),
        _evaluate("behaviour", plain, engaged, people),
    )
    raise typer.Exit(least < LEAST_AUC)


if __name__ == "__main__":
    typer.run(main)
