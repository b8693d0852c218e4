"""What a network is shown in each epoch, and what it should answer."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from meetbot.errors import MeetbotError
from meetbot_train import augment
from meetbot_train.evaluate import answers_of
from meetbot_train.fer import FER2013_CLASSES, NO_LABEL, VOTERS, Split
from meetbot_train.geometry import geometry_of
from meetbot_train.hardware import best_device, mixed_precision
from meetbot_train.loop import read_checkpoint
from meetbot_train.networks import ExpressionNet
from meetbot_train.recipe import Recipe

TEACHERS_SHARE = 0.5  # of a target, where teachers have seen only the unaltered face
SMOOTHING = 0.05
TEMPERATURE = 2.0  # higher teaches more of what a teacher's second choices were
CHUNK = 8192  # faces altered at once, which bounds the memory


class Examples(NamedTuple):
    faces: Tensor
    """Bytes (N, 1, 48, 48)."""
    targets: Tensor
    """The FER+ head's, then the FER2013 head's."""
    geometry: Tensor
    """No columns without landmarks."""

    def pick(self, chosen: Tensor | slice) -> "Examples":
        return Examples(*(column[chosen] for column in self))


def examples_of(split: Split, landmarks: bool, teachers: Sequence[Path] = ()) -> Examples:
    # Squared shares favour the majority and give less weight to images that split the voters.
    ferplus = torch.from_numpy(split.votes).square() / VOTERS**2
    labels, classes = torch.from_numpy(split.labels), len(FER2013_CLASSES)
    fer2013 = (1 - SMOOTHING) * functional.one_hot(labels.clamp_min(0), classes)
    fer2013 = (fer2013 + SMOOTHING / classes) * (labels != NO_LABEL)[:, None]
    if teachers:
        plus, plain = map(torch.from_numpy, answers_of(teachers, split))
        ferplus = ferplus.lerp(ferplus.sum(1, keepdim=True) * plus, TEACHERS_SHARE)
        fer2013 = fer2013.lerp(plain, TEACHERS_SHARE)
    geometry = geometry_of(split.images) if landmarks else np.zeros((len(split), 0), np.float32)
    faces, targets = torch.from_numpy(split.images)[:, None], torch.cat([ferplus, fer2013], 1)
    return Examples(*(c.to(best_device()) for c in (faces, targets, torch.from_numpy(geometry))))


@torch.no_grad()
def ask(net: ExpressionNet, examples: Examples, temperature: float = 1) -> Tensor:
    """Both heads' probabilities, side by side."""
    was_training, rows = net.training, []
    net.eval()
    batch = 1024 if best_device().type == "cuda" else 128
    for start in range(0, len(examples.faces), batch):
        faces, _, geometry = examples.pick(slice(start, start + batch))
        with mixed_precision():
            features = net.features(faces / 255)
        heads = net.heads(features.float(), geometry)
        rows.append(torch.cat([(logits / temperature).softmax(1) for logits in heads], 1))
    net.train(was_training)
    return torch.cat(rows)


def _teacher(checkpoint: Path) -> ExpressionNet:
    net = ExpressionNet.of(read_checkpoint(checkpoint))
    if net.fusion:
        raise MeetbotError(f"{checkpoint} needs landmarks. Give its .onnx file as the teacher.")
    return net.on(best_device())


def _bytes(faces: Tensor) -> Tensor:
    return (255 * faces).round().byte()


class Curriculum:
    """Teachers given as checkpoints answer for the very view that the student gets.

    That costs far more than the student's step, so after `recipe.views` epochs the views come round
    again, mirrored and degraded anew, and `answers` is used.
    """

    def __init__(self, training: Split, recipe: Recipe, answers: dict[int, Tensor]) -> None:
        self._recipe, self._answers = recipe, answers
        present = [path for path in recipe.teachers if path.suffix == ".pt"]
        stored = [path for path in recipe.teachers if path not in present]
        if present and stored:
            raise MeetbotError(f"{stored[0]} cannot teach beside checkpoints. Give one kind.")
        self._teachers = [(_teacher(path), present.count(path)) for path in dict.fromkeys(present)]
        self._examples = examples_of(training, recipe.landmarks, stored)
        self.temperature = TEMPERATURE if present else 1.0

    def epoch(self, number: int) -> Examples:
        views = self._views(number % self._recipe.views if self._teachers else number)
        rng = np.random.default_rng([self._recipe.seed, number, 1])
        views = _shuffled(views, rng)
        for chunk in torch.split(views.faces, CHUNK):
            mirrored = augment.mirror(chunk / 255, rng)
            chunk.copy_(_bytes(augment.degrade(mirrored, self._recipe.degraded, rng)))
        return views

    def _views(self, number: int) -> Examples:
        rng = np.random.default_rng([self._recipe.seed, number])
        views = _shuffled(self._examples, rng)
        for faces, targets in zip(
            torch.split(views.faces, CHUNK), torch.split(views.targets, CHUNK), strict=True
        ):
            warped = augment.warp(augment.mirror(faces / 255, rng), rng)
            mixed, shares = augment.mix(warped, self._recipe.mixed, rng)
            faces.copy_(_bytes(augment.cover(mixed, rng)))
            targets.lerp_(targets.roll(1, 0), shares)
        if not self._teachers:
            return views
        if number not in self._answers:
            votes = [count * ask(net, views, TEMPERATURE) for net, count in self._teachers]
            self._answers[number] = (torch.stack(votes).sum(0) / len(self._recipe.teachers)).half()
        return views._replace(targets=self._answers[number].to(views.targets))


def _shuffled(examples: Examples, rng: np.random.Generator) -> Examples:
    return examples.pick(
        torch.as_tensor(rng.permutation(len(examples.faces)), device=best_device())
    )
