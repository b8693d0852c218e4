"""How much a rectangle looks like a tile, from edges and faces together."""

from collections.abc import Sequence

import numpy as np

from meetbot.geometry import Box, Floats
from meetbot.tiles.edges import Edges, Positions

BREAK_EVEN_OUTLINE = 0.7
FACE_BONUS = 0.38
OFF_CENTRE_PENALTY = 0.4
CROWD_PENALTY = 0.3
CONTENT_BONUS = 0.2
NARROW_PENALTY = 0.15  # a portrait feed usually stands between bars, in a wider tile
ASPECTS = (0.4, 2.4)
FACE_TO_TILE_HEIGHT = (0.09, 1.1)
LINES_PER_SIDE = 12


class Evidence:
    """All coordinates are in the working pixels of `edges`."""

    def __init__(self, edges: Edges, faces: Sequence[Box]) -> None:
        self.edges, self.faces = edges, faces
        self._x, self._y, self._size = np.array([(*f.centre, f.h) for f in faces]).reshape(-1, 3).T

    def _face_gain(
        self, left: Positions, top: Positions, right: Positions, bottom: Positions
    ) -> Floats:
        """Best for one face, in the middle."""
        x0, y0, x1, y1 = (np.expand_dims(side, -1) for side in (left, top, right, bottom))
        inset = 0.3 * self._size
        across = ((x0 < self._x - inset) & (self._x + inset < x1)).astype(np.float32)
        down = (y0 < self._y - inset) & (self._y + inset < y1)
        down = (down & (self._size > FACE_TO_TILE_HEIGHT[0] * (y1 - y0))).astype(np.float32)
        off_centre = np.abs(self._x - (x0 + x1) / 2) / np.maximum(1, x1 - x0)
        costs = (CROWD_PENALTY + OFF_CENTRE_PENALTY * off_centre) * across
        occupied = np.vecdot(across, down) > 0
        return np.asarray(
            (FACE_BONUS + CROWD_PENALTY) * occupied - np.vecdot(costs.astype(np.float32), down)
        )

    def gain(self, left: Positions, top: Positions, right: Positions, bottom: Positions) -> Floats:
        """Above zero for rectangles that are more likely tiles than not."""
        dx, dy = np.subtract(right, left) * 0.3, np.subtract(bottom, top) * 0.3
        # A camera-off tile has a name or picture in its middle; the ground has nothing.
        content = self.edges.detail(left + dx, top + dy, right - dx, bottom - dy) > 0.01
        gain: Floats = (
            self.edges.outline(left, top, right, bottom)
            - BREAK_EVEN_OUTLINE
            + self._face_gain(left, top, right, bottom)
            + CONTENT_BONUS * content
            - NARROW_PENALTY * (dx < 0.7 * dy)
        )
        return gain

    def score(self, tiles: Sequence[Box]) -> float:
        """Gain weighted by outline length, so that a whole grid beats any part or merger of it."""
        if not tiles:
            return 0.0
        x, y, w, h = np.array(tiles).T
        return float(self.gain(x, y, x + w, y + h) @ (w + h))

    def rectangles_around(self, face: Box, most: int) -> list[Box]:
        """The likeliest tiles for one face, best first."""
        x, y = face.centre
        reach, span, inset = round(face.h / FACE_TO_TILE_HEIGHT[0]), 1.2 * face.h, face.h // 5

        def lines(across: bool, start: int, direction: int) -> Positions:
            family, middle = (self.edges.horizontal, x) if across else (self.edges.vertical, y)
            start = min(max(start, 0), family.count - 1)
            outwards = range(start, start + direction * reach, direction)
            return family.strongest(outwards, middle - span, middle + span, LINES_PER_SIDE)

        left, right, top, bottom = np.ix_(
            np.asarray(lines(False, face.x + inset, -1)),
            np.asarray(lines(False, face.right - inset, 1)),
            np.asarray(lines(True, face.y + inset, -1)),
            np.asarray(lines(True, face.bottom - inset, 1)),
        )
        width, height = right - left, np.maximum(1, bottom - top)
        plausible = (
            (width > ASPECTS[0] * height)
            & (width < ASPECTS[1] * height)
            & (face.h > FACE_TO_TILE_HEIGHT[0] * height)
            & (face.h < FACE_TO_TILE_HEIGHT[1] * height)
        )
        gains = np.where(plausible, self.gain(left, top, right, bottom), 0)
        found: list[Box] = []
        for flat in np.argsort(-gains, axis=None)[: 40 * most]:
            i, j, k, m = np.unravel_index(flat, gains.shape)
            if gains[i, j, k, m] < FACE_BONUS or len(found) == most:
                break
            box = Box.between(
                *(int(v) for v in (left.flat[i], top.flat[k], right.flat[j], bottom.flat[m]))
            )
            if all(box.overlap(other) < 0.9 for other in found):
                found.append(box)
        return found
