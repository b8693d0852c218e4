"""A tile's overall appearance: its room, light and clothes, too coarse to identify a face."""

from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from meetbot.geometry import Box, Image

PREVIEW = (96, 54)
SKETCH = (16, 9)
ROWS_ABOVE_LABEL = 8
PLAIN_TOLERANCE = 2
STIR_LEVELS = 10
DIMMEST_SCALE = 40.0  # below this, coding noise would pass for a difference


SAME_PICTURE, SAME_BACKDROP = 0.04, 0.012


class Difference(NamedTuple):
    """Between two looks, as shares of the brightness."""

    overall: float
    backdrop: float
    """In the third of the picture that changed least."""

    @property
    def is_slight(self) -> bool:
        return self.overall < SAME_PICTURE or self.backdrop < SAME_BACKDROP


def plain_share(pixels: Image) -> float:
    """The share of BGR pixels that have their typical colour."""
    typical = np.sort(pixels, axis=0)[len(pixels) // 2].astype(np.int16)
    return float((np.abs(pixels - typical).max(axis=1) <= PLAIN_TOLERANCE).mean())


class Look:
    def __init__(self, picture: Image) -> None:
        self._scale = np.divide(PREVIEW * 2, picture.shape[1::-1] * 2)
        self._preview = cv2.resize(picture, PREVIEW)
        sketch = cv2.resize(self._preview, SKETCH, interpolation=cv2.INTER_AREA)
        cells = sketch[:ROWS_ABOVE_LABEL].astype(np.float32)
        self._cells = cells.reshape(-1, 3)
        bars = (np.ptp(cells, axis=0).max(axis=1) <= PLAIN_TOLERANCE) & (cells[0].max(axis=1) < 80)
        self._filled = np.tile(~bars, ROWS_ABOVE_LABEL)
        self.brightness = float(self._cells[self._filled].mean()) if not bars.all() else 0.0

    @cached_property
    def is_blank(self) -> bool:
        """One colour apart from a name or an avatar, as when the camera is off."""
        view = self._preview  # the rim avoids the corners, where icons and the label sit
        parts = view[4, 10:-10], view[44, 10:-10], view[12:42, 5], view[12:42, -6]
        return plain_share(np.concatenate(parts)) > 0.93

    def difference(self, other: "Look") -> Difference:
        """Ignores bars and any overall change of light."""
        filled = self._filled | other._filled
        if not filled.any():
            return Difference(0.0, 0.0)
        mine, theirs = self._cells[filled] + 2, other._cells[filled] + 2
        ratios = np.sort(mine / theirs, axis=None)
        gaps = np.sort(np.abs(mine - theirs * ratios[len(ratios) // 2]).sum(axis=1))
        gaps /= 3 * max(self.brightness, DIMMEST_SCALE)
        return Difference(float(gaps.mean()), float(gaps[len(gaps) // 3]))

    def stirred(self, before: "Look", within: Box | None = None) -> float:
        """The share of the picture, or of a box in it, that has visibly changed."""
        change = cv2.absdiff(self._preview, before._preview)[:, :, 1]
        if within:
            change = Box(*np.ceil(np.multiply(within, self._scale)).astype(int).tolist()).crop(
                change
            )
        return np.count_nonzero(change > STIR_LEVELS) / max(1, change.size)
