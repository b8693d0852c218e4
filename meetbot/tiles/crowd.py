"""Tells a camera on a meeting room from a camera on one person."""

from collections.abc import Callable

from meetbot.faces.detect import distinct
from meetbot.faces.reader import Face, FaceReader
from meetbot.geometry import Box, Image

LEAST_CROWD = 3  # two people may share a laptop, and both face it
LARGEST_FACE = 0.3  # of the tile's height; anybody nearer is the tile's one person
LIKE_SIZE = 0.5
LIKELY_FACE, MOST_FACES = 0.4, 8
FIRST_COUNTS, COUNT_EVERY = (1.0, 3.0, 9.0), 30.0  # seconds; a count costs as much as 7 faces
DOUBTS = 3  # counts in a row without a crowd, as people in a room are often in profile


def crowd_in(picture: Image, main: Face | None, reader: FaceReader) -> list[Box]:
    """The faces of a room of people, or none."""
    whole = Box.of(picture)
    if main and main.box.h > LARGEST_FACE * whole.h:
        return []
    windows = whole, whole.part(0, 0, 0.58, 1), whole.part(0.42, 0, 1, 1)
    found = [one.moved(w.x, w.y) for w in windows for one in reader.detect(w.crop(picture))]
    likely = distinct([one for one in found if one.confidence >= LIKELY_FACE])[:MOST_FACES]
    if len(likely) < LEAST_CROWD:
        return []
    faces = [one.box for one in likely if reader.confirm(picture, one, fits=2)]
    alike = [face for face in faces if face.h >= LIKE_SIZE * max(other.h for other in faces)]
    return alike if len(alike) >= LEAST_CROWD else []


class Crowd:
    """Counts a tile's faces now and then. Those on posters do not move, and so make no crowd."""

    def __init__(self) -> None:
        self._waits, self._wait = iter(FIRST_COUNTS), 0.5
        self._credit = 0

    def watch(
        self, count: Callable[[], list[Box]], moved: Callable[[Box], bool], elapsed: float
    ) -> bool:
        self._wait -= elapsed
        if self._wait <= 0:
            self._wait = next(self._waits, COUNT_EVERY)
            is_crowd = sum(map(moved, count())) >= LEAST_CROWD - 1
            self._credit = DOUBTS if is_crowd else max(0, self._credit - 1)
        return self._credit > 0
