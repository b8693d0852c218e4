"""Tells a live face from a photo or a frozen feed, by how it changes over time."""

import math

import cv2
import numpy as np

from meetbot.geometry import Box, Floats, Image

PATCH = 24
# Compression redraws a photo at every keyframe, but does not shift it. Even a very still
# listener drifts by a fraction of a pixel, or blinks.
LEAST_SHIFT = 0.06
LEAST_LOCAL_CHANGE = 0.5
LEAST_FLICKER = 0.1
FROZEN_AFTER = 8.0
STILL_AFTER = 25.0


def patch_of(picture: Image, box: Box) -> Floats:
    """The box as a small grey square, the same whatever the exposure."""
    grey = cv2.cvtColor(box.crop(picture), cv2.COLOR_BGR2GRAY).astype(np.float32)
    patch = cv2.resize(grey, (PATCH, PATCH), interpolation=cv2.INTER_AREA)
    mean, spread = cv2.meanStdDev(patch)
    return np.asarray((patch - mean.item()) / (spread.item() + 3), np.float32)


def _moved(before: Floats, after: Floats) -> bool:
    change = (after - before).ravel()
    if np.count_nonzero(np.abs(change) > LEAST_LOCAL_CHANGE) >= 4:
        return True
    slopes = np.reshape(np.gradient((before + after) / 2), (2, -1))
    shift = np.linalg.solve(slopes @ slopes.T + 2 * np.eye(2), slopes @ change)
    return math.hypot(*shift) > LEAST_SHIFT


class Liveness:
    """Watches the spot where a face is, or last was."""

    def __init__(self) -> None:
        self._spot: Box | None = None
        self._reference: Floats = np.zeros((PATCH, PATCH), np.float32)
        self._latest = self._reference
        self._quiet = self._unchanged = self._quiet_before = math.inf

    @property
    def quiet_for(self) -> float:
        """Seconds watched since the last movement."""
        return self._quiet

    @property
    def is_live(self) -> bool:
        # One movement may be a photo sliding into place; it takes two to count.
        return max(self._quiet, self._quiet_before) < STILL_AFTER and self._unchanged < FROZEN_AFTER

    def patch_at(self, picture: Image, face: Box) -> Floats:
        """`patch_of` the picture that was just watched."""
        return self._latest if face == self._spot else patch_of(picture, face)

    def forget_spot(self) -> None:
        """The tile has moved, so that its next picture cannot be compared with the last."""
        self._spot = None

    def watch(self, picture: Image, face: Box | None, elapsed: float) -> None:
        if self._spot:
            patch = patch_of(picture, self._spot)
            if cv2.norm(patch, self._latest, cv2.NORM_INF) < LEAST_FLICKER:
                self._unchanged += elapsed
            self._latest = patch
            if not _moved(self._reference, patch):
                self._quiet += elapsed
                return
            self._quiet_before, self._quiet, self._unchanged = self._quiet, 0.0, 0.0
        self._spot = face or self._spot
        if self._spot:
            self._reference = self._latest = patch_of(picture, self._spot)
