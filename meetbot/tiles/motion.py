"""What has changed in a video's last few frames."""

from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from meetbot.geometry import Box, Floats, Image

THUMBNAIL = (320, 180)
CHANGE, MOVEMENT = 6, 14  # levels; a keyframe redraws a still picture by less than the second
CUT = 0.3  # of the frame


class Motion:
    def __init__(self) -> None:
        self._thumbnail: Image | None = None
        self._steps: deque[Image] = deque([np.zeros(THUMBNAIL[::-1], np.uint8)], maxlen=2)
        self._since_cut = 0
        self.is_sudden = False
        """Whether this frame is a cut after a calm one, as when the view is switched."""

    def watch(self, frame: Image) -> None:
        self._scale = np.divide(THUMBNAIL * 2, frame.shape[1::-1] * 2)
        before, self._thumbnail = self._thumbnail, cv2.resize(frame, THUMBNAIL)[:, :, 1].copy()
        if before is None:
            return
        self._steps.append(cv2.absdiff(self._thumbnail, before))
        is_cut = bool(np.count_nonzero(self._steps[-1] > MOVEMENT) > CUT * before.size)
        self.is_sudden = is_cut and self._since_cut > 0
        self._since_cut = 0 if is_cut else self._since_cut + 1

    def _shrunk(self, boxes: Sequence[Box]) -> list[Box]:
        scaled = np.reshape(boxes, (-1, 4)) * self._scale
        return [Box(x, y, w + 1, h + 1) for x, y, w, h in scaled.astype(int).tolist()]

    def changed(self, boxes: Sequence[Box]) -> Floats:
        """The share of each box that differs from the frame before."""
        changes = self._steps[-1] > CHANGE
        parts = (box.crop(changes) for box in self._shrunk(boxes))
        return np.array([np.count_nonzero(part) / max(1, part.size) for part in parts])

    def changed_outside(self, boxes: Sequence[Box]) -> float:
        changes = self._steps[-1] > CHANGE
        for box in self._shrunk(boxes):
            box.widened(2).crop(changes)[:] = False
        return np.count_nonzero(changes) / changes.size

    def moving(self, size: Box) -> Image | None:
        """A mask of what moved twice running, as a new slide does not. None soon after a cut."""
        if self._since_cut < 2:
            return None
        first, second = (cv2.dilate(step, np.ones((5, 5), np.uint8)) for step in self._steps)
        return cv2.resize(cv2.min(first, second), size[2:]) > MOVEMENT
