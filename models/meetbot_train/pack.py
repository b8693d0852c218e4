"""Pretrained weights at under six bits each, for a machine that cannot download them."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

PACKED_SUFFIX = ".npz"
STEPS_PER_DEVIATION = 12  # an error of 2.4% of a weight, which the first epoch makes good
LEAST_ROUNDED = 20_000  # smaller tensors are the touchiest, and save little


def pack_weights(weights: dict[str, Tensor], target: Path) -> None:
    arrays = {}
    for name, weight in weights.items():
        if weight.ndim < 2 or len(weight) == 1 or weight.numel() < LEAST_ROUNDED:
            arrays[name] = weight.numpy()
            continue
        rows = tuple(range(1, weight.ndim))
        step = torch.maximum(
            weight.std(rows, keepdim=True) / STEPS_PER_DEVIATION,
            weight.abs().amax(rows, keepdim=True) / 127,
        ).clamp_min(1e-20)
        arrays[name] = (weight / step).round().to(torch.int8).numpy()
        arrays[f"{name}:step"] = step.numpy()
    np.savez_compressed(target, allow_pickle=False, **arrays)


def unpack_weights(path: Path) -> dict[str, Tensor]:
    with np.load(path) as arrays:
        return {
            name: torch.tensor(arrays[name] * arrays.get(f"{name}:step", 1))
            for name in arrays
            if not name.endswith(":step")
        }
