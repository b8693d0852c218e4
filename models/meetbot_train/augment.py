"""What tiles and loose crops do to a face, applied to a training batch."""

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
    """Warp, shrink and relight faces (N, 1, 48, 48) in 0-1, giving (N, 1, size, size)."""
    count = len(faces)

    def spread(limit: float) -> Tensor:
        return (2 * torch.rand(count) - 1) * limit

    shrunk = count // 8
    small = int(torch.randint(24, 40, ()))
    tiny = functional.interpolate(faces[:shrunk], (small, small), mode="bilinear", antialias=True)
    faces = torch.cat([enlarge(tiny, faces.shape[-1]), faces[shrunk:]])

    angle, scale = spread(math.radians(10)), (spread(0.1) - 0.02).exp()
    cos, sin, flip = scale * angle.cos(), scale * angle.sin(), 1 - 2 * mirrored.float()
    affine = torch.stack([cos * flip, -sin * flip, spread(0.1), sin, cos, spread(0.1)], 1)
    grid = functional.affine_grid(affine.view(-1, 2, 3), [count, 1, size, size], False)
    warped = functional.grid_sample(faces, grid, padding_mode="border", align_corners=False)
    return warped ** spread(0.35).exp().view(-1, 1, 1, 1)
