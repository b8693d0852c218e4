"""One-sided Shampoo for convolution weights, which needs far fewer epochs than AdamW."""

from collections.abc import Iterable

import torch
from torch import Tensor

TINY = 1e-30
MOMENTUM = 0.9
GRAM_DECAY = 0.9
# Whitening changes slowly, and refreshing it at every step would cost as much as the batch.
GRAM_EVERY = 4
WHITEN_EVERY = 16


def _wide(weight: Tensor) -> Tensor:
    """View a channels-last convolution weight as a matrix with its short side first."""
    matrix = weight.permute(0, 2, 3, 1).flatten(1)
    return matrix if matrix.shape[0] <= matrix.shape[1] else matrix.T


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
            state, gradient, matrix = self.state[weight], _wide(weight.grad), _wide(weight)
            if not state:
                state["momentum"] = torch.zeros_like(gradient)
                state["gram"] = gradient.new_zeros(len(gradient), len(gradient))
                state["norm"] = matrix.norm()
            state["momentum"].lerp_(gradient, 1 - MOMENTUM)
            young = step < GRAM_EVERY
            if young or step % GRAM_EVERY == 0:
                state["gram"].addmm_(gradient, gradient.T, beta=GRAM_DECAY)
            if young or step % WHITEN_EVERY == 0:
                # Apple's GPUs have no eigh, and a layer with no gradient yet has no mean.
                values, vectors = torch.linalg.eigh(state["gram"].cpu())
                values = (values / values.mean().clamp_min(TINY)).clamp_min(0) + 0.01
                state["whiten"] = ((vectors * values.rsqrt()) @ vectors.T).to(weight.device)
            direction = state["whiten"] @ state["momentum"].lerp(gradient, 1 - MOMENTUM)
            matrix.sub_(
                direction,
                alpha=float(group["lr"] * state["norm"] / direction.norm().clamp_min(TINY)),
            )
            # Batch norm ignores a weight's scale; holding it keeps the step size meaningful.
            matrix.mul_(state["norm"] / matrix.norm())
