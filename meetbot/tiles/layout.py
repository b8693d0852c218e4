"""Keeps a video's scene up to date, searching again only when there is reason to."""

import itertools
import math
from collections import deque
from concurrent.futures import Executor

import numpy as np

from meetbot.faces.reader import FaceReader
from meetbot.geometry import Box, Floats, Image
from meetbot.tiles.evidence import Evidence
from meetbot.tiles.finder import propose
from meetbot.tiles.grid import LARGE_TILE, Grid
from meetbot.tiles.motion import Motion
from meetbot.tiles.scene import Scene, interpret
from meetbot.tiles.surface import Cells
from meetbot.tiles.sweep import sweep_faces

# The share of each part that must change before the layout is doubted.
STIRRED_VIDEO, STIRRED_LARGE, STIRRED_BLANK = 0.6, 0.35, 0.015
STIRRED_SHARE, STIRRED_GROUND = 0.3, 0.002
WEAKER_OUTLINE, FALLEN = 0.2, 0.4
BETTER_SCORE = 1.03
SAME_TILE = 0.92
# Seconds between searches, which bound what a restless screen or a shared video can cost.
LEAST_SEARCH_GAP, LEAST_SHARE_GAP = 2.0, 8.0
# Searches also come unprompted, at growing intervals, in case the first frames misled.
FIRST_REVIEW, REVIEW_GROWTH, LAST_REVIEW = 3.0, 5, 60.0
MOST_REMEMBERED = 4


def even_grid(frame: Box, rows: int, columns: int) -> list[Box]:
    w, h = frame.w / columns, frame.h / rows
    return [
        Box.between(c * w, r * h, (c + 1) * w, (r + 1) * h)
        for r in range(rows)
        for c in range(columns)
    ]


def find_scene(frame: Image, reader: FaceReader, pool: Executor) -> Scene:
    """In one picture on its own."""
    evidence = Evidence.of(frame).with_faces(sweep_faces(frame, reader, pool))
    scene = interpret(evidence, [Grid(tiles, evidence) for tiles in propose(evidence)])
    return scene.scaled(evidence.edges.scale, Box.of(frame))


def _by_size(tiles: list[Box]) -> list[list[Box]]:
    ordered = sorted(tiles, key=lambda tile: tile[2:])
    return [list(alike) for _, alike in itertools.groupby(ordered, key=lambda tile: tile[2:])]


class Layout:
    def __init__(self, reader: FaceReader, pool: Executor) -> None:
        self._reader, self._pool = reader, pool
        self._start(Box(0, 0, 0, 0))

    def _start(self, frame: Box) -> None:
        self._frame, self._motion = frame, Motion()
        self._scene = Scene([])
        self._working = Scene([])  # in the pixels of `Evidence`
        self._standing: Floats = np.zeros(0)
        self._limits: Floats = np.zeros(0)
        self._is_confirmed = False
        self._remembered: deque[Box] = deque(maxlen=MOST_REMEMBERED)
        self._restless: set[int] = set()
        self._searched, self._review, self._wait = -math.inf, FIRST_REVIEW, math.inf

    def scene(self, frame: Image, t: float) -> Scene:
        if Box.of(frame) != self._frame:
            self._start(Box.of(frame))
        self._motion.watch(frame)
        tiles, waited = self._scene.tiles, t - self._searched
        stirred = self._motion.changed(tiles) > self._limits
        replaced = stirred & (self._limits == STIRRED_LARGE)  # it may have no borders to lose
        self._wait = min(self._wait, self._patience(bool(replaced.any())))
        due = waited >= min(self._review, self._wait)
        # One person who keeps moving says nothing new; many at once may be a new layout.
        numbers = set(np.flatnonzero(stirred).tolist())
        if due or numbers - self._restless or 2 * len(numbers) > len(tiles):
            self._restless |= numbers
            evidence = Evidence.of(frame)
            standing = evidence.standing(Cells.of(self._working.tiles))
            weaker = standing < self._standing - WEAKER_OUTLINE
            if due or weaker.any():
                self._search(frame, evidence, t, weaker)
            self._limits = self._stir_limits(evidence)
        return self._scene

    def _patience(self, large_tile_changed: bool) -> float:
        """How long after the last search this frame's changes call for another."""
        (tiles, share), motion = self._scene, self._motion
        known = [*tiles, share] if tiles and share else tiles
        if large_tile_changed or motion.changed_outside(known) > STIRRED_GROUND:
            self._is_confirmed &= not large_tile_changed
            return 0.0 if motion.is_sudden else LEAST_SEARCH_GAP
        if share and motion.changed([share]) > STIRRED_SHARE:
            return LEAST_SHARE_GAP
        return math.inf

    def _stir_limits(self, evidence: Evidence) -> Floats:
        tiles = self._working.tiles
        blank, _ = evidence.placeholders(Cells.of(tiles))
        large = [tile.area > 2 * LARGE_TILE * evidence.frame.area for tile in tiles]
        return np.where(blank, STIRRED_BLANK, np.where(large, STIRRED_LARGE, STIRRED_VIDEO))

    def _search(self, frame: Image, evidence: Evidence, t: float, weaker: Image) -> None:
        evidence = evidence.with_faces(sweep_faces(frame, self._reader, self._pool))
        old, moving = self._working, self._motion.moving(evidence.frame)
        grids = [Grid(tiles, evidence, moving) for tiles in propose(evidence, self._remembered)]
        stands = bool(old.tiles) and weaker.mean() <= FALLEN
        # A layout whose borders stand outlasts a moment in which no face is to be seen.
        for tiles in _by_size(old.tiles) if stands else ():
            grids.append(held := Grid(tiles, evidence, moving, held=self._is_confirmed))
            held.score *= 1 if weaker.any() else BETTER_SCORE
        found = interpret(evidence, grids, was_shared=stands and old.share is not None)
        is_same = set(found.tiles) == set(old.tiles)
        if is_same and found.tiles and not found.share and self._is_confirmed:
            found = found._replace(share=old.share)  # a blank slide
        self._adopt(found, evidence)
        is_moving = any(Grid(tiles, evidence, moving).moving for tiles in _by_size(found.tiles))
        self._is_confirmed = is_moving or (is_same and self._is_confirmed)
        self._restless.clear()
        self._searched, self._wait = t, math.inf

    def _adopt(self, found: Scene, evidence: Evidence) -> None:
        scene = found.scaled(evidence.edges.scale, self._frame)
        # A tile found again a few pixels off keeps its box, and with it all that is tracked.
        tiles = [
            next((old for old in self._scene.tiles if old.overlap(new) > SAME_TILE), new)
            for new in scene.tiles
        ]
        is_new = tiles != self._scene.tiles
        self._review = FIRST_REVIEW if is_new else min(LAST_REVIEW, REVIEW_GROWTH * self._review)
        if is_new and tiles and found.tiles[0] not in self._remembered:
            self._remembered.append(found.tiles[0])
        self._working, self._scene = found, scene._replace(tiles=tiles)
        self._standing = evidence.standing(Cells.of(found.tiles))
