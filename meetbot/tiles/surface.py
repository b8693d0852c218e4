"""What covers each part of a frame: plain dark ground, paper, lettering or a picture."""

from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from meetbot.geometry import Box, Floats, Image
from meetbot.tiles.edges import Positions

DETAIL, SHADING, FLAT = 16, 9, 1  # levels between neighbouring pixels
LIGHTEST_GROUND = 125  # higher admits tinted tiles, and also grey cards
EVEN_REACH = 24
BLACK = 12
PLAIN = 0.06  # the share of a plain area that icons and coding noise may cover
LETTER_HEIGHTS = (4, 24)
LETTER_CONTRAST, LEAST_INK = 35, 0.2
MOST_MARKS = 120


class Cells(NamedTuple):
    """Rectangles, as arrays that broadcast together."""

    left: Positions
    top: Positions
    right: Positions
    bottom: Positions

    @classmethod
    def of(cls, boxes: list[Box]) -> "Cells":
        x, y, w, h = np.array(boxes).reshape(-1, 4).T
        return cls(x, y, x + w, y + h)

    def part(self, left: float, top: float, right: float, bottom: float) -> "Cells":
        """Between these shares of each rectangle's width and height."""
        x, y = self.left, self.top
        w, h = np.subtract(self.right, x), np.subtract(self.bottom, y)
        return Cells(x + left * w, y + top * h, x + right * w, y + bottom * h)


class Cover:
    """A mask, summed so that the share that it covers of any rectangle costs four look-ups."""

    def __init__(self, mask: Image) -> None:
        self.mask = mask.view(np.uint8)
        self._totals = cv2.integral(self.mask)

    def __call__(self, cells: Cells) -> Floats:
        height, width = self.mask.shape
        x0, x1 = (np.clip(x, 0, width).astype(np.intp) for x in (cells.left, cells.right))
        y0, y1 = (np.clip(y, 0, height).astype(np.intp) for y in (cells.top, cells.bottom))
        total = self._totals
        covered = total[y1, x1] - total[y0, x1] - total[y1, x0] + total[y0, x0]
        share: Floats = covered / np.maximum(1, (x1 - x0) * (y1 - y0))
        return share


def _kernel(width: int, height: int) -> Image:
    return np.ones((height, width), np.uint8)


def blobs(mask: Image) -> list[Box]:
    """The bounds of each connected part."""
    contours, hierarchy = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    return [Box(*cv2.boundingRect(c)) for n, c in enumerate(contours) if hierarchy[0, n, 3] < 0]


def _words(level: Image) -> Image:
    """Where there are short lines of thin, light strokes."""
    thin = cv2.morphologyEx(level, cv2.MORPH_TOPHAT, _kernel(5, 5))
    # The gaps between dark letters are thin and light too, but no lighter than the page.
    around = cv2.blur(level, (15, 15))
    lighter = cv2.subtract(level, around)
    strokes = ((cv2.min(thin, lighter) > LETTER_CONTRAST) & (around < 150)).view(np.uint8)
    words = np.zeros_like(strokes)
    for word in blobs(cv2.morphologyEx(strokes, cv2.MORPH_CLOSE, _kernel(7, 1))):
        is_a_line = LETTER_HEIGHTS[0] <= word.h <= LETTER_HEIGHTS[1] and word.w >= max(8, word.h)
        if is_a_line and cv2.countNonZero(word.crop(strokes)) > LEAST_INK * word.area:
            word.crop(words)[:] = 1
    return words


def _is_even(level: Image) -> Image:
    """Where the level is the same some way off, across and down. On a lit wall it drifts."""
    far = EVEN_REACH
    padded = cv2.copyMakeBorder(level, far, far, far, far, cv2.BORDER_REPLICATE)
    west, east, north, south = (
        cv2.absdiff(level, Box.of(level).moved(x, y).crop(padded))
        for x, y in ((0, far), (2 * far, far), (far, 0), (far, 2 * far))
    )
    return np.asarray(cv2.max(cv2.min(west, east), cv2.min(north, south)) <= FLAT)


def _phrases(words: list[Box]) -> list[Box]:
    """Joins the words of a name that is written large."""
    phrases = [word for word in words if not 16 < word.h < 90]
    lines: list[Box] = []
    for word in sorted(set(words) - set(phrases)):
        for n, line in enumerate(lines):
            is_level = abs(word.centre[1] - line.centre[1]) < min(word.h, line.h) / 3
            if is_level and 0 <= word.x - line.right < 0.7 * word.h:
                lines[n] = Box.around([line, word])
                break
        else:
            lines.append(word)
    return phrases + lines


