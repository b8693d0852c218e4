"""How much a rectangle looks like a tile, from its edges, its face and what else it shows."""

from collections.abc import Sequence

import numpy as np

from meetbot.geometry import Box, Floats, Image
from meetbot.tiles.edges import Edges, Positions
from meetbot.tiles.look import plain_share
from meetbot.tiles.surface import Cells, Surface

BREAK_EVEN_OUTLINE = 0.7
BROKEN_OUTLINE, BROKEN_PENALTY = 0.55, 1.5  # so that a face alone does not extend a grid
FACE_BONUS = 0.38
OFF_CENTRE_PENALTY = 0.4
CROWD_PENALTY, MOST_CROWD_PENALTY = 0.3, 0.36  # a meeting room is still one tile
CONTENT_BONUS = 0.2
LABEL_BONUS = 0.1
NOBODY_PENALTY, BARE_PENALTY = 0.05, 0.25
PAPER_PENALTY = 0.8
IMPLIED_OUTLINE = 0.62  # a name on plain ground stands in for this much of a missing outline
# By aspect. A narrow shape is usually a feed between bars, or two tiles taken for one.
ODD_SHAPE_PENALTY = (0.9, 1.1, 2.1, 2.3), (0.25, 0.0, 0.0, 0.15)
ASPECTS = (0.4, 2.4)
FACE_TO_TILE_HEIGHT = (0.09, 1.1)
LINES_PER_SIDE = 12
MOST_RECTANGLES = 400
LEAST_SEED_GAIN = 0.3


