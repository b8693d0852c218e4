"""Turned heads, loose crops and uneven light, applied to a training batch."""

import math

import torch
from torch import Tensor
from torch.nn import functional


def standardise(faces: Tensor) -> Tensor:
    """Zero mean and unit contrast per face, so that exposure does not matter."""
    centred = faces - faces.mean((2, 3), keepdim=True)
    return centred / (centred.square().mean((2, 3), keepdim=True).sqrt() + 0.02)


def enlarge(faces: Tensor, size: int) -> Tensor:
    return functional.interpolate(faces, (size, size), mode="bilinear")


def jitter(faces: Tensor, size: int, mirrored: Tensor) -> Tensor:
    """Warp and relight faces (N, 1, 48, 48) in 0-1, giving (N, 1, size, size)."""
    count = len(faces)

    def spread(limit: float) -> Tensor:
        return (2 * torch.rand(count) - 1) * limit

    angle, scale = spread(math.radians(14)), (spread(0.15) - 0.02).exp()
    cos, sin = scale * angle.cos(), scale * angle.sin()
    across = (1 - 2 * mirrored.float()) * spread(0.1).exp()
    affine = torch.stack([cos * across, -sin * across, spread(0.1), sin, cos, spread(0.1)], 1)
    grid = functional.affine_grid(affine.view(-1, 2, 3), [count, 1, size, size], False)
    warped = functional.grid_sample(faces, grid, padding_mode="border", align_corners=False)
    slope = 1 + spread(0.25).view(-1, 1, 1, 1) * torch.linspace(-1, 1, size)
    return warped ** spread(0.35).exp().view(-1, 1, 1, 1) * slope
