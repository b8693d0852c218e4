"""The coloured border that marks whoever is speaking."""

from collections.abc import Iterator

import cv2
import numpy as np

from meetbot.geometry import Box, Image

# Bounds in OpenCV's HSV: Zoom's green and yellow-green, then Meet's blue.
BORDER_COLOURS = [((25, 80, 130), (75, 255, 255)), ((100, 60, 170), (120, 255, 255))]


def _sides(frame: Image, tile: Box, reach: int) -> Iterator[Image]:
    """For each side, rows of samples from just outside the tile to well inside it."""
    for view, (x, y, w, h) in (
        (frame, tile),
        (frame.swapaxes(0, 1), (tile.y, tile.x, tile.h, tile.w)),
    ):
        along = slice(x + w // 7, x + w - w // 7, max(1, w // 16))
        yield view[max(0, y - reach) : y + 2 * reach, along]
        yield view[max(0, y + h - 2 * reach) : y + h + reach, along][::-1]


def has_speaker_border(frame: Image, tile: Box) -> bool:
    walls = dict.fromkeys(BORDER_COLOURS, 0)  # for each colour that every side so far has had
    for samples in _sides(frame, tile, max(6, frame.shape[1] // 200)):
        hsv = cv2.cvtColor(np.ascontiguousarray(samples), cv2.COLOR_BGR2HSV)
        for colour in list(walls):
            totals = cv2.inRange(hsv, *colour).sum(axis=1).tolist()
            enough = 0.7 * 255 * samples.shape[1]
            walls[colour] += totals[-1] > enough  # a wall of that colour carries on into the tile
            if max(totals) <= enough or walls[colour] > 1:
                del walls[colour]
        if not walls:
            return False
    return True