class Evidence:
    """All coordinates are in the working pixels of `edges`."""

    def __init__(self, edges: Edges, surface: Surface, faces: Sequence[Box] = ()) -> None:
        self.edges, self.surface, self.faces = edges, surface, faces
        self.frame = Box.of(edges.picture)
        self._x, self._y, self._size = np.array([(*f.centre, f.h) for f in faces]).reshape(-1, 3).T

    @classmethod
    def of(cls, frame: Image) -> "Evidence":
        edges = Edges(frame)
        return cls(edges, Surface(edges.picture))

    def with_faces(self, faces: Sequence[Box]) -> "Evidence":
        """`faces` are in the frame's own pixels."""
        shrunk = [face.scaled(1 / self.edges.scale) for face in faces]
        return Evidence(self.edges, self.surface, shrunk)

    def _face_gain(self, cells: Cells) -> tuple[Floats, Floats]:
        """Best for one face, in the middle. Also the largest face's share of the height."""
        x0, y0, x1, y1 = (np.expand_dims(side, -1) for side in cells)
        inset = 0.3 * self._size
        across = (x0 < self._x - inset) & (self._x + inset < x1)
        down = (y0 < self._y - inset) & (self._y + inset < y1)
        heights = self._size / np.maximum(1, y1 - y0)
        inside = across & (down & (heights > FACE_TO_TILE_HEIGHT[0]))
        off_centre = np.abs(self._x - (x0 + x1) / 2) / np.maximum(1, x1 - x0)
        count = inside.sum(axis=-1)
        crowding = np.minimum(CROWD_PENALTY * (count - 1), MOST_CROWD_PENALTY)
        aside = (inside * off_centre).sum(axis=-1) / np.maximum(1, count)
        gain = np.where(count, FACE_BONUS - crowding - OFF_CENTRE_PENALTY * aside, 0)
        return gain, (inside * heights).max(axis=-1, initial=0)

    def placeholders(self, cells: Cells) -> tuple[Image, Image]:
        """Which show a name or avatar on plain dark ground, and which a picture between bars."""
        blank, plain_sides = self.surface.placeholders(cells)
        left, top, right, bottom = cells.part(0.38, 0, 0.62, 1)
        above, below = (self.edges.horizontal.support(y, left, right) for y in (top, bottom))
        x, half = np.add(left, right) / 2, np.subtract(bottom, top) / 2
        west, east = (self.edges.vertical.support(x + way * half, top, bottom) for way in (-1, 1))
        # Dark clothes hide a lower edge. With no face, it takes a square to excuse that.
        is_excused = (self._face_gain(cells)[1] > 0) | (west + east > 1.4)
        return blank, plain_sides & (above + below > np.where(is_excused, 0.8, 1.3))

    def standing(self, cells: Cells, placeholder: Image | None = None) -> Floats:
        """How much of each outline is there, or is implied by what the rectangle shows."""
        if placeholder is None:
            placeholder = np.logical_or(*self.placeholders(cells))
        outline = self.edges.outline(*cells)
        return np.asarray(outline + IMPLIED_OUTLINE * placeholder * (1 - outline))

    def gain(self, left: Positions, top: Positions, right: Positions, bottom: Positions) -> Floats:
        """Above zero for rectangles that are more likely tiles than not."""
        cells, surface = Cells(left, top, right, bottom), self.surface
        placeholder = np.logical_or(*self.placeholders(cells))
        standing = self.standing(cells, placeholder)
        face_gain, face_height = self._face_gain(cells)
        labelled = surface.labelled(cells)
        # Without a face or a name, only a clear outline makes a tile.
        shows_somebody = placeholder | (face_height > 0)
        bareness = np.where(shows_somebody | labelled, 0, surface.bareness(cells))
        aspect = np.subtract(right, left) / np.maximum(1, np.subtract(bottom, top))
        # Somebody may sit before a white wall, but then fills much of the picture.
        page = (surface.paper(cells) > 0.45) & (face_height < 0.2) & ~(placeholder | labelled)
        gain: Floats = (
            standing
            - BREAK_EVEN_OUTLINE
            + face_gain
            - BROKEN_PENALTY * np.maximum(0, BROKEN_OUTLINE - standing)
            + CONTENT_BONUS * shows_somebody
            + LABEL_BONUS * labelled
            - NOBODY_PENALTY * ~shows_somebody
            - PAPER_PENALTY * page
            - BARE_PENALTY * bareness
            - np.interp(aspect, *ODD_SHAPE_PENALTY)
        )
        return gain

    def plainness(self, box: Box) -> float:
        """The share of the box that is one colour, as much of a slide is and little of a room."""
        return plain_share(box.crop(self.edges.picture)[::6, ::6].reshape(-1, 3))

    def score(self, tiles: list[Box]) -> float:
        """Gain weighted by outline length, so that a whole grid beats any part or merger of it."""
        if not tiles:
            return 0.0
        return float(self.gain(*Cells.of(tiles)) @ [tile.w + tile.h for tile in tiles])

    def rectangles_around(self, middle: Box, most: int) -> list[Box]:
        """The likeliest tiles for one face, name or avatar, best first."""
        x, y = middle.centre
        reach = round(middle.h / FACE_TO_TILE_HEIGHT[0])
        span, inset = 1.2 * middle.h, middle.h // 5

        def lines(across: bool, start: int, direction: int) -> Positions:
            family, centre = (self.edges.horizontal, x) if across else (self.edges.vertical, y)
            start = min(max(start, 0), family.count - 1)
            outwards = range(start, start + direction * reach, direction)
            return family.strongest(outwards, centre - span, centre + span, LINES_PER_SIDE)

        sides = np.ix_(
            np.asarray(lines(False, middle.x + inset, -1)),
            np.asarray(lines(True, middle.y + inset, -1)),
            np.asarray(lines(False, middle.right - inset, 1)),
            np.asarray(lines(True, middle.bottom - inset, 1)),
        )
        width, height = sides[2] - sides[0], np.maximum(1, sides[3] - sides[1])
        plausible = (
            (width > ASPECTS[0] * height)
            & (width < ASPECTS[1] * height)
            & (middle.h > FACE_TO_TILE_HEIGHT[0] * height)
            & (middle.h < FACE_TO_TILE_HEIGHT[1] * height)
        )
        outlines = np.where(plausible, self.edges.outline(*sides), 0).ravel()
        likely = np.argsort(-outlines)[: min(MOST_RECTANGLES, np.count_nonzero(outlines))]
        corners = np.array([side.ravel()[likely] for side in np.broadcast_arrays(*sides)])
        gains = self.gain(*corners)
        found: list[Box] = []
        for number in np.argsort(-gains)[: 40 * most]:
            if gains[number] < LEAST_SEED_GAIN or len(found) == most:
                break
            box = Box.between(*corners[:, number].tolist())
            if all(box.overlap(other) < 0.9 for other in found):
                found.append(box)
        return found