class Surface:
    def __init__(self, picture: Image) -> None:
        blue, green, red = cv2.split(picture)
        self.level = cv2.max(cv2.max(blue, green), red)
        slope = cv2.morphologyEx(self.level, cv2.MORPH_GRADIENT, _kernel(3, 3))
        light = self.level > LIGHTEST_GROUND
        self.detail = Cover(slope > DETAIL)
        self.paper = Cover(light & (slope <= FLAT) & _is_even(self.level))
        self.filled = Cover(light | (slope > SHADING))
        self._black = Cover(self.level < BLACK)
        self._words = Cover(_words(cv2.min(cv2.min(blue, green), red)))

    def labelled(self, cells: Cells) -> Image:
        """Whether there is a name in the bottom left corner, where every client puts it."""
        left, top, right, bottom = cells
        across = np.clip(np.subtract(right, left) / 4, 25, 60)
        up = np.clip(np.subtract(bottom, top) / 5, 14, 40)
        return self._words(Cells(left, bottom - up, left + across, bottom)) * across * up > 30

    def bareness(self, cells: Cells) -> Floats:
        """1 where there is only ground, and half that for black, which may be a covered lens."""
        lower = cells.part(0.1, 0.35, 0.9, 0.92)
        return np.asarray((self.filled(lower) < 0.01) * (1 - self._black(lower) / 2))

    def _plain(self, cells: Cells, *parts: tuple[float, float, float, float]) -> Image:
        return np.asarray(np.max([self.filled(cells.part(*p)) for p in parts], axis=0) < PLAIN)

    def placeholders(self, cells: Cells) -> tuple[Image, Image]:
        """Which show a name or avatar on plain dark ground, and which only have plain sides."""
        centre = cells.part(0.35, 0.35, 0.65, 0.65)
        middle = (self.detail(centre) > 0.01) | (self.filled(centre) > 0.5)
        # A line that runs right across, such as a slide's edge, is not a name.
        ends = np.maximum(*(self.filled(cells.part(x, 0.3, x + 0.03, 0.7)) for x in (0.03, 0.94)))
        middle &= ends < np.minimum(PLAIN, self.filled(centre) / 3)
        blank = middle & self._plain(cells, (0.06, 0.05, 0.75, 0.13), (0.06, 0.25, 0.2, 0.38))
        blank &= self._plain(cells, (0.06, 0.64, 0.24, 0.74), (0.76, 0.64, 0.94, 0.9))
        # Only a large avatar reaches above the middle. A side panel's list does too, thinly.
        is_solid = self.filled(cells.part(0.42, 0.35, 0.58, 0.65)) > 0.35
        blank &= is_solid | (self.filled(cells.part(0.25, 0.05, 0.75, 0.27)) < PLAIN / 5)
        barred = middle & ~blank
        barred &= self._plain(cells, (0.03, 0.06, 0.11, 0.72), (0.89, 0.25, 0.97, 0.94))
        return blank, barred

    @cached_property
    def marks(self) -> list[Box]:
        """Things that stand alone on plain dark ground, as names and avatars do. Tallest first."""
        joined = cv2.morphologyEx(self.detail.mask, cv2.MORPH_CLOSE, _kernel(17, 3))
        found = _phrases([box for box in blobs(joined) if min(box.w, box.h) >= 7])
        near, far = ([box.widened(margin) for box in found] for margin in (3, 10))
        inner, outer = (np.array([box.area for box in boxes]) for boxes in (near, far))
        ring = self.filled(Cells.of(far)) * outer - self.filled(Cells.of(near)) * inner
        whole = Box.of(joined)
        marks = [
            box
            for box, alone in zip(found, ring < PLAIN * (outer - inner), strict=True)
            if alone and box.widened(10).clipped(whole) == box.widened(10)
        ]
        return sorted(marks, key=lambda box: -box.h)[:MOST_MARKS]

    @cached_property
    def offsets(self) -> tuple[Floats, Floats]:
        """From each mark to each other in its row, and in its column; NaN for the other pairs."""
        x, y = np.array([mark.centre for mark in self.marks]).reshape(-1, 2).T
        dx, dy = np.abs(x - x[:, None]), np.abs(y - y[:, None])
        in_row, in_column = (dy < 5) & (dx > 40), (dx < 4) & (dy > 30)
        return np.where(in_row, dx, np.nan), np.where(in_column, dy, np.nan)

    @cached_property
    def spacings(self) -> tuple[Floats, Floats]:
        across, down = self.offsets
        return across[np.isfinite(across)], down[np.isfinite(down)]
