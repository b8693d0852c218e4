"""Every face in a frame whose tiles are not yet known."""

import math
from concurrent.futures import Executor

import numpy as np

from meetbot.faces.detect import Detection, distinct
from meetbot.faces.reader import FaceReader
from meetbot.geometry import Box, Image

WINDOWS_ACROSS = (1, 2.2, 4.6)  # between them, they suit 1 to 49 tiles
THUMBNAILS_ACROSS = 8
LIKELY_FACE = 0.4
MOST_FACES = 150


def _windows(frame: Box) -> list[Box]:
    def starts(length: int, side: int) -> list[int]:
        count = max(1, math.ceil((length - side) / (0.8 * side)) + 1)
        return [round(start) for start in np.linspace(0, max(0, length - side), count)]

    sides = [round(max(frame.w, frame.h) / across) for across in WINDOWS_ACROSS]
    # One small thumbnail beside a share is in a corner, or halfway along a side.
    small = max(frame.w, frame.h) // THUMBNAILS_ACROSS
    thumbnails = [
        Box(x * (frame.w - small) // 2, y * (frame.h - small) // 2, small, small).clipped(frame)
        for x in range(3)
        for y in range(3)
        if small >= 64 and (x, y) != (1, 1)
    ]
    return thumbnails + [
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
