"""The coloured border that marks whoever is speaking."""

from collections.abc import Iterator

import cv2
import numpy as np

from meetbot.geometry import Box, Image

# Bounds in OpenCV's HSV: Zoom's green and yellow-green, then Meet's blue.
BORDER_COLOURS = np.array([[(25, 80, 130), (75, 255, 255)], [(100, 60, 170), (120, 255, 255)]])


def _sides(frame: Image, tile: Box, reach: int) -> Iterator[Image]:
    """For each side, rows of samples from just outside the tile to well inside it."""
    for view, (x, y, w, h) in (
        (frame, tile),
        (frame.swapaxes(0, 1), (tile.y, tile.x, tile.h, tile.w)),
    ):
        along = slice(x + w // 7, x + w - w // 7, max(1, w // 16))
        yield view[max(0, y - reach) : y + 2 * reach, along]
        yield view[max(0, y + h - 2 * reach) : y + h + reach, along][::-1]


def _is_framed_in(frame: Image, tile: Box, low: Image, high: Image) -> bool:
    walls = 0
    for samples in _sides(frame, tile, max(6, frame.shape[1] // 200)):
        hsv = cv2.cvtColor(np.ascontiguousarray(samples), cv2.COLOR_BGR2HSV)
        lines = cv2.inRange(hsv, low, high).sum(axis=1) > 0.7 * 255 * samples.shape[1]
        if not lines.any():
            return False
        walls += int(lines[-1])  # a wall of that colour carries on into the tile
    return walls <= 1


def has_speaker_border(frame: Image, tile: Box) -> bool:
    return any(_is_framed_in(frame, tile, low, high) for low, high in BORDER_COLOURS)
