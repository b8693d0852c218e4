"""Face detectors. They run on a tile or a window, as a whole gallery's faces are too small."""

import math
import threading
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import cv2
import cv2.data
import numpy as np

import meetbot_models
from meetbot.choices import DetectorName
from meetbot.faces.litert import Network, exposed
from meetbot.faces.rcnn import FasterRcnn
from meetbot.geometry import Box, Image


class Detection(NamedTuple):
    box: Box
    confidence: float
    tilt: float = 0.0
    """Radians by which the line through the eyes is turned clockwise."""

    def moved(self, dx: int, dy: int) -> "Detection":
        return self._replace(box=self.box.moved(dx, dy))


Detector = Callable[[Image], list[Detection]]


def distinct(detections: list[Detection]) -> list[Detection]:
    """The surest detection of each face."""
    kept: list[Detection] = []
    for found in sorted(detections, key=lambda detection: -detection.confidence):
        if not any(
            other.box.holds(found.box.centre) or found.box.holds(other.box.centre) for other in kept
        ):
            kept.append(found)
    return kept


class BlazeFace:
    """One of MediaPipe's detectors. Each of its `grids` is a stride and the anchors per cell."""

    LEAST_CONFIDENCE = 0.3  # low, because the mesh confirms every face

    def __init__(self, model: Path, side: int, grids: list[tuple[int, int]]) -> None:
        self._network, self._side = Network(model), side
        self._anchors = [
            (x, y)
            for stride, per_cell in grids
            for y in range(stride // 2, side, stride)
            for x in range(stride // 2, side, stride)
            for _ in range(per_cell)
        ]

    def __call__(self, picture: Image) -> list[Detection]:
        height, width = picture.shape[:2]
        scale = max(height, width) / self._side
        size = max(1, round(width / scale)), max(1, round(height / scale))
        skip = max(1, int(scale / 2))
        small = cv2.resize(picture[::skip, ::skip], size, interpolation=cv2.INTER_AREA)
        left, top = (self._side - size[0]) // 2, (self._side - size[1]) // 2
        square = np.full((self._side, self._side, 3), -1, np.float32)
        square[top : top + size[1], left : left + size[0]] = 2 * exposed(small) - 1

        shapes, logits = self._network(square)
        least = math.log(self.LEAST_CONFIDENCE / (1 - self.LEAST_CONFIDENCE))
        found = []
        for anchor in np.flatnonzero(logits > least):
            dx, dy, w, h, eye_x, eye_y, other_x, other_y = shapes[anchor, :8].tolist()
            x, y = self._anchors[anchor][0] + dx - left, self._anchors[anchor][1] + dy - top
            box = Box.between(*(scale * v for v in (x - w / 2, y - h / 2, x + w / 2, y + h / 2)))
            confidence = 1 / (1 + math.exp(-float(logits[anchor, 0])))
            found.append(Detection(box, confidence, math.atan2(other_y - eye_y, other_x - eye_x)))
        return distinct([detection for detection in found if detection.box.area > 0])


class Haar(threading.local):
    """Viola-Jones, as the papers use it. It misses turned faces."""

    SIDE = 320

    def __init__(self) -> None:
        cascade = Path(cv2.data.haarcascades, "haarcascade_frontalface_alt2.xml")
        self._cascade = cv2.CascadeClassifier(str(cascade))

    def __call__(self, picture: Image) -> list[Detection]:
        scale = max(picture.shape[:2]) / self.SIDE
        size = max(1, round(picture.shape[1] / scale)), max(1, round(picture.shape[0] / scale))
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        small = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
        boxes, votes = self._cascade.detectMultiScale2(small, 1.15, 2, minSize=(24, 24))
        return distinct(
            [
                Detection(Box(*map(int, box)).scaled(scale), count / (count + 2))
                for box, count in zip(boxes, map(int, votes), strict=True)
            ]
        )


def detectors(name: DetectorName, model: Path | None, device: str | None) -> list[Detector]:
    """The main detector, then any that may find what it misses."""
    if name == "haar":
        return [Haar()]
    if name == "faster-rcnn":
        rcnn = FasterRcnn(model or meetbot_models.FASTER_RCNN, device)
        return [lambda picture: distinct([Detection(*found) for found in rcnn(picture)])]
    return [
        BlazeFace(meetbot_models.BLAZEFACE_FULL, 192, [(4, 1)]),
        BlazeFace(meetbot_models.BLAZEFACE_SHORT, 128, [(8, 2), (16, 6)]),
    ]
