"""Trains an expression model."""

import math
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from meetbot.cues.cues import EXPRESSIONS
from meetbot_train import optimisers
from meetbot_train.evaluate import accuracies
from meetbot_train.fer import Split
from meetbot_train.hardware import accelerated, best_device, mixed_precision
from meetbot_train.loop import Log, Loop, read_checkpoint
from meetbot_train.networks import ExpressionNet
from meetbot_train.pack import unpack_weights
from meetbot_train.recipe import Recipe
from meetbot_train.restore import exported_network, restore
from meetbot_train.teaching import Curriculum, ask, examples_of

FERPLUS_WEIGHT = 1.3
RESTORING_FACES = 256
MOST_CHECKS = 10


def network_of(earlier: Path | None) -> str:
    """The network in a checkpoint or an export. `resnet50` if there is none, or it does not say."""
    if not earlier:
        return Recipe.network
    if earlier.suffix == ".onnx":
        return exported_network(earlier) or Recipe.network
    return str(read_checkpoint(earlier)["kind"]["network"])


def _start_from(earlier: Path, net: ExpressionNet, network: str, training: Split) -> None:
    if earlier.suffix == ".onnx":
        restore(net, earlier, torch.from_numpy(training.images[:RESTORING_FACES])[:, None] / 255)
    else:
        net.load_state_dict(read_checkpoint(earlier, {"network": network})["net"], strict=False)


def _network(recipe: Recipe, training: Split, resuming: bool) -> ExpressionNet:
    torch.manual_seed(recipe.seed)
    download = recipe.pretrained and not (resuming or recipe.start_from or recipe.packed)
    net = ExpressionNet(recipe.network, download, recipe.landmarks, recipe.size)
    if recipe.start_from and not resuming:
        _start_from(recipe.start_from, net, recipe.network, training)
    elif recipe.packed and not resuming:
        net.backbone.load_state_dict(unpack_weights(recipe.packed))
    if recipe.pretrained and recipe.freeze:
        for part in net.architecture.frozen:
            net.backbone.get_submodule(part).requires_grad_(False)
    return net.on(best_device())


def train(training: Split, choosing: Split, recipe: Recipe, checkpoint: Path, log: Log) -> None:
    """Train, carrying on from `checkpoint` if it exists, and leave the result there."""
    net = _network(recipe, training, checkpoint.exists())
    rate = net.architecture.rate if recipe.rate is None else recipe.rate
    if net.architecture.is_transformer:
        movers = optimisers.for_transformer(net, net.backbone, rate)
    else:
        movers = optimisers.for_convolutions(net, rate)
    fixed = "network", "landmarks", "pretrained", "seed", "size"
    loop = Loop(net, movers, {key: getattr(recipe, key) for key in fixed}, checkpoint, log)
    epochs, per_epoch = recipe.steady_epochs + recipe.epochs, max(1, len(training) // recipe.batch)
    if loop.done >= epochs * per_epoch:
        return
    # Answers hold only for the teachers and views that they were given for.
    asked = repr(([path.name for path in recipe.teachers], recipe.mixed, len(training)))
    loop.extras = {asked: loop.extras.get(asked, {})}
    curriculum = Curriculum(training, recipe, loop.extras[asked])
    checks = examples_of(choosing, recipe.landmarks)

    def learn(size: int, faces: Tensor, targets: Tensor, geometry: Tensor) -> None:
        with mixed_precision(), torch.set_grad_enabled(rate > 0):
            features = net.features(faces / 255, size)
        heads = net.heads(features.float(), geometry)
        plus, plain = (
            functional.cross_entropy(logits / curriculum.temperature, wanted)
            for logits, wanted in zip(heads, targets.hsplit([len(EXPRESSIONS)]), strict=True)
        )
        loop.learn(curriculum.temperature**2 * (FERPLUS_WEIGHT * plus + plain))

    coarse_size = recipe.size or net.architecture.coarse_size
    steady, falling = (accelerated(partial(learn, size)) for size in (coarse_size, net.size))
    examples, check_every = None, math.ceil(epochs / MOST_CHECKS)
    for step in loop.steps(epochs * per_epoch, recipe.epochs * per_epoch):
        epoch, position = divmod(step, per_epoch)
        if examples is None or position == 0:
            examples = curriculum.epoch(epoch)
        torch.manual_seed(hash((recipe.seed, step)))
        batch = examples.pick(slice(position * recipe.batch, (position + 1) * recipe.batch))
        (steady if epoch < recipe.steady_epochs else falling)(*batch)
        if position == per_epoch - 1 and (epochs - 1 - epoch) % check_every == 0:
            answers = np.hsplit(ask(net, checks).cpu().numpy(), [len(EXPRESSIONS)])
            summary = "FER2013 {fer2013}%, FER+ {ferplus_majority}%"
            log(f"epoch {epoch + 1}: {summary.format(**accuracies(choosing, *answers))}")
