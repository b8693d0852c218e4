"""Random changes to faces (N, 1, 48, 48) in 0-1.

NumPy draws every number, so that a seed gives the same faces on any device.
"""

import io
import math
from functools import cache

import numpy as np
import PIL.Image
import torch
from numpy.random import Generator
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn import functional

TILE_SIDES = (24, 28, 32, 32, 36, 40, 48)
COVERED_SHARE = 0.25
BLOCK = 8


def standardise(faces: Tensor) -> Tensor:
    """Zero mean and unit contrast per face, so that exposure does not matter."""
    centred = faces - faces.mean((2, 3), keepdim=True)
    return centred / (centred.square().mean((2, 3), keepdim=True).sqrt() + 0.02)


def enlarge(faces: Tensor, size: int) -> Tensor:
    if faces.shape[-1] == size:
        return faces
    return functional.interpolate(faces, (size, size), mode="bilinear")


def _each(faces: Tensor, values: ArrayLike) -> Tensor:
    """A value for each face, shaped to broadcast over it."""
    return torch.as_tensor(np.asarray(values, np.float32), device=faces.device).view(-1, 1, 1, 1)


def _at_times(rng: Generator, share: float, values: ArrayLike, otherwise: float) -> ArrayLike:
    return np.where(rng.random(np.shape(values)) < share, values, otherwise)


def mirror(faces: Tensor, rng: Generator) -> Tensor:
    return faces.lerp(faces.flip(3), _each(faces, rng.random(len(faces)) < 0.5))


def warp(faces: Tensor, rng: Generator) -> Tensor:
    """Turned heads, loose crops and uneven light, each face to a degree of its own."""
    strength = rng.uniform(0.3, 1, len(faces))

    def spread(limit: float) -> np.ndarray:
        return np.asarray(rng.uniform(-limit, limit, len(faces)) * strength)

    angle, scale, across = spread(math.radians(20)), np.exp(spread(0.25)), np.exp(spread(0.15))
    cos, sin = scale * np.cos(angle), scale * np.sin(angle)
    rows = [cos * across, -sin * across + spread(0.1), spread(0.18), sin, cos, spread(0.18)]
    affine = _each(faces, np.stack(rows, axis=1)).view(-1, 2, 3)
    grid = functional.affine_grid(affine, list(faces.shape), align_corners=False)
    warped = functional.grid_sample(faces, grid, "bicubic", "border", align_corners=False)
    ramp = torch.linspace(-1, 1, faces.shape[-1], device=faces.device)
    relit = warped.clamp(0, 1) ** _each(faces, np.exp(spread(0.5)))
    return (relit * (1 + _each(faces, spread(0.35)) * ramp)).clamp(0, 1)


def _rectangles(faces: Tensor, rng: Generator, shortest: int, longest: int) -> Tensor:
    """A mask with one rectangle for each face."""
    side = faces.shape[-1]
    places = torch.arange(side, device=faces.device)

    def span() -> Tensor:
        length = rng.integers(shortest, longest + 1, len(faces))
        start = rng.integers(0, side + 1 - length)
        return (places >= _each(faces, start)) & (places < _each(faces, start + length))

    return (span() & span().mT).float()


def cover(faces: Tensor, rng: Generator) -> Tensor:
    """Some faces lose a patch, as to a hand or a mask."""
    mask = _rectangles(faces, rng, 8, 22) * _each(faces, rng.random(len(faces)) < COVERED_SHARE)
    return faces.lerp(faces.mean((2, 3), keepdim=True), mask)


def mix(faces: Tensor, share: float, rng: Generator) -> tuple[Tensor, Tensor]:
    """Mixup or CutMix with the face before, and how much of each result (N, 1) is that face."""
    draw = rng.random(len(faces)) / max(share, 1e-9)
    blended = _each(faces, (draw < 0.6) * rng.uniform(0, 0.5, len(faces)))
    pasted = _each(faces, (draw >= 0.6) & (draw < 1)) * _rectangles(faces, rng, 16, 42)
    mask = blended + pasted
    return faces.lerp(faces.roll(1, 0), mask), mask.mean((2, 3))


@cache
def _jpeg_tables(device: torch.device) -> tuple[Tensor, Tensor]:
    """The DCT's matrix, and JPEG's quantisation steps at quality 50."""
    file = io.BytesIO()
    PIL.Image.new("L", (BLOCK, BLOCK)).save(file, "jpeg", quality=50)
    steps = torch.tensor(PIL.Image.open(file).quantization[0])  # type: ignore[attr-defined]
    places = torch.arange(BLOCK)
    waves = torch.cos(math.pi * places[:, None] * (places + 0.5) / BLOCK)
    return functional.normalize(waves).to(device), steps.view(BLOCK, BLOCK).to(device) / 255


def _compress(faces: Tensor, rng: Generator) -> Tensor:
    side = faces.shape[-1]
    left, top = rng.integers(BLOCK, size=2).tolist()  # a face starts anywhere in a block
    margins = left, -(side + left) % BLOCK, top, -(side + top) % BLOCK
    padded = functional.pad(faces, margins, "replicate")
    blocks = padded[:, 0].unfold(1, BLOCK, BLOCK).unfold(2, BLOCK, BLOCK)
    dct, steps = _jpeg_tables(faces.device)
    steps = steps * _each(faces, rng.uniform(0.2, 1.5, len(faces)))[..., None]
    spectrum = torch.einsum("ui,nyxij,vj->nyxuv", dct, blocks, dct)
    blocks = torch.einsum("ui,nyxuv,vj->nyixj", dct, (spectrum / steps).round() * steps, dct)
    return blocks.reshape(padded.shape)[..., top : top + side, left : left + side]


def _in_a_tile(faces: Tensor, side: int, rng: Generator) -> Tensor:
    small = functional.interpolate(faces, (side, side), mode="bicubic", antialias=True)
    blurred = functional.avg_pool2d(small, 3, 1, 1, count_include_pad=False)
    small = small.lerp(blurred, _each(faces, _at_times(rng, 0.3, rng.random(len(faces)), 0)))
    light = _at_times(rng, 0.2, rng.uniform(0.3, 0.8, len(faces)), 1)
    return enlarge(_compress(small * _each(faces, light), rng), faces.shape[-1]).clamp(0, 1)


def degrade(faces: Tensor, share: float, rng: Generator) -> Tensor:
    """A share of the faces is shrunk, blurred, dimmed and compressed, as by a small tile."""
    chosen = rng.permutation(len(faces))[: round(share * len(faces))]
    faces = faces.clone()
    for side, group in zip(TILE_SIDES, np.array_split(chosen, len(TILE_SIDES)), strict=True):
        if len(group):
            places = torch.as_tensor(group, device=faces.device)
            faces[places] = _in_a_tile(faces[places], side, rng)
    return faces
