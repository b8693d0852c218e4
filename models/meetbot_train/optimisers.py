"""Which optimiser moves which weight, and how fast. Each group's `peak` is its highest rate."""

from typing import Any

import torch
from timm.optim import param_groups_layer_decay  # type: ignore[attr-defined]
from torch import Tensor, nn
from torch.optim import Optimizer

from meetbot_train.hardware import best_device
from meetbot_train.muon import Muon

OTHER_RATE = 1e-3
WEIGHT_DECAY = 0.05
LAYER_DECAY = 0.85  # lower keeps more of what a transformer's early blocks knew


def _adamw(groups: list[dict[str, Any]]) -> Optimizer:
    # A rate that is a tensor can change between replays of a CUDA graph.
    device = best_device()
    groups = [group | {"lr": torch.zeros((), device=device)} for group in groups]
    return torch.optim.AdamW(groups, fused=True, capturable=device.type == "cuda")


def _plain_groups(weights: list[Tensor]) -> list[dict[str, Any]]:
    matrices = [weight for weight in weights if weight.ndim > 1]
    vectors = [weight for weight in weights if weight.ndim <= 1]
    return [
        {"params": matrices, "peak": OTHER_RATE, "weight_decay": WEIGHT_DECAY},
        {"params": vectors, "peak": OTHER_RATE, "weight_decay": 0},
    ]


def _suits_muon(weight: Tensor) -> bool:
    """It holds a weight's norm, which is wrong for a small output layer or a depthwise filter."""
    return weight.ndim == 4 and len(weight) >= 32 and weight.shape[1] > 1


def for_convolutions(net: nn.Module, rate: float) -> dict[str, Optimizer]:
    trained = [weight for weight in net.parameters() if weight.requires_grad]
    muon = Muon(filter(_suits_muon, trained))
    for group in muon.param_groups:
        group["peak"] = rate
    others: list[Tensor] = [weight for weight in trained if not _suits_muon(weight)]
    return {"muon": muon, "adamw": _adamw(_plain_groups(others))}


def for_transformer(net: nn.Module, backbone: nn.Module, rate: float) -> dict[str, Optimizer]:
    groups = param_groups_layer_decay(backbone, WEIGHT_DECAY, layer_decay=LAYER_DECAY)
    for group in groups:
        group["peak"] = rate * group["lr_scale"]
    inside = set(backbone.parameters())
    heads: list[Tensor] = [weight for weight in net.parameters() if weight not in inside]
    return {"adamw": _adamw(groups + _plain_groups(heads))}
