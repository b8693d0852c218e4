"""One-sided Shampoo for convolution weights, which needs far fewer epochs than AdamW."""

from collections.abc import Iterable

import torch
from torch import Tensor

from meetbot_train.hardware import mixed_precision

TINY = 1e-30
MOMENTUM = 0.9
GRAM_DECAY = 0.9
DAMPING = 0.01
# Whitening changes slowly, and refreshing it at every step would cost as much as the batch.
GRAM_EVERY = 4
WHITEN_EVERY = 16


def _matrix(weight: Tensor) -> Tensor:
    """A view of a channels-last convolution weight, with a row for each output."""
    return weight.permute(0, 2, 3, 1).flatten(1)


def _whitening(gram: Tensor) -> Tensor:
    # A layer with no gradient yet has no mean, and Apple's GPUs have no eigh.
    scaled = (gram / gram.diagonal().mean().clamp_min(TINY)).cpu()
    # Damping comes first, as eigh can fail on the empty rows of channels that never fire.
    values, vectors = torch.linalg.eigh(scaled + DAMPING * torch.eye(len(gram)))
    whitening: Tensor = (vectors * values.clamp_min(DAMPING).rsqrt()) @ vectors.T
    return whitening.to(gram.device)


class Shampoo(torch.optim.Optimizer):
    """Whitens each momentum along its short side. `lr` is the step over the weight's norm."""

    def __init__(self, weights: Iterable[Tensor], lr: float) -> None:
        super().__init__(weights, {"lr": lr})

    @torch.no_grad()
    def update(self, step: int) -> None:
        (group,) = self.param_groups
        for weight in group["params"]:
            if weight.grad is None:
                continue
            state, gradient, matrix = self.state[weight], _matrix(weight.grad), _matrix(weight)
            short_side = min(matrix.shape)
            is_wide, young = len(matrix) == short_side, step < GRAM_EVERY
            if not state:
                state["momentum"] = torch.zeros_like(gradient)
                state["gram"] = gradient.new_zeros(short_side, short_side)
                state["norm"] = matrix.norm()
            if young or step % GRAM_EVERY == 0:
                with mixed_precision():
                    gram = gradient @ gradient.T if is_wide else gradient.T @ gradient
                state["gram"].mul_(GRAM_DECAY).add_(gram)
            if young or step % WHITEN_EVERY == 0:
                state["whiten"] = _whitening(state["gram"])
            ahead = gradient.lerp_(state["momentum"].lerp_(gradient, 1 - MOMENTUM), MOMENTUM)
            with mixed_precision():
                direction = state["whiten"] @ ahead if is_wide else ahead @ state["whiten"]
            length = gradient.copy_(direction).norm().clamp_min(TINY)
            matrix.sub_(gradient, alpha=float(group["lr"] * state["norm"] / length))
            # Batch norm ignores a weight's scale; holding it keeps the step size meaningful.
            matrix.mul_(state["norm"] / matrix.norm())
