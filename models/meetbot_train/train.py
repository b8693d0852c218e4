"""Seeded, resumable training of the expression model."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from meetbot_train.augment import enlarge, jitter, standardise
from meetbot_train.fer import Split
from meetbot_train.resnet import ExpressionNet
from meetbot_train.shampoo import Shampoo

COARSE_SIZE = 64
FINE_SIZE = 96
BATCH = 96
VOTERS = 10
WARM_UP_STEPS = 30
SAVE_EVERY_STEPS = 100
CONVOLUTION_RATE = 0.006
OTHER_RATE = 1e-3


@dataclass(frozen=True)
class Recipe:
    """Cheap epochs at 64 px and a steady rate, then epochs at 96 px while the rate falls to 0."""

    coarse_epochs: int
    fine_epochs: int
    seed: int


def _loss(logits: tuple[Tensor, Tensor], votes: Tensor, labels: Tensor) -> Tensor:
    # Squared shares favour the majority and give less weight to images that split the voters.
    ferplus = functional.cross_entropy(logits[0], votes.square() / VOTERS**2)
    return 1.3 * ferplus + functional.cross_entropy(logits[1], labels, label_smoothing=0.05)


@torch.no_grad()
def _accuracy(net: ExpressionNet, split: Split, size: int) -> dict[str, float]:
    net.eval()
    batches = torch.split(torch.from_numpy(split.images)[:, None], BATCH)
    logits = [net(standardise(enlarge(batch / 255, size))) for batch in batches]
    net.train()
    return split.accuracy(*(torch.cat(head).numpy() for head in zip(*logits, strict=True)))


def train(
    training: Split, choosing: Split, recipe: Recipe, checkpoint: Path, log: Callable[[str], None]
) -> None:
    """Train, carrying on from `checkpoint` if it exists, and leave the result there."""
    torch.manual_seed(recipe.seed)
    net = ExpressionNet().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    # Edges and textures carry over from ImageNet; not training them saves a quarter of the time.
    for early in (net.conv1, net.bn1, net.layer1):
        early.requires_grad_(False)
    trained = [weight for weight in net.parameters() if weight.requires_grad]
    shampoo = Shampoo([weight for weight in trained if weight.ndim == 4], CONVOLUTION_RATE)
    adam = torch.optim.AdamW([w for w in trained if w.ndim < 4], OTHER_RATE, weight_decay=0)
    parts = {"net": net, "shampoo": shampoo, "adam": adam}

    first_step = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        first_step = saved["step"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])
    else:
        net.load_imagenet()

    images = torch.from_numpy(training.images)[:, None]
    votes, labels = torch.from_numpy(training.votes), torch.from_numpy(training.labels)
    mirrored = torch.rand(len(images), generator=torch.Generator().manual_seed(recipe.seed)) < 0.5
    per_epoch = max(1, len(images) // BATCH)
    fine_steps = recipe.fine_epochs * per_epoch
    steps = recipe.coarse_epochs * per_epoch + fine_steps
    started = time.monotonic()

    for step in range(first_step, steps):
        epoch, position = divmod(step, per_epoch)
        torch.manual_seed(hash((recipe.seed, epoch)))
        batch = torch.randperm(len(images))[position * BATCH :][:BATCH]
        torch.manual_seed(hash((recipe.seed, epoch, position)))
        size = COARSE_SIZE if epoch < recipe.coarse_epochs else FINE_SIZE
        pace = min(1, (step + 1) / WARM_UP_STEPS, (steps - step) / fine_steps)
        shampoo.param_groups[0]["lr"] = pace * CONVOLUTION_RATE
        adam.param_groups[0]["lr"] = pace * OTHER_RATE

        # Alternating the mirror shows each face both ways in any two epochs.
        faces = jitter(images[batch] / 255, size, mirrored[batch] ^ bool(epoch % 2))
        loss = _loss(net(standardise(faces)), votes[batch], labels[batch])
        torch.autograd.backward(loss)
        shampoo.update(step)
        adam.step()
        net.zero_grad()

        done = step + 1
        if done % SAVE_EVERY_STEPS == 0 or done % per_epoch == 0:
            unfinished = checkpoint.with_suffix(".part")
            torch.save({"step": done} | {n: p.state_dict() for n, p in parts.items()}, unfinished)
            unfinished.replace(checkpoint)
            log(f"step {done}/{steps}, loss {loss.item():.2f}, {time.monotonic() - started:.0f} s")
        if done % per_epoch == 0:
            log(f"epoch {epoch + 1} at {size} px: {_accuracy(net, choosing, size)}")
