"""A proposed grid, and how credible it is that its tiles are people in the meeting."""

from functools import cached_property

import numpy as np

from meetbot.geometry import Box, Image
from meetbot.tiles.crowd import LEAST_CROWD
from meetbot.tiles.evidence import FACE_TO_TILE_HEIGHT, Evidence
from meetbot.tiles.surface import LIGHTEST_GROUND, Cells

# What each sign adds to a grid's credence. It is believed above zero.
LABELS = 2.0
ON_DARK_GROUND, ON_A_PAGE = 1.0, -2.0
CAMERA_SHAPE, PORTRAIT_SHAPE = 0.7, -1.3
AT_THE_EDGE, LONE_THUMBNAIL = 1.1, 0.3
PACKED, SPREAD_OUT = 2.0, -1.2
MOVING, STILL = 1.5, -1.5
HELD = 1.5
PRINTED = -1.0

STRIP_WIDTH, STRIP_HEIGHT = 0.36, 0.34  # the most of the frame that a strip takes
LARGE_TILE = 0.2  # of the frame
LEAST_LANDSCAPE = 1.07  # Meet crops tiles to about 1.1; portraits on slides are square or tall


def _collide(one: Box, other: Box) -> bool:
    return one.clipped(other).area > 0.1 * min(one.area, other.area)


