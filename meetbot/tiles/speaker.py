"""The coloured border that marks whoever is speaking."""

import cv2
import numpy as np

from meetbot.geometry import Box, Image

# Bounds in OpenCV's HSV: Zoom's green and yellow-green, then Meet's blue.
BORDER_COLOURS = (((25, 80, 130), (75, 255, 255)), ((100, 60, 170), (120, 255, 255)))
_ALONG = np.linspace(0.15, 0.85, 12)


def has_speaker_border(frame: Image, tile: Box) -> bool:
    reach = max(6, frame.shape[1] // 200)
    inwards = np.arange(-reach, 2 * reach)[:, None]
    xs, ys = (tile.x + _ALONG * tile.w).astype(int), (tile.y + _ALONG * tile.h).astype(int)
    sides = [
        (tile.y + inwards, xs),
        (tile.bottom - 1 - inwards, xs),
        (ys, tile.x + inwards),
        (ys, tile.right - 1 - inwards),
    ]
    height, width = frame.shape[:2]
    samples = np.concatenate([frame[y.clip(0, height - 1), x.clip(0, width - 1)] for y, x in sides])
    hsv = cv2.cvtColor(samples, cv2.COLOR_BGR2HSV)
    for low, high in BORDER_COLOURS:
        coloured = cv2.inRange(hsv, np.array(low), np.array(high)).reshape(4, len(inwards), -1)
        lines = coloured.mean(axis=2) > 0.7 * 255
        # A wall of that colour would carry on into the tile.
        if lines.any(axis=1).all() and lines[:, -1].sum() <= 1:
            return True
    return False
