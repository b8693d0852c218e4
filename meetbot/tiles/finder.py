"""Proposes grids: faces, names and avatars suggest rectangles, which grow at one pitch."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from meetbot.geometry import Box, Floats
from meetbot.tiles.evidence import Evidence
from meetbot.tiles.lattice import grow
from meetbot.tiles.surface import Cells

SEEDS_PER_FACE = 3
MOST_MARKS_TRIED = 12
LEAST_TILE_SIDE = 32
CLEAR_EDGE = 0.6
WIDE = 16 / 9


def _centred(middle: Box, width: float, height: float) -> Box:
    x, y = middle.centre
    return Box(round(x - width / 2), round(y - height / 2), round(width), round(height))


def _around(middle: Box, evidence: Evidence, most: int) -> Iterator[Box]:
    rectangles = evidence.rectangles_around(middle, most)
    yield from rectangles
    # The bars beside a narrow feed or a square photo may be the colour of the ground.
    for feed in rectangles:
        for aspect in (WIDE, 4 / 3):
            tile = _centred(feed, aspect * feed.h, feed.h)
            if tile.w > 1.04 * feed.w and np.any(evidence.placeholders(Cells.of([tile]))):
                yield tile


def _usual_steps(offsets: Floats) -> list[tuple[float, int]]:
    """The commonest distances from a mark to the next, each with a mark that has it."""
    nearest = np.nan_to_num(offsets, nan=np.inf).min(axis=1, initial=np.inf)
    kinds = {n: round(15 * np.log(step)) for n, step in enumerate(nearest) if np.isfinite(step)}
    usual = []
    for kind, _ in Counter(kinds.values()).most_common(3):
        alike = [n for n in kinds if kinds[n] == kind]
        usual.append((float(np.median(nearest[alike])), alike[0]))
    return usual


def _by_spacing(evidence: Evidence) -> Iterator[Box]:
    """Tiles with no outline at all, from how far apart their names stand."""
    marks = evidence.surface.marks
    across, down = map(_usual_steps, evidence.surface.offsets)
    tiles = [_centred(marks[n], w, w / WIDE) for w, n in across]
    tiles += [_centred(marks[n], h * WIDE, h) for h, n in down]
    tiles += [_centred(marks[n], w, h) for w, n in across for h, _ in down if 1 < w / h < 1.7]
    return (tile for tile in tiles if evidence.score([tile]) > 0)


def _in_the_corner(evidence: Evidence) -> list[Box]:
    """Where Zoom's recordings put the speaker during a share, whether or not a face shows."""
    right = evidence.frame.w
    widths = np.arange(right // 13, right // 4 + 2)
    heights = np.rint(widths / WIDE)
    west = evidence.edges.vertical.support(right - widths, 0, heights)
    south = evidence.edges.horizontal.support(heights, right - widths, right)
    best = np.flatnonzero(west + south == (west + south).max(initial=0))
    if not len(best) or min(west[best[0]], south[best[0]]) < CLEAR_EDGE:
        return []
    width = int(widths[best[len(best) // 2]])
    return [Box(right - width, 0, width, round(width / WIDE))]


def propose(evidence: Evidence, known: Sequence[Box] = ()) -> list[list[Box]]:
    """Grids that may be in the frame. `known` are tiles of earlier layouts, to try again."""
    grids: list[list[Box]] = []
    grown: list[Box] = []

    def try_out(seeds: Iterator[Box]) -> None:
        for seed in seeds:
            # A second start in the same grid makes up for a first that was a pixel out.
            repeats = sum(seed.overlap(tile) > 0.93 for tile in grown)
            fits = seed.clipped(evidence.frame).area > 0.85 * seed.area
            if min(seed.w, seed.h) >= LEAST_TILE_SIDE and fits and repeats < 3:
                grids.append(grow(seed, evidence))
                grown.extend(grids[-1])

    def covers(middle: Box) -> int:
        return sum(tile.holds(middle.centre) and tile.h < 8 * middle.h for tile in grown)

    try_out(tile for tile in known if evidence.score([tile]) > 0)
    for face in evidence.faces:
        if covers(face) <= 3 * SEEDS_PER_FACE:
            try_out(_around(face, evidence, SEEDS_PER_FACE))
    for mark in evidence.surface.marks[:MOST_MARKS_TRIED]:
        middle = mark if mark.w < 1.3 * mark.h else _centred(mark, mark.w, 2 * mark.h)
        if covers(middle) <= 2 * SEEDS_PER_FACE:
            try_out(_around(middle, evidence, 1))
    try_out(_by_spacing(evidence))
    grids += [[tile] for tile in _in_the_corner(evidence) if tile.h >= LEAST_TILE_SIDE]
    if evidence.faces:
        grids.append([evidence.frame])
    return [list(grid) for grid in dict.fromkeys(map(tuple, grids))]
