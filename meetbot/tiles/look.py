"""A tile's overall appearance: its room, light and clothes, too coarse to identify a face."""

from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from meetbot.geometry import Box, Floats, Image

PREVIEW = (96, 54)
SKETCH = (16, 9)
ROWS_ABOVE_LABEL = 8
PLAIN_TOLERANCE, PLAIN_RIM = 2, 0.92
STIR_LEVELS = 10
DIMMEST_SCALE = 40.0  # below this, coding noise would pass for a difference
LIFT = 2  # keeps the ratio of two black cells finite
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
    typical = np.sort(pixels, axis=0, kind="stable")[len(pixels) // 2].tolist()
    low, high = ([level + way * PLAIN_TOLERANCE for level in typical] for way in (-1, 1))
    return cv2.countNonZero(cv2.inRange(pixels[None], tuple(low), tuple(high))) / len(pixels)


class Look:
    def __init__(self, picture: Image) -> None:
        self._size = picture.shape[1::-1]
        self._crops: dict[tuple[float, float], Look] = {}
        self._preview = cv2.resize(picture, PREVIEW)
        sketch = cv2.resize(self._preview, SKETCH, interpolation=cv2.INTER_AREA)
        columns = sketch[:ROWS_ABOVE_LABEL]
        spreads, tops = np.ptp(columns, axis=0).tolist(), columns[0].tolist()
        self._filled = {  # the columns that are not bars
            n for n in range(SKETCH[0]) if max(spreads[n]) > PLAIN_TOLERANCE or max(tops[n]) >= 80
        }
        self._cells = np.add(columns, LIFT, dtype=np.float32)
        filled = self._columns(self._filled)
        self.brightness = float(filled.sum()) / filled.size - LIFT if self._filled else 0.0

    def _columns(self, chosen: set[int]) -> Floats:
        return self._cells if len(chosen) == SKETCH[0] else self._cells[:, sorted(chosen)]

    @cached_property
    def is_blank(self) -> bool:
        """One colour apart from a name or an avatar, as when the camera is off."""
        view = self._preview  # the rim avoids the corners, where icons and the label sit
        rim = np.concatenate([view[4, 10:-10], view[12:38, 5], view[12:38, -6]])
        if plain_share(rim) <= PLAIN_RIM:
            return False
        # Shoulders cross both rows. A large avatar crosses one, and a small tile's label the other.
        return any(
            plain_share(np.concatenate([rim, view[y, 10:-10]])) > PLAIN_RIM for y in (39, 44)
        )

    def _cropped(self, across: float, down: float) -> "Look":
        """The look of the middle, given as shares of the width and height."""
        if (across, down) not in self._crops:
            x, y = (1 - across) / 2, (1 - down) / 2
            middle = Box.of(self._preview).part(x, y, 1 - x, 1 - y)
            self._crops[across, down] = Look(middle.crop(self._preview))
        return self._crops[across, down]

    def difference(self, other: "Look") -> Difference:
        """Ignores bars, any overall change of light, and cropping to a tile of another shape."""
        narrow, wide = sorted((self, other), key=lambda look: look._size[0] / look._size[1])
        ratio = round(narrow._size[0] * wide._size[1] / (narrow._size[1] * wide._size[0]), 2)
        if ratio > 0.96:
            return self._difference(other)
        return min(
            narrow._difference(wide._cropped(ratio, 1)), narrow._cropped(1, ratio)._difference(wide)
        )

    def _difference(self, other: "Look") -> Difference:
        filled = self._filled | other._filled
        if not filled:
            return Difference(0.0, 0.0)
        mine, theirs = self._columns(filled), other._columns(filled)
        ratios = np.sort(mine / theirs, axis=None)
        gaps = np.sort(np.abs(mine - theirs * ratios[len(ratios) // 2]).sum(axis=2), axis=None)
        scale = 3 * max(self.brightness, DIMMEST_SCALE)
        return Difference(float(gaps.sum()) / len(gaps) / scale, gaps.item(len(gaps) // 3) / scale)

    def light_against(self, other: "Look") -> float:
        """How many times as bright the backdrop is, whoever has come or gone in front of it."""
        filled = self._filled | other._filled or {0}
        return float(np.median(self._columns(filled) / other._columns(filled)))

    def is_identical(self, other: "Look") -> bool:
        return cv2.norm(self._preview, other._preview, cv2.NORM_INF) <= PLAIN_TOLERANCE

    def stirred(self, before: "Look", within: Box | None = None) -> float:
        """The share of the picture, or of a box in it, that has visibly changed."""
        change = cv2.absdiff(self._preview, before._preview)[:, :, 1]
        if within:
            scaled = np.ceil(np.multiply(within, np.divide(PREVIEW * 2, self._size * 2)))
            change = Box(*scaled.astype(int).tolist()).crop(change)
        return np.count_nonzero(change > STIR_LEVELS) / max(1, change.size)
