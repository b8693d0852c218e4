"""Muon for convolution weights, which needs far fewer epochs than AdamW."""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor

from meetbot_train.hardware import best_device, mixed_precision

TINY = 1e-30
MOMENTUM = 0.9
# Jordan's quintic, which takes every singular value to about 1 in five rounds.
NEWTON_SCHULZ, ROUNDS = (3.4445, -4.775, 2.0315), 5


def _matrix(weight: Tensor) -> Tensor:
    """A view of a channels-last convolution weight, with a row for each output."""
    return weight.permute(0, 2, 3, 1).flatten(1)


def _unit(matrices: Tensor) -> Tensor:
    norms: Tensor = torch.linalg.matrix_norm(matrices, keepdim=True)
    return matrices / norms.clamp_min(TINY)


def _orthogonalised(matrices: Tensor) -> Tensor:
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonalised(matrices.mT).mT
    linear, cubic, quintic = NEWTON_SCHULZ
    matrices = _unit(matrices)
    with mixed_precision():
        for _ in range(ROUNDS):
            gram = matrices @ matrices.mT
            polynomial = torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic)
            matrices = torch.baddbmm(matrices, polynomial, matrices, beta=linear)
    return matrices.float()


class Muon(torch.optim.Optimizer):
    """`lr` is the step over the weight's norm. Weights of one shape move as one batch."""

    def __init__(self, weights: Iterable[Tensor]) -> None:
        by_shape = defaultdict(list)
        for weight in weights:
            by_shape[weight.shape].append(weight)
        groups = [{"params": group} for group in by_shape.values()]
        super().__init__(groups, {"lr": torch.zeros((), device=best_device())})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            weights = group["params"]
            if weights[0].grad is None:
                continue
            matrices = torch.stack([_matrix(weight) for weight in weights])
            gradients = torch.stack([_matrix(weight.grad) for weight in weights])
            state = self.state[weights[0]]
            if not state:
                state["momentum"] = torch.zeros_like(gradients)
            ahead = gradients.lerp_(state["momentum"].lerp_(gradients, 1 - MOMENTUM), MOMENTUM)
            moved = _unit(matrices) - group["lr"] * _unit(_orthogonalised(ahead))
            # Batch norm ignores a weight's scale; holding it keeps the step size meaningful.
            moved = _unit(moved) * torch.linalg.matrix_norm(matrices, keepdim=True)
            for weight, matrix in zip(weights, moved, strict=True):
                _matrix(weight).copy_(matrix)
