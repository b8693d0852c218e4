"""Trains an expression model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from meetbot_train import degrade
from meetbot_train.augment import enlarge, jitter, standardise
from meetbot_train.evaluate import accuracies, predict
from meetbot_train.fer import NO_LABEL, VOTERS, Split
from meetbot_train.geometry import geometry_of
from meetbot_train.hardware import best_device, mixed_precision
from meetbot_train.loop import Log, Loop, read_checkpoint
from meetbot_train.networks import ExpressionNet
from meetbot_train.restore import restore

BATCH = 128
TEACHERS_SHARE = 0.5


@dataclass(frozen=True)
class Recipe:
    """Cheap epochs at a small size and a steady rate, then full-size epochs as the rate falls."""

    network: str = "resnet50"
    steady_epochs: int = 4
    epochs: int = 4
    seed: int = 0
    rate: float = 0.006
    landmarks: bool = False
    pretrained: bool = True
    start_from: Path | None = None
    teachers: Sequence[Path] = ()


def _targets(training: Split, teachers: Sequence[Path], log: Log) -> tuple[Tensor, Tensor]:
    # Squared shares favour the majority and give less weight to images that split the voters.
    ferplus = torch.from_numpy(training.votes).square() / VOTERS**2
    labels = torch.from_numpy(training.labels)
    fer2013 = 0.95 * functional.one_hot(labels.clamp_min(0), 7) + 0.05 / 7
    fer2013 *= (labels != NO_LABEL)[:, None]
    if not teachers:
        return ferplus, fer2013
    log("Asking the teachers about every training face.")
    plus, plain = map(torch.from_numpy, predict(teachers, training.images))
    weight = ferplus.sum(1, keepdim=True)
    return ferplus.lerp(weight * plus, TEACHERS_SHARE), fer2013.lerp(plain, TEACHERS_SHARE)


@torch.no_grad()
def _accuracy(net: ExpressionNet, split: Split, geometry: Tensor, size: int) -> dict[str, float]:
    device = geometry.device
    net.eval()
    batches = zip(
        *(torch.split(part, BATCH) for part in (torch.from_numpy(split.images), geometry)),
        strict=True,
    )
    logits = [net(standardise(enlarge(i[:, None].to(device) / 255, size)), g) for i, g in batches]
    net.train()
    return accuracies(split, *(torch.cat(head).cpu().numpy() for head in zip(*logits, strict=True)))


def _start_from(earlier: Path, net: ExpressionNet, network: str, training: Split) -> None:
    if earlier.suffix == ".onnx":
        faces = torch.from_numpy(training.images[: 2 * BATCH])[:, None] / 255
        restore(net, earlier, standardise(enlarge(faces, net.architecture.size)))
    else:
        net.load_state_dict(read_checkpoint(earlier, {"network": network})["net"], strict=False)


def _network(recipe: Recipe, training: Split, resuming: bool) -> ExpressionNet:
    torch.manual_seed(recipe.seed)
    download = recipe.pretrained and not (resuming or recipe.start_from)
    net = ExpressionNet(recipe.network, download, recipe.landmarks)
    if recipe.start_from and not resuming:
        _start_from(recipe.start_from, net, recipe.network, training)
    for part in net.architecture.frozen if recipe.pretrained else ():
        net.backbone.get_submodule(part).requires_grad_(False)
    net.to(best_device(), memory_format=torch.channels_last)  # type: ignore[call-overload]
    return net


def train(training: Split, choosing: Split, recipe: Recipe, checkpoint: Path, log: Log) -> None:
    """Train, carrying on from `checkpoint` if it exists, and leave the result there."""
    net, device = _network(recipe, training, checkpoint.exists()), best_device()
    kind = {key: getattr(recipe, key) for key in ("network", "landmarks", "pretrained", "seed")}
    loop = Loop(net, kind, recipe.rate, checkpoint, log)
    per_epoch = max(1, len(training) // BATCH)
    total = (recipe.steady_epochs + recipe.epochs) * per_epoch
    if loop.done >= total:
        return
    targets = [target.to(device) for target in _targets(training, recipe.teachers, log)]
    geometry, choosing_geometry = (
        torch.from_numpy(geometry_of(split.images) if recipe.landmarks else split.labels).to(device)
        for split in (training, choosing)
    )
    mirrored = torch.rand(len(training), generator=torch.Generator().manual_seed(recipe.seed)) < 0.5

    for step in loop.steps(total, recipe.epochs * per_epoch):
        epoch, position = divmod(step, per_epoch)
        torch.manual_seed(hash((recipe.seed, epoch)))
        batch = torch.randperm(len(training))[position * BATCH :][:BATCH]
        torch.manual_seed(hash((recipe.seed, epoch, position)))
        size = (
            net.architecture.coarse_size if epoch < recipe.steady_epochs else net.architecture.size
        )

        images = degrade.at_random(
            training.images[batch], np.random.default_rng([recipe.seed, step])
        )
        # Alternating the mirror shows each face both ways in any two epochs.
        faces = jitter(
            torch.from_numpy(images)[:, None] / 255, size, mirrored[batch] ^ bool(epoch % 2)
        )
        with mixed_precision(), torch.set_grad_enabled(recipe.rate > 0):
            features = net.features(standardise(faces.to(device)))
        logits = net.heads(features.float(), geometry[batch])
        plus, plain = (
            functional.cross_entropy(a, b[batch]) for a, b in zip(logits, targets, strict=True)
        )
        loop.learn(1.3 * plus + plain)
        if position == per_epoch - 1:
            scores = _accuracy(net, choosing, choosing_geometry, size)
            summary = "FER2013 {fer2013}%, FER+ {ferplus_majority}%".format(**scores)
            log(f"epoch {epoch + 1}: {summary}")
