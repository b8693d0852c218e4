"""One person's tile over time: where their face is, and why it is missing when it is."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from meetbot.cues.cues import Cues, Sight
from meetbot.faces.reader import Face, FaceReader
from meetbot.geometry import Box, Floats, Image
from meetbot.tiles.avatars import is_avatar
from meetbot.tiles.crowd import Crowd, crowd_in
from meetbot.tiles.liveness import FROZEN_AFTER, STILL_AFTER, Liveness, patch_of
from meetbot.tiles.look import Difference, Look

LEAST_FACE_HEIGHT = 22
LEAST_FACE_LIGHT = 14
LEAST_WALL_LIGHT = 90
BYSTANDER_SIZE = 0.6
STIRRED = 0.03
EMPTY_AFTER = 4.0
SEARCH_EVERY = 10.0
LIGHT_CHANGE = (0.65, 1.6)
SAME_VIEW = 0.6
JOLT = 2.5
TRUSTED_PRESENCE = 12.0
SHUT_EYES, ASLEEP_AFTER = 0.3, 2.0


def legibility(picture: Image, face: Face) -> Sight:
    if face.box.h < LEAST_FACE_HEIGHT:
        return Sight.SMALL
    return Sight.DARK if face.box.crop(picture)[::2, ::2].max() < LEAST_FACE_LIGHT else Sight.FACE


def faceless(look: Look) -> Sight:
    """For video in which no face has been seen."""
    return Sight.DARK if look.brightness < 2 * LEAST_FACE_LIGHT else Sight.FACELESS


def _awake_and_unmoved(before: Cues, now: Cues) -> bool:
    """Restarting somebody who dozes would make that their usual, and hide a dip."""
    turned = max(abs(now.yaw - before.yaw), abs(now.pitch - before.pitch))
    return turned < 15 and min(now.eyes_open, before.eyes_open) > 0.5


class _LastSeen(NamedTuple):
    """The latest live, legible view of the face. It stays in memory."""

    box: Box
    patch: Floats
    look: Look


class Track:
    def __init__(self, numbers: Iterator[int], tile: Box, look: Look) -> None:
        self._numbers = numbers
        self.person, self.tile, self.look = next(numbers), tile, look
        self._backdrop_noise, self._jolted = 0.0, False
        self.face: Face | None = None
        self._before: Look | None = None
        self._liveness = Liveness()
        self._seen: _LastSeen | None = None
        self._since_search = SEARCH_EVERY
        self._crowd = Crowd()
        self._identical_for = self._shut_for = 0.0
        self._was_live = self._has_left = False

    def place(self, tile: Box, look: Look, change: Difference | None) -> None:
        """Take this frame's tile. `change` is how its look differs, if it has stayed in place."""
        noise, change = self._backdrop_noise, change or Difference(0, 0)
        self._jolted = not change.is_slight and change.backdrop > JOLT * noise
        # It rises by steps, so that one newcomer does not hide the next.
        self._backdrop_noise = max(0.99 * noise, min(change.backdrop, 1.5 * noise + 0.001))
        self._before = self.look if tile == self.tile and look is not self.look else None
        if tile != self.tile:
            self._liveness.forget_spot()
        if (tile.w, tile.h) != (self.tile.w, self.tile.h):
            growth, seen = tile.h / self.tile.h, self._seen
            self.face = self._seen = None
            # In a smaller or recropped tile, a missing face may only be too hard to see.
            if seen and growth > 0.8 and abs(tile.w / self.tile.w - growth) < 0.05:
                self._seen = seen._replace(box=seen.box.scaled(growth))
        self.tile, self.look = tile, look

    def has_wall(self, look: Look | None) -> bool:
        """Whether a blank look is only the bare, lit wall that this person had behind them."""
        if not look or not look.is_blank or look.brightness < LEAST_WALL_LIGHT:
            return False
        return look.difference(self.look).is_slight

    def resume(self, tile: Box, look: Look, after_a_break: bool) -> None:
        """Take the next picture of a feed that the platform says is this person's."""
        self.place(tile, look, None)
        if after_a_break:
            self._before = None
            self._liveness.forget_spot()

    def read(self, picture: Image, reader: FaceReader, elapsed: float) -> Sight:
        is_identical = self._before and self.look.is_identical(self._before)
        self._identical_for = self._identical_for + elapsed if is_identical else 0.0
        sight = self._read_person(picture, reader, elapsed)
        self._has_left = sight is Sight.EMPTY
        is_a_room = self._crowd.watch(
            lambda: crowd_in(picture, self.face, reader),
            lambda face: self._before is not None and self._stirred(face) > STIRRED,
            elapsed,
        )
        return Sight.MEETING_ROOM if is_a_room else sight

    def _read_person(self, picture: Image, reader: FaceReader, elapsed: float) -> Sight:
        previous, self.face = self.face, self._locate(picture, reader, elapsed)
        if (
            self._jolted
            and previous
            and self.face
            and _awake_and_unmoved(previous.cues, self.face.cues)
        ):
            # No movement explains the new look, so this may be somebody else in a similar room.
            self.person = next(self._numbers)
        if not self.face:
            self._liveness.watch(picture, self._seen.box if self._seen else None, elapsed)
            return self._why_missing(picture)
        self._liveness.watch(picture, self.face.box, elapsed)
        if self.face.cues.eyes_open >= SHUT_EYES:
            self._shut_for = 0.0
        elif not self._identical_for:
            self._shut_for += elapsed
        if not (self._liveness.is_live or self._is_asleep(picture, self.face)):
            return Sight.PHOTO
        self._was_live = True
        sight = legibility(picture, self.face)
        if sight is Sight.FACE and self.face.presence >= TRUSTED_PRESENCE:
            box = self.face.box
            self._seen = _LastSeen(box, self._liveness.patch_at(picture, box), self.look)
        return sight

    def _is_asleep(self, picture: Image, face: Face) -> bool:
        """A sleeper may lie as still as a photo, but nobody picks a photo with their eyes shut.

        A feed that froze on a blink is told apart only where its picture no longer changes at all.
        """
        is_changing = self._shut_for >= ASLEEP_AFTER and self._identical_for < STILL_AFTER
        return is_changing and not is_avatar(picture, face.box)

    def _stirred(self, within: Box | None = None) -> float:
        return self.look.stirred(self._before, within) if self._before else 1.0

    def _locate(self, picture: Image, reader: FaceReader, elapsed: float) -> Face | None:
        self._since_search += elapsed
        face, live = self.face, self._liveness.is_live
        quiet = not (face and live) and self._stirred() == 0
        if face and not quiet:
            face = reader.follow(picture, face.window)
            # Left to itself, the mesh will cling to the back of a head.
            face = face if face and face.presence >= TRUSTED_PRESENCE else None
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
        if not self._seen:
            return True
        # The mesh is rightly unsure of a profile, but not of a known face that looks ahead.
        if face.presence < TRUSTED_PRESENCE and max(abs(face.cues.yaw), abs(face.cues.pitch)) < 20:
            return False
        if face.box.overlap(self._seen.box) > 0.2:
            return True
        return face.box.h > BYSTANDER_SIZE * self._seen.box.h and self._stirred(face.box) > STIRRED

    def _why_missing(self, picture: Image) -> Sight:
        """Only a face that was plain to see, and in the same light, counts as having left."""
        is_calm = not self._before or self._stirred() < STIRRED
        if is_calm and not self.look.is_blank and is_avatar(picture, None):
            return Sight.OFF
        if not self._seen:
            if self._has_left:  # before the tile changed its size
                return Sight.EMPTY
            is_still = not self._was_live and self._identical_for >= FROZEN_AFTER
            return Sight.PHOTO if is_still else faceless(self.look)
        light = self.look.light_against(self._seen.look)
        now, then = patch_of(picture, self._seen.box).ravel(), self._seen.patch.ravel()
        still_there = now @ then > SAME_VIEW * np.linalg.norm(now) * np.linalg.norm(then)
        if not LIGHT_CHANGE[0] < light < LIGHT_CHANGE[1] or still_there:
            return Sight.DARK
        # On a bare wall, a keyframe's noise passes for movement.
        is_still_gone = self._has_left and not (
            self._before and self._stirred(self._seen.box) > STIRRED
        )
        is_gone = is_still_gone or self._liveness.quiet_for >= EMPTY_AFTER
        return Sight.EMPTY if is_gone else Sight.HIDDEN
