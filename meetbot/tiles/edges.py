"""Long, straight, sharp edges: what tile borders have in common, with or without gaps."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from meetbot.geometry import Floats, Image

WORKING_SIDE = 1280
LEAST_STEP = 3  # Zoom's empty tile and its ground differ by as little as 8 levels
LEAST_RUN = 11
FRAME_SUPPORT = 0.7  # a tile may end at the frame's border, but that is no evidence of one

Positions = NDArray[Any] | int | float


def _running_totals(mask: Image) -> Floats:
    # Along each row. Several times as fast as NumPy's cumsum.
    return np.diff(cv2.integral(mask, sdepth=cv2.CV_32F), axis=0)


class Lines:
    """Edges that run along the rows of a picture. Line `n` lies just above row `n`."""

    def __init__(self, picture: Image) -> None:
        blue, green, red = cv2.split(cv2.absdiff(picture[1:], picture[:-1]))
        step = cv2.copyMakeBorder(
            cv2.max(cv2.max(blue, green), red), 3, 3, 0, 0, cv2.BORDER_CONSTANT
        )
        here = step[2:-2]
        # Scaling can split a border between two lines; shading spreads over many.
        peak = here > cv2.max(step[1:-3], step[3:-1]) // 2
        sharp = here // 2 >= cv2.min(step[:-4], step[4:])
        mask: Image = (peak & sharp & (here >= LEAST_STEP)).view(np.uint8)
        mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((1, LEAST_RUN), np.uint8))

        self.count, self.length = mask.shape
        self._exact = mask
        self._totals = _running_totals(cv2.dilate(mask, np.ones((3, 1), np.uint8)))
        border = FRAME_SUPPORT * np.arange(self.length + 1, dtype=np.float32)
        for line in (0, 1, -2, -1):
            self._totals[line] = border

    def support(self, line: Positions, start: Positions, end: Positions) -> Floats:
        """The share of each stretch that lies on an edge, give or take a pixel."""
        lines = np.rint(line).astype(np.intp)
        starts, ends = (np.clip(np.rint(at), 0, self.length).astype(np.intp) for at in (start, end))
        inside = np.clip(lines, 0, self.count - 1)
        covered = self._totals[inside, ends] - self._totals[inside, starts]
        share: Floats = covered / np.maximum(1, np.subtract(end, start))
        return np.where(np.abs(lines - inside) <= 2, share, 0)

    def strongest(self, lines: range, start: float, end: float, most: int) -> NDArray[np.intp]:
        """Up to `most` separate lines that cover much of a stretch, earlier ones preferred."""
        candidates = np.array([line for line in lines if 0 <= line < self.count], np.intp)
        stretch = slice(max(0, round(start)), max(1, round(end)))
        strength = self.support(candidates, stretch.start, min(stretch.stop, self.length))
        rank = strength + 0.2 * self._exact[candidates, stretch].mean(axis=1)
        rank += 0.3 * ((candidates == 0) | (candidates == self.count - 1))
        around = np.pad(rank, 1)
        peaks = np.flatnonzero((strength > 0.25) & (rank >= around[:-2]) & (rank > around[2:]))
        nearness = 1 - 0.6 * peaks / max(1, len(candidates))
        chosen: NDArray[np.intp] = candidates[peaks[np.argsort(-rank[peaks] * nearness)[:most]]]
        return chosen


class Edges:
    """A frame's edges, at a working size. `scale` is frame pixels per working pixel."""

    def __init__(self, frame: Image) -> None:
        self.scale = max(1.0, max(frame.shape[:2]) / WORKING_SIDE)
        self.height, self.width = (max(2, round(side / self.scale)) for side in frame.shape[:2])
        self.picture = cv2.resize(frame, (self.width, self.height), interpolation=cv2.INTER_AREA)
        self.horizontal = Lines(self.picture)
        self.vertical = Lines(cv2.transpose(self.picture))

    def outline(
        self, left: Positions, top: Positions, right: Positions, bottom: Positions
    ) -> Floats:
        """The share of each rectangle's outline that is on edges. Its weakest side counts twice."""
        west, east = (self.vertical.support(x, top, bottom) for x in (left, right))
        north, south = (self.horizontal.support(y, left, right) for y in (top, bottom))
        weakest = np.minimum(np.minimum(west, east), np.minimum(north, south))
        outline: Floats = ((west + east) + (north + south) + weakest) / 5
        return outline
