"""The border that marks whoever is speaking: the one outline that differs from the others."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from meetbot.geometry import Box, Image

MOST_SPEAKERS = 2  # many voices at once are laughter or noise, and nobody among them is presenting
ALONG = np.linspace(0.2, 0.9, 5)
LEAST_CHROMA, LEAST_LEVEL = 25, 100
LEAST_RIDGE = 30  # levels between the line and what lies on either side of it
SAME_HUE = 14  # of OpenCV's 180; Zoom's older border shades from yellow to green
SAME_COLOUR, EVEN = 24, 36


@lru_cache(maxsize=2)
def _samples(tiles: tuple[Box, ...], frame: Box, reach: int) -> tuple[Image, Image]:
    """Rows and columns by place along the side, tile, side, and depth from outside to inside."""
    x, y, w, h = np.array(tiles).T[..., None]
    depth, along = np.arange(-2 * reach, 2 * reach + 1), ALONG[:, None, None]
    across, down = (x + along * w).astype(int), (y + (1 - along) * h).astype(int)
    rows = np.broadcast_arrays(y + depth, y + h - 1 - depth, down, down)
    columns = np.broadcast_arrays(across, across, x + depth, x + w - 1 - depth)
    return np.stack(rows, 2).clip(0, frame.h - 1), np.stack(columns, 2).clip(0, frame.w - 1)


def _distance(one: Image, other: Image) -> Image:
    blue, green, red = np.moveaxis(np.abs(one.astype(np.int16) - other), -1, 0)
    return np.asarray(np.maximum(np.maximum(blue, green), red))


def _median(five: Image) -> Image:
    # Many times as fast as sorting.
    a, b, c, d, e = five
    low = np.maximum(np.minimum(a, b), np.minimum(c, d))
    high = np.minimum(np.maximum(a, b), np.maximum(c, d))
    return np.asarray(np.maximum(np.minimum(low, high), np.minimum(np.maximum(low, high), e)))


def speakers(frame: Image, tiles: Sequence[Box]) -> set[Box]:
    if not tiles:
        return set()
    reach = max(6, frame.shape[1] // 200)
    rows, columns = _samples(tuple(tiles), Box.of(frame), reach)
    samples = frame[rows, columns]
    profiles = _median(samples)
    lines = np.ascontiguousarray(profiles[:, :, reach:-reach])
    outside, inside = profiles[:, :, : -2 * reach], profiles[:, :, 2 * reach :]
    hsv = cv2.cvtColor(lines.reshape(1, -1, 3), cv2.COLOR_BGR2HSV).reshape(lines.shape)
    hue, saturation, level = np.moveaxis(hsv.astype(np.int32), -1, 0)
    coloured = (saturation * level > 255 * LEAST_CHROMA) & (level > LEAST_LEVEL)
    # A drawn line is the same all along, as the rim of somebody's room is not.
    coloured &= (_distance(samples[..., reach:-reach, :], lines) < EVEN).sum(axis=0) >= len(
        ALONG
    ) - 1
    # At the frame's border there is nothing outside to differ from.
    at_border = _at_frame_border(tiles, Box.of(frame))[..., None]
    outwards = np.where(at_border, 255, _distance(lines, outside))
    ridges = np.minimum(outwards, _distance(lines, inside)) * coloured

    found = set()
    for number in np.flatnonzero((ridges.max(axis=2) > LEAST_RIDGE).sum(axis=1) >= 3):
        sides, depths = np.arange(4), ridges[number].argmax(axis=1)
        clearest = ridges[number, sides, depths].argsort()[-2]
        place = number, clearest, depths[clearest]
        alike = coloured[number] & (np.abs((hue[number] - hue[place] + 90) % 180 - 90) < SAME_HUE)
        is_ring = (
            alike.any(axis=1).all() and ((ridges[number] * alike).max(1) > LEAST_RIDGE).sum() >= 3
        )
        # A wallpaper shows between all the tiles, and a theme may outline them all.
        ringed = ((_distance(lines, lines[place]) < SAME_COLOUR).any(axis=2).sum(axis=1) >= 3).sum()
        if is_ring and ringed <= max(1, min(MOST_SPEAKERS, len(tiles) - 1)):
            found.add(tiles[int(number)])
    return found if len(found) <= MOST_SPEAKERS else set()


def _at_frame_border(tiles: Sequence[Box], frame: Box) -> Image:
    x, y, w, h = np.array(tiles).T
    return np.stack([y, frame.h - y - h, x, frame.w - x - w], axis=1) < 4
