"""Grows one tile into the regular grid that it belongs to."""

import numpy as np

from meetbot.geometry import Box, Floats
from meetbot.tiles.edges import Lines
from meetbot.tiles.evidence import Evidence

WIDEST_PITCH = {"across": 1.45, "down": 1.2}  # across, a 4:3 feed's bars may look like a gap
SHORT_ROW_PENALTY = 0.25  # for any row but the last
MARKS_WEIGHT = 0.3  # less than one clear neighbour's borders, which are more exact


def _pitch(
    lines: Lines, start: int, size: int, along: tuple[int, int], widest: float, spacings: Floats
) -> float:
    """The spacing at which copies of a tile's two borders meet the most edges.

    Where there are no edges, it is the one that divides the `spacings` between marks.
    """
    pitches = np.arange(size - 1, size * widest + 4, 0.25)[:, None]
    reach = lines.count // size + 1
    steps = np.array([step for step in range(-reach, reach + 1) if step])
    starts = start + pitches * steps
    # Each half on its own, as a centred row lies under only half of the tile above.
    ends = np.linspace(*along, 3)[:, None, None]
    near, far = (lines.support(at, ends[:-1], ends[1:]) for at in (starts, starts + size))
    fit = (np.maximum(0, (near + far) / 2 - 0.4) / np.sqrt(np.abs(steps))).sum(axis=(0, 2))
    # The middle of a plateau leaves the most room for rounding at the far end of the grid.
    fit = np.convolve(fit, [0.1, 0.2, 0.4, 0.2, 0.1], "same") - 1e-4 * pitches[:, 0]
    if len(spacings := spacings[spacings > 0.9 * size]):
        misses = spacings - pitches * np.rint(spacings / pitches)
        fit += MARKS_WEIGHT * np.exp(-((misses / 3) ** 2)).mean(axis=1)
    return float(pitches[fit.argmax(), 0])


def _best_run(full: list[float], last: list[float], seed: int) -> tuple[float, int, int]:
    """The total, first row and last row of the best run of rows through the seed's."""
    first = max(range(seed + 1), key=lambda row: (sum(full[row:seed]), row))
    end = max(range(seed, len(full)), key=lambda row: (sum(full[seed:row]) + last[row], -row))
    return sum(full[first:end]) + last[end], first, end


def _best_grid(gains: Floats, seed_row: int, seed_column: int) -> list[tuple[int, int]]:
    """The cells of the best grid. Columns go in half steps, as short rows are centred."""
    best_total, best_cells = 0.0, [(seed_row, seed_column)]
    for first in range(seed_column + 1):
        for last in range(first, gains.shape[1], 2):
            if last < seed_column:
                continue
            centred = [
                range(first + cut, last - cut + 1, 2) for cut in range((last - first) // 2 + 1)
            ]
            flush_left = [range(first, end + 1, 2) for end in range(first, last, 2)]
            shapes = centred + flush_left
            sums = np.stack([gains[:, s.start : s.stop : 2].sum(axis=1) for s in shapes], axis=1)
            inner = sums[:, : len(centred)].copy()
            inner[:, 1:] -= SHORT_ROW_PENALTY
            total, top, bottom = _best_run(inner.max(1).tolist(), sums.max(1).tolist(), seed_row)
            if total > best_total:
                best_total = total
                best_cells = [
                    (row, column)
                    for row in range(top, bottom + 1)
                    for column in shapes[(sums if row == bottom else inner)[row].argmax()]
                ]
    return best_cells


def _positions(start: int, size: int, step: float, limit: int) -> tuple[Floats, int]:
    """Every place at which a tile fits the frame, and which of them is `start`."""
    slack = 0.12 * size  # a screenshot or window may cut off the edge of a tile
    before, after = (max(0, int((room + slack) // step)) for room in (start, limit - start - size))
    return start + step * np.arange(-before, after + 1, dtype=np.float64), before


def grow(seed: Box, evidence: Evidence) -> list[Box]:
    edges, (in_rows, in_columns) = evidence.edges, evidence.surface.spacings
    rows, columns = (seed.y, seed.bottom), (seed.x, seed.right)
    across = _pitch(edges.vertical, seed.x, seed.w, rows, WIDEST_PITCH["across"], in_rows)
    down = _pitch(edges.horizontal, seed.y, seed.h, columns, WIDEST_PITCH["down"], in_columns)
    grids = [_at_pitch(seed, across, down, evidence)]
    if across > 1.08 * seed.w:  # or there are no gaps, and those edges were the feeds' own
        grids.append(_at_pitch(seed, seed.w + 1, down, evidence))
    return max(grids, key=evidence.score) if len(grids) > 1 else grids[0]


def _at_pitch(seed: Box, across: float, down: float, evidence: Evidence) -> list[Box]:
    edges = evidence.edges
    xs, seed_column = _positions(seed.x, seed.w, across / 2, edges.width)
    ys, seed_row = _positions(seed.y, seed.h, down, edges.height)
    gains = evidence.gain(xs[None], ys[:, None], xs[None] + seed.w, ys[:, None] + seed.h)
    cells = _best_grid(gains, seed_row, seed_column)
    return [Box(round(xs[column]), round(ys[row]), seed.w, seed.h) for row, column in cells]
