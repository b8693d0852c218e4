"""Keeps a video's tile layout up to date, searching again only when there is reason to."""

import math
from concurrent.futures import Executor

import cv2
import numpy as np

from meetbot.faces.reader import FaceReader
from meetbot.geometry import Box, Floats, Image
from meetbot.tiles.edges import Edges
from meetbot.tiles.finder import arrange, gather, in_frame

THUMBNAIL = (160, 90)
STIRRED_TILE = 0.6
STIRRED_GROUND = 0.004
WEAKER_OUTLINE = 0.2
BETTER_SCORE = 1.03
SAME_TILE = 0.92
LEAST_SEARCH_GAP = 2.0
# Searches also come unprompted, at growing intervals, in case the first frames misled.
FIRST_REVIEW, REVIEW_GROWTH, LAST_REVIEW = 3.0, 5, 60.0


def even_grid(frame: Box, rows: int, columns: int) -> list[Box]:
    w, h = frame.w / columns, frame.h / rows
    return [
        Box.between(c * w, r * h, (c + 1) * w, (r + 1) * h)
        for r in range(rows)
        for c in range(columns)
    ]


def _outlines(edges: Edges, tiles: list[Box]) -> Floats:
    x, y, w, h = np.array(tiles).reshape(-1, 4).T
    return edges.outline(x, y, x + w, y + h)


class Layout:
    def __init__(self, reader: FaceReader, pool: Executor) -> None:
        self._reader, self._pool = reader, pool
        self._frame = Box(0, 0, 0, 0)
        self._tiles: list[Box] = []
        self._working: list[Box] = []  # the tiles in the pixels of `Edges`
        self._restless: set[Box] = set()
        self._outlines: Floats = np.zeros(0)
        self._thumbnail: Image = np.zeros(THUMBNAIL[::-1], np.uint8)
        self._searched, self._review = -math.inf, FIRST_REVIEW

    def tiles(self, frame: Image, t: float) -> list[Box]:
        thumbnail = cv2.resize(frame, THUMBNAIL)[:, :, 1]
        if Box.of(frame) != self._frame:
            self._frame, self._working, self._tiles = Box.of(frame), [], []
            self._searched, self._outlines = -math.inf, np.zeros(0)
        waited = t - self._searched
        tiles_stirred, ground_stirred = self._stirred(thumbnail)
        due = waited >= self._review or (ground_stirred and waited >= LEAST_SEARCH_GAP)
        # One person who keeps moving says nothing new; many at once may be a new layout.
        if due or tiles_stirred - self._restless or 2 * len(tiles_stirred) > len(self._tiles):
            self._restless |= tiles_stirred
            edges = Edges(frame)
            weaker = _outlines(edges, self._working) < self._outlines - WEAKER_OUTLINE
            if due or weaker.any():
                self._search(frame, edges, t, weaker)
                ground_stirred = False
        if not ground_stirred:
            self._thumbnail = thumbnail
        return self._tiles

    def _stirred(self, thumbnail: Image) -> tuple[set[Box], bool]:
        """The tiles in which much has changed, and whether anything has outside them all."""
        changed = cv2.absdiff(thumbnail, self._thumbnail) > 6
        ground = changed.copy()
        scaled = np.reshape(self._tiles, (-1, 4)) * np.divide(THUMBNAIL * 2, self._frame[2:] * 2)
        inside = set()
        for tile, (x, y, w, h) in zip(self._tiles, scaled.astype(int).tolist(), strict=True):
            part = Box(x, y, w + 1, h + 1).crop(changed)
            if np.count_nonzero(part) > STIRRED_TILE * part.size:
                inside.add(tile)
            Box(x - 1, y - 1, w + 3, h + 3).crop(ground)[:] = False
        return inside, bool(ground.mean() > STIRRED_GROUND)

    def _search(self, frame: Image, edges: Edges, t: float, weaker: Image) -> None:
        self._restless.clear()
        evidence = gather(frame, edges, self._reader, self._pool)
        found = arrange(evidence)
        # A layout whose edges still stand outlasts a moment in which no face is to be seen.
        fallen = not self._working or weaker.mean() > 0.4
        to_beat = evidence.score(self._working) * (1 if weaker.any() else BETTER_SCORE)
        if fallen or evidence.score(found) > to_beat:
            # A tile found again a few pixels off keeps its box, and with it all that is tracked.
            tiles = [
                next((old for old in self._tiles if old.overlap(new) > SAME_TILE), new)
                for new in in_frame(found, edges, frame)
            ]
            self._review = self._review if tiles == self._tiles else FIRST_REVIEW / REVIEW_GROWTH
            self._working, self._tiles = found, tiles
        self._outlines = _outlines(edges, self._working)
        self._searched, self._review = t, min(LAST_REVIEW, REVIEW_GROWTH * self._review)
