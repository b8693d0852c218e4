"""One person's tile over time: where their face is, and why it is missing when it is."""

from typing import NamedTuple

import numpy as np

from meetbot.cues.cues import Sight
from meetbot.faces.reader import Face, FaceReader
from meetbot.geometry import Box, Floats, Image
from meetbot.tiles.liveness import Liveness, patch_of
from meetbot.tiles.look import Look

LEAST_FACE_HEIGHT = 22
LEAST_FACE_LIGHT = 14
BYSTANDER_SIZE = 0.6
STIRRED = 0.03
EMPTY_AFTER = 4.0
SEARCH_EVERY = 10.0
LIGHT_CHANGE = (0.65, 1.6)
SAME_VIEW = 0.6


def legibility(picture: Image, face: Face) -> Sight:
    if face.box.h < LEAST_FACE_HEIGHT:
        return Sight.SMALL
    return Sight.DARK if face.box.crop(picture)[::2, ::2].max() < LEAST_FACE_LIGHT else Sight.FACE


class _LastSeen(NamedTuple):
    """The latest live, legible view of the face. It stays in memory."""

    box: Box
    patch: Floats
    brightness: float


class Track:
    def __init__(self, person: int, tile: Box, look: Look) -> None:
        self.person, self.tile, self.look = person, tile, look
        self.face: Face | None = None
        self._before: Look | None = None
        self._liveness = Liveness()
        self._seen: _LastSeen | None = None
        self._since_search = SEARCH_EVERY

    def place(self, tile: Box, look: Look) -> None:
        """Take this frame's tile, which is elsewhere if the gallery was rearranged."""
        self._before = self.look if tile == self.tile and look is not self.look else None
        if tile != self.tile:
            self._liveness.forget_spot()
        if (tile.w, tile.h) != (self.tile.w, self.tile.h):
            self.face = self._seen = None
        self.tile, self.look = tile, look

    def read(self, picture: Image, reader: FaceReader, elapsed: float) -> Sight:
        self.face = self._locate(picture, reader, elapsed)
        if not self.face:
            self._liveness.watch(picture, self._seen.box if self._seen else None, elapsed)
            return self._why_missing(picture)
        self._liveness.watch(picture, self.face.box, elapsed)
        if not self._liveness.is_live:
            return Sight.PHOTO
        sight = legibility(picture, self.face)
        if sight is Sight.FACE:
            box = self.face.box
            self._seen = _LastSeen(box, patch_of(picture, box), self.look.brightness)
        return sight

    def _stirred(self, within: Box | None = None) -> float:
        return self.look.stirred(self._before, within) if self._before else 1.0

    def _locate(self, picture: Image, reader: FaceReader, elapsed: float) -> Face | None:
        self._since_search += elapsed
        face, live, quiet = self.face, self._liveness.is_live, self._stirred() == 0
        if face and (live or not quiet):
            face = reader.follow(picture, face.window)
        if (face and live) or (quiet and self._since_search < SEARCH_EVERY and face is self.face):
            return face
        if face and self._before and self._stirred(face.box) > STIRRED:
            return face

        # There is no face, or only one that may be on a poster behind somebody who moves.
        self._since_search = 0.0
        found = [other for other in reader.search(picture) if self._may_be_the_person(other)]
        moving = next((other for other in found if self._stirred(other.box) > STIRRED), None)
        if face and moving and not moving.box.holds(face.box.centre):
            self._liveness = Liveness()
            return moving
        return face or moving or next(iter(found), None)

    def _may_be_the_person(self, face: Face) -> bool:
        if not self._seen or face.box.overlap(self._seen.box) > 0.2:
            return True
        return face.box.h > BYSTANDER_SIZE * self._seen.box.h and self._stirred(face.box) > STIRRED

    def _why_missing(self, picture: Image) -> Sight:
        """Only a face that was plain to see, and in the same light, counts as having left."""
        if not self._seen:
            return Sight.DARK if self.look.brightness < 2 * LEAST_FACE_LIGHT else Sight.OFF
        light = self.look.brightness / max(1.0, self._seen.brightness)
        now, then = patch_of(picture, self._seen.box).ravel(), self._seen.patch.ravel()
        still_there = now @ then > SAME_VIEW * np.linalg.norm(now) * np.linalg.norm(then)
        if not LIGHT_CHANGE[0] < light < LIGHT_CHANGE[1] or still_there:
            return Sight.DARK
        return Sight.EMPTY if self._liveness.quiet_for >= EMPTY_AFTER else Sight.HIDDEN
