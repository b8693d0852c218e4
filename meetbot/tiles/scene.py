"""Understands a frame as a whole: people's tiles, shared content, and the rest."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from meetbot.geometry import Box, Image
from meetbot.tiles.evidence import Evidence
from meetbot.tiles.grid import Grid
from meetbot.tiles.surface import LIGHTEST_GROUND, Cells, blobs

LEAST_SHARE = 0.2  # of the frame; a side panel is smaller
SHARE_TO_TILES = 1.5
OFF_GROUND = 12
MOSAIC_SLACK = 6
SURE = 2.0  # the credence at which a strip is believed even where it covers printed portraits


class Scene(NamedTuple):
    tiles: list[Box]
    share: Box | None = None

    def scaled(self, factor: float, frame: Box) -> "Scene":
        tiles = [tile.scaled(factor).clipped(frame) for tile in self.tiles]
        return Scene(tiles, self.share and self.share.scaled(factor).clipped(frame))


def _best(grids: Sequence[Grid]) -> Grid:
    return max(grids, key=lambda grid: grid.score)


def _in_reading_order(tiles: list[Box]) -> list[Box]:
    tops, slack = sorted(tile.y for tile in tiles), min(tile.h for tile in tiles) / 4
    return sorted(tiles, key=lambda tile: (next(y for y in tops if y > tile.y - slack), tile.x))


def _adjoin(one: Box, other: Box) -> bool:
    return one.widened(min(one.h, other.h) // 3).clipped(other).area > 0


def _with_neighbours(main: Grid, grids: Sequence[Grid]) -> list[Box]:
    """A gallery and the tiles of other sizes that adjoin it, as in Teams."""
    tiles, grids = list(main.tiles), [grid for grid in grids if grid.credence > 0]
    while True:
        grids = [rest for grid in grids if (rest := grid.without(tiles)) and rest.faces]
        reachable = [g for g in grids if any(_adjoin(a, b) for a in g.tiles for b in tiles)]
        if not reachable:
            return tiles
        tiles += _best(reachable).tiles


def _is_mosaic(strip: Grid, main: Grid) -> bool:
    """Whether the two fit together as one gallery of uneven tiles."""
    one, other = strip.hull, main.hull
    touch = one.widened(MOSAIC_SLACK).clipped(other).area > 0
    offsets = one.x - other.x, one.y - other.y, one.right - other.right, one.bottom - other.bottom
    flush = min(map(abs, offsets)) < MOSAIC_SLACK
    return len(main.tiles) > 1 and touch and flush and strip.tile.area > 0.3 * main.tile.area


def _rules_out(better: Grid, grid: Grid) -> bool:
    if better.credence > 0:
        return better.collides(grid) and not grid.floats_over(better)
    # Portraits that are plainly printed on a page do not become people by being cut differently.
    if not better.is_printed:
        return False
    is_next_row = abs(better.tile.w - grid.tile.w) < 3 and _adjoin(better.hull, grid.hull)
    return (is_next_row and not grid.labelled) or (grid.credence < SURE and better.collides(grid))


def _distinct(grids: Sequence[Grid]) -> list[Grid]:
    """The best reading of each thing in the frame, best first."""
    kept: list[Grid] = []
    for grid in sorted(grids, key=lambda grid: -grid.score):
        if not any(_rules_out(better, grid) for better in kept):
            alike = (
                g
                for g in grids
                if len(g.tiles) == len(grid.tiles) and g.tile.overlap(grid.tile) > 0.8
            )
            kept.append(max(alike, key=lambda one: (one.credence > 0, one.fit)))
    return kept


def _stands_apart(strip: Grid, main: Grid, frame: Box) -> bool:
    """Whether the strip is a thing of its own, which makes `main` content or a speaker."""
    x, y = strip.hull.centre
    if strip.held and not main.held:
        return True
    if strip.tile.overlap(main.tile._replace(x=strip.tile.x, y=strip.tile.y)) > 0.94:
        return strip.credence > main.credence + 1
    if len(strip.tiles) == 1 and not main.is_large and x > 0.7 * frame.w and y > 0.7 * frame.h:
        return False  # Meet and Teams show one's own picture there, over the gallery
    if main.faces and not (
        strip.faces or strip.labelled >= 0.5 or (strip.is_corner_video and not main.is_large)
    ):
        return False
    return not _is_mosaic(strip, main) and (not main.is_strip or strip.credence > main.credence)


def _ground(pixels: Image) -> Image:
    """The commonest dark colour among them, or black."""
    dark = pixels[pixels.max(axis=1) <= LIGHTEST_GROUND]
    if len(dark) <= 0.1 * len(pixels):
        return np.zeros(3, np.uint8)
    levels = dark.max(axis=1)
    return np.asarray(np.median(dark[levels == np.bincount(levels).argmax()], axis=0), np.uint8)


def _content(evidence: Evidence, within: Box, ground: Image) -> Box | None:
    """The bounds of what is drawn on the ground there, if that is large."""
    low, high = ((ground.astype(int) + way * OFF_GROUND).tolist() for way in (-1, 1))
    drawn = cv2.bitwise_not(
        cv2.inRange(within.crop(evidence.edges.picture), tuple(low), tuple(high))
    )
    parts = [part for part in blobs(drawn) if min(part.w, part.h) > 4]
    if not parts:
        return None
    least, largest = LEAST_SHARE * evidence.frame.area, max(parts, key=lambda part: part.area)
    # A slide that is the colour of the ground shows only as what is on it.
    content = (largest if largest.area > least else Box.around(parts)).moved(within.x, within.y)
    middle = Cells.of([content]).part(0.03, 0.03, 0.97, 0.97)
    is_used = evidence.surface.detail(middle) > 0.002 or evidence.surface.paper(middle) > 0.5
    return content if content.area > least and is_used else None


def _share_beside(tiles: Grid, evidence: Evidence) -> Box | None:
    frame, hull = evidence.frame, tiles.hull.widened(2).clipped(evidence.frame)
    sides = [
        frame._replace(w=hull.x),
        frame._replace(h=hull.y),
        Box.between(hull.right, 0, frame.w, frame.h),
        Box.between(0, hull.bottom, frame.w, frame.h),
    ]
    side = max(sides, key=lambda box: box.area)
    if side.area <= SHARE_TO_TILES * hull.area:
        return None
    content = _content(evidence, side, _ground(tiles.surroundings))
    return content if content and content.area > SHARE_TO_TILES * hull.area else None


def _is_the_speaker(grid: Grid, strip: Grid, share: Box, was_shared: bool) -> bool:
    """Unlike a shared video, the tile on stage is named as the rest are."""
    is_one_person = grid.is_large and grid.credence > 0 and grid.shows_one_person
    if not is_one_person or set(grid.faces) & set(strip.faces):
        return False
    if grid.labelled and not strip.hull.widened(45).holds((grid.tile.x, grid.tile.bottom)):
        return grid.tile.overlap(share) > 0.4
    # With names hidden, only the place of the strip says so: in speaker view it is on top.
    is_on_top = strip.hull.centre[1] < grid.tile.y
    return strip.labelled < 0.3 and is_on_top and not was_shared and grid.tile.overlap(share) > 0.7


def _only_content(evidence: Evidence, grids: Sequence[Grid]) -> Box | None:
    picture = evidence.edges.picture
    rim = np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])
    content = _content(evidence, evidence.frame, _ground(rim))
    if any(grid.is_printed for grid in grids):
        return content
    # With no strip to go by, dark things may as well be the client's own screens.
    is_paper = content and evidence.surface.paper(Cells.of([content])) > 0.25
    return content if content and is_paper and evidence.plainness(content) > 0.25 else None


def interpret(evidence: Evidence, grids: Sequence[Grid], was_shared: bool = False) -> Scene:
    credible = [grid for grid in _distinct(grids) if grid.credence > 0]
    if not credible:
        return Scene([], _only_content(evidence, grids))
    main, *others = credible
    strips = [g for g in others if g.is_strip and _stands_apart(g, main, evidence.frame)]
    strip = max(strips, key=lambda grid: grid.credence, default=main)
    share = _share_beside(strip, evidence) or (main.hull if strips else None)
    if not share:
        return Scene(_in_reading_order(_with_neighbours(main, grids)))
    # The best reading of a speaker's tile may take in the strip, and so lose the name.
    named = [g for g in grids if g.is_large and g.labelled and g.tile.overlap(share) > 0.7]
    is_a_gallery = main is not strip and len(main.tiles) > 1
    for grid in [] if is_a_gallery else sorted(named, key=lambda g: -g.fit) + credible[:2]:
        if _is_the_speaker(grid, strip, share, was_shared):
            return Scene(_in_reading_order(strip.tiles + grid.tiles))
    return Scene(_in_reading_order(strip.tiles), share)
