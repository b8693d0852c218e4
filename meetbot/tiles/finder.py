"""Finds a gallery's tiles in one frame: faces suggest rectangles, which grow into grids."""

import math
from concurrent.futures import Executor

import numpy as np

from meetbot.faces.detect import Detection, distinct
from meetbot.faces.reader import FaceReader
from meetbot.geometry import Box, Image
from meetbot.tiles.edges import Edges
from meetbot.tiles.evidence import Evidence
from meetbot.tiles.lattice import grow

WINDOWS_ACROSS = (1, 2.2, 4.6)  # between them, they suit 1 to 49 tiles
LIKELY_FACE = 0.4
MOST_FACES = 150
SEEDS_PER_FACE = 3
LEAST_TILE_SIDE = 32


def _windows(frame: Box) -> list[Box]:
    def starts(length: int, side: int) -> list[int]:
        count = max(1, math.ceil((length - side) / (0.8 * side)) + 1)
        return [round(start) for start in np.linspace(0, max(0, length - side), count)]

    sides = [round(max(frame.w, frame.h) / across) for across in WINDOWS_ACROSS]
    return [
        Box(x, y, side, side).clipped(frame)
        for side in sides
        if side >= 192 or side == sides[0]
        for y in starts(frame.h, side)
        for x in starts(frame.w, side)
    ]


def sweep_faces(frame: Image, reader: FaceReader, pool: Executor) -> list[Box]:
    def search(window: Box) -> list[Detection]:
        inside = reader.detect(window.crop(frame))
        return [found.moved(window.x, window.y) for found in inside]

    found = [one for some in pool.map(search, _windows(Box.of(frame))) for one in some]
    likely = distinct([one for one in found if one.confidence >= LIKELY_FACE])[:MOST_FACES]
    faces = pool.map(lambda one: reader.confirm(frame, one, fits=1), likely)
    return [one.box for one, face in zip(likely, faces, strict=True) if face]


def _collide(one: Box, other: Box) -> bool:
    return one.clipped(other).area > 0.1 * min(one.area, other.area)


def _adjoin(one: Box, other: Box) -> bool:
    gap = min(one.h, other.h) // 3
    return Box(one.x - gap, one.y - gap, one.w + 2 * gap, one.h + 2 * gap).clipped(other).area > 0


def arrange(evidence: Evidence) -> list[Box]:
    """The best grid, then whatever tiles of other sizes adjoin it, in reading order."""
    grids: list[list[Box]] = []
    grown: list[Box] = []
    for face in evidence.faces:
        if sum(tile.holds(face.centre) for tile in grown) > 2 * SEEDS_PER_FACE:
            continue
        for seed in evidence.rectangles_around(face, SEEDS_PER_FACE):
            # A second start in the same grid makes up for a first that was a pixel out.
            if (
                min(seed.w, seed.h) >= LEAST_TILE_SIDE
                and sum(seed.overlap(t) > 0.93 for t in grown) < 3
            ):
                grids.append(grow(seed, evidence))
                grown += grids[-1]

    tiles: list[Box] = []
    while grids:
        reachable = [g for g in grids if not tiles or any(_adjoin(a, b) for a in g for b in tiles)]
        if not reachable:
            break
        best = max(reachable, key=evidence.score)
        tiles += best
        rest = (
            [t for t in grid if not any(_collide(t, taken) for taken in best)] for grid in grids
        )
        grids = [g for g in rest if any(t.holds(f.centre) for t in g for f in evidence.faces)]
    tops = sorted(tile.y for tile in tiles)
    return sorted(tiles, key=lambda t: (next(y for y in tops if y > t.y - t.h / 4), t.x))


def gather(frame: Image, edges: Edges, reader: FaceReader, pool: Executor) -> Evidence:
    return Evidence(
        edges, [face.scaled(1 / edges.scale) for face in sweep_faces(frame, reader, pool)]
    )


def find_tiles(frame: Image, reader: FaceReader, pool: Executor) -> list[Box]:
    edges = Edges(frame)
    return in_frame(arrange(gather(frame, edges, reader, pool)), edges, frame)


def in_frame(tiles: list[Box], edges: Edges, frame: Image) -> list[Box]:
    """From the working pixels of `edges` to the frame's."""
    return [tile.scaled(edges.scale).clipped(Box.of(frame)) for tile in tiles]