class Grid:
    def __init__(
        self, tiles: list[Box], evidence: Evidence, motion: Image | None = None, held: bool = False
    ) -> None:
        """`motion` marks what has lately moved, if that is known.

        `held` is for the layout of a moment ago, once its people have been seen to move.
        """
        self.tiles, self.tile, self.hull, self.held = tiles, tiles[0], Box.around(tiles), held
        self._evidence, self._motion, self._cells = evidence, motion, Cells.of(tiles)
        self.score = evidence.score(tiles)

    def without(self, taken: list[Box]) -> "Grid | None":
        free = [tile for tile in self.tiles if not any(_collide(tile, other) for other in taken)]
        if len(free) == len(self.tiles):
            return self
        return Grid(free, self._evidence, self._motion, self.held) if free else None

    def collides(self, other: "Grid") -> bool:
        near = [tile for tile in self.tiles if tile.clipped(other.hull).area]
        return any(_collide(tile, another) for tile in near for another in other.tiles)

    def floats_over(self, other: "Grid") -> bool:
        """As against being another reading of the same tiles, or a part of their pictures."""
        if self.held and self.is_strip and not other.is_strip:
            return not any(self.tile.overlap(tile) > 0.7 for tile in other.tiles)
        if other.held and not other.is_large:
            return False
        if not self.is_strip or (self.standing if other.is_large else self.outline) < 0.7:
            return False
        if not LEAST_LANDSCAPE < self.tile.w / self.tile.h < 2.1:
            return False
        if other.is_strip or any(self.tile.overlap(tile) > 0.7 for tile in other.tiles):
            return False
        rows = {y for tile in self.tiles for y in (tile.y, tile.bottom)}
        inner = np.array([y for y in rows if 4 < y < self._evidence.frame.h - 4])
        others = np.array([y for tile in other.tiles for y in (tile.y, tile.bottom)])
        borrowed = np.abs(inner[:, None] - others).min(axis=1) <= 8
        if borrowed.sum() > len(borrowed) / 2:
            return False
        sticks_out = self.hull.clipped(other.hull).area < 0.9 * self.hull.area
        is_marked = self.labelled >= 0.5 or (self.is_wide and self.edges_touched > 0)
        if other.is_large:
            return is_marked or sticks_out or len(self.faces) > 1
        return sticks_out or (is_marked and self.edges_touched > 0 and bool(self.faces))

    @cached_property
    def faces(self) -> list[Box]:
        """The largest in each tile that may be video, so leaving out round avatars."""
        blank, _ = self._evidence.placeholders(self._cells)
        fitting = [f for f in self._evidence.faces if f.h > FACE_TO_TILE_HEIGHT[0] * self.tile.h]
        inside = (
            [face for face in fitting if tile.holds(face.centre)]
            for tile, is_blank in zip(self.tiles, blank, strict=True)
            if not is_blank
        )
        return [max(faces, key=lambda face: face.h) for faces in inside if faces]

    @cached_property
    def labelled(self) -> float:
        return float(self._evidence.surface.labelled(self._cells).mean())

    @cached_property
    def outline(self) -> float:
        return float(self._evidence.edges.outline(*self._cells).mean())

    @property
    def fit(self) -> float:
        """How well its borders are placed. Unlike the score, it does not favour larger tiles."""
        return self.score / sum(tile.w + tile.h for tile in self.tiles) + 0.03 * self.is_wide

    @cached_property
    def standing(self) -> float:
        return float(self._evidence.standing(self._cells).mean())

    @property
    def is_wide(self) -> bool:
        return abs(self.tile.w / self.tile.h - 16 / 9) < 0.07

    @property
    def is_large(self) -> bool:
        """One tile that takes much of the frame, as a speaker's does."""
        return len(self.tiles) == 1 and self.tile.area > LARGE_TILE * self._evidence.frame.area

    @property
    def shows_one_person(self) -> bool:
        if len(self.faces) != 1 or self.tile.w < self.tile.h:
            return False
        size = self.faces[0].h
        inside = [face for face in self._evidence.faces if self.tile.holds(face.centre)]
        return size > 0.15 * self.tile.h and sum(face.h > 0.7 * size for face in inside) == 1

    @cached_property
    def is_corner_video(self) -> bool:
        """One thumbnail that fills the frame's top right corner with something like a room."""
        tile, frame = self.tile, self._evidence.frame
        in_place = len(self.tiles) == 1 and tile.y == 0 and tile.right == frame.w and self.is_strip
        return in_place and self.is_wide and self._evidence.plainness(tile) < 0.4

    @property
    def is_strip(self) -> bool:
        """Thin, and towards one side of the frame. One thumbnail is a strip too."""
        frame, (x, y) = self._evidence.frame, self.hull.centre
        upright = self.hull.w < STRIP_WIDTH * frame.w and abs(x / frame.w - 0.5) > 0.1
        level = self.hull.h < STRIP_HEIGHT * frame.h and abs(y / frame.h - 0.5) > 0.1
        return upright or (level and self.hull.h < 1.5 * self.tile.h)

    @property
    def edges_touched(self) -> int:
        frame, hull = self._evidence.frame, self.hull
        margins = hull.x, hull.y, frame.w - hull.right, frame.h - hull.bottom
        return sum(margin < 0.024 * frame.w for margin in margins)

    @cached_property
    def surroundings(self) -> Image:
        """The pixels just outside the tiles."""
        picture = self._evidence.edges.picture
        ring = np.zeros(picture.shape[:2], bool)
        for margin, value in ((7, True), (2, False)):
            for tile in self.tiles:
                tile.widened(margin).crop(ring)[:] = value
        return np.asarray(picture.reshape(-1, 3)[np.flatnonzero(ring)[::3]])

    @cached_property
    def _gap(self) -> float | None:
        """Between neighbours, as a share of a tile's height."""
        x, y = np.array(self.tiles).T[:2]
        gaps = np.maximum(abs(x - x[:, None]) - self.tile.w, abs(y - y[:, None]) - self.tile.h)
        np.fill_diagonal(gaps, gaps.max())
        return float(np.median(gaps.min(axis=0))) / self.tile.h if len(x) > 1 else None

    @cached_property
    def credence(self) -> float:
        if not (self.held or self.is_corner_video or (self.score > 0 and self._shows_people())):
            return -np.inf
        return LABELS * self.labelled + self._setting() + self._shape() + self._history()

    @property
    def is_printed(self) -> bool:
        """Whether these are plainly portraits or cards on a page."""
        return len(self.tiles) > 1 and -np.inf < self.credence < PRINTED

    def _shows_people(self) -> bool:
        if self.is_large and self.faces:
            return self._is_a_close_up()
        if self.faces:
            return True
        placeholders = np.logical_or(*self._evidence.placeholders(self._cells))
        if placeholders.mean() < 0.6:  # empty chairs, perhaps
            return len(self.tiles) > 1 and self.labelled > 0.8 and self.outline > 0.85
        if len(self.tiles) == 1:
            return self.labelled > 0 and self.outline > 0.8 and not self.is_large
        return self.labelled >= 0.5 or (
            self.is_wide and (self.outline > 0.8 or len(self.tiles) > 2)
        )

    def _is_a_close_up(self) -> bool:
        """As against a slide with a portrait, or with a thumbnail over it."""
        (face,), tile = self.faces, self.tile
        plain = self._evidence.plainness(tile.part(0.2, 0, 0.8, 1))
        is_a_room = sum(tile.holds(other.centre) for other in self._evidence.faces) >= LEAST_CROWD
        return (is_a_room or abs(face.centre[0] - tile.centre[0]) < 0.36 * tile.w) and (
            plain < (0.65 if face.h > 0.25 * tile.h else 0.4)
        )

    def _setting(self) -> float:
        if not len(self.surroundings):
            return ON_DARK_GROUND
        light = float(np.mean(self.surroundings.max(axis=1) > LIGHTEST_GROUND))
        ground = float(np.interp(light, (0.3, 0.7), (ON_DARK_GROUND, ON_A_PAGE)))
        if not (self.is_strip or self.is_large):
            return ground
        alone = LONE_THUMBNAIL if len(self.tiles) == 1 and self.is_wide else 0
        return ground + AT_THE_EDGE * min(self.edges_touched, 2) + alone

    def _shape(self) -> float:
        is_four_to_three = abs(self.tile.w / self.tile.h - 4 / 3) < 0.03
        shape = CAMERA_SHAPE if self.is_wide else CAMERA_SHAPE / 2 if is_four_to_three else 0.0
        if self.tile.w < LEAST_LANDSCAPE * self.tile.h:
            return PORTRAIT_SHAPE
        if self._gap is not None and self._gap * self.tile.h < 4:
            return shape + PACKED
        return shape + (SPREAD_OUT if self._gap is not None and self._gap > 0.2 else 0)

    @cached_property
    def moving(self) -> float | None:
        """The share of its faces that move, if that is known."""
        if self._motion is None or not self.faces:
            return None
        return float(np.mean([face.crop(self._motion).any() for face in self.faces]))

    def _history(self) -> float:
        if self.held:
            return HELD + MOVING
        return STILL if self.moving == 0 else MOVING * (self.moving or 0)
