"""MediaPipe's attention mesh: 468 points in 3D, refined around the eyes, and two iris centres."""

import json
import math
from typing import NamedTuple, Self

import cv2
import numpy as np

import meetbot_models
from meetbot.faces.detect import Detection
from meetbot.faces.litert import Network, exposed
from meetbot.geometry import Floats, Image

POINTS = 470
IRISES = (468, 469)
OUTER_EYE_CORNERS = (33, 263)
SIDE = 192
FEATURE_STRIDE = 4
EYE_SIDE = 16
LID_POINTS = 16  # each eye's region lists its lids first
MARGIN = 1.5


class Window(NamedTuple):
    """A tilted square of a picture."""

    x: float
    y: float
    side: float
    tilt: float

    @classmethod
    def of_detection(cls, found: Detection) -> Self:
        return cls(*found.box.centre, MARGIN * max(found.box.w, found.box.h), found.tilt)

    def transform(self, side: int, offset: float = 0) -> Floats:
        """The 2x3 map from a crop's coordinates to the picture's, if both start at `offset`."""
        cos, sin = self.side / side * math.cos(self.tilt), self.side / side * math.sin(self.tilt)
        middle = side / 2 + offset
        x, y = self.x + offset - (cos - sin) * middle, self.y + offset - (sin + cos) * middle
        return np.array([[cos, -sin, x], [sin, cos, y]], np.float32)

    def crop(self, picture: Image, side: int) -> Image:
        # OpenCV puts whole numbers at the centres of pixels, the networks at their corners.
        return _warp(picture, self.transform(side, -0.5), side, cv2.BORDER_REPLICATE)

    def shift_from(self, other: "Window") -> float:
        """How far the window has moved or grown, as a share of its side."""
        moved = math.hypot(self.x - other.x, self.y - other.y)
        return max(moved, abs(self.side - other.side) / 2) / self.side


def tilt_of(points: Floats, left: int, right: int) -> float:
    at = points.item
    return math.atan2(at(right, 1) - at(left, 1), at(right, 0) - at(left, 0))


def bounds_of(points: Floats) -> tuple[float, float, float, float]:
    """Left, top, right and bottom."""
    at, (left, top, *_), (right, bottom, *_) = points.item, points.argmin(0), points.argmax(0)
    return at(left, 0), at(top, 1), at(right, 0), at(bottom, 1)


def _warp(picture: Image, transform: Floats, side: int, border: int) -> Image:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, transform, (side, side), flags=flags, borderMode=border)


def _apply(transform: Floats, points: Floats) -> Floats:
    moved: Floats = points @ transform[:, :2].T + transform[:, 2]
    return moved


class _EyeRegion(NamedTuple):
    points: Image
    left: int
    right: int

    def transform(self, mesh: Floats) -> Floats:
        """The 2x3 map from the eye network's input to the mesh's coordinates."""
        tilt = tilt_of(mesh, self.left, self.right)
        cos, sin = math.cos(tilt), math.sin(tilt)
        turn = np.array([[cos, -sin], [sin, cos], [0, 0]], np.float32)
        left, top, right, bottom = bounds_of(mesh.take(self.points, 0).dot(turn))
        w, h = MARGIN * (right - left), MARGIN * (bottom - top)
        x, y, w, h = (left + right - w) / 2, (top + bottom - h) / 2, w / EYE_SIDE, h / EYE_SIDE
        return np.array(
            [[cos * w, -sin * h, cos * x - sin * y], [sin * w, cos * h, sin * x + cos * y]],
            np.float32,
        )


class FaceMesh:
    def __init__(self) -> None:
        self._trunk = Network(meetbot_models.MESH_TRUNK)
        self._eyes = Network(meetbot_models.MESH_EYES)
        self._regions = [
            _EyeRegion(
                np.array(eye["subset_idxs"]), eye["left_rotation_idx"], eye["right_rotation_idx"]
            )
            for eye in json.loads(meetbot_models.MESH_EYE_REGIONS.read_bytes())
        ]

    def __call__(self, picture: Image, window: Window) -> tuple[Floats, float]:
        """Points (470, 3) in the picture's pixels, and the log-odds that they are of a face."""
        mesh, flag, features = self._trunk(exposed(window.crop(picture, SIDE)))
        points = np.empty((POINTS, 3), np.float32)
        points[: IRISES[0]] = mesh.reshape(-1, 3)

        transforms = [region.transform(points) for region in self._regions]
        crops = [
            _warp(features, transform / FEATURE_STRIDE, EYE_SIDE, cv2.BORDER_CONSTANT)
            for transform in transforms
        ]
        outputs = self._eyes(*crops)
        for eye, (region, transform) in enumerate(zip(self._regions, transforms, strict=True)):
            contour_and_iris = np.concatenate(outputs[2 * eye : 2 * eye + 2], None).reshape(-1, 2)
            found, count = _apply(transform, contour_and_iris / FEATURE_STRIDE), len(region.points)
            points[region.points, :2] = found[:count]
            depth = sum(points[region.points[:LID_POINTS], 2].tolist()) / LID_POINTS
            points[IRISES[eye]] = *found[count].tolist(), depth

        points[:, :2] = _apply(window.transform(SIDE), points[:, :2])
        points[:, 2] *= window.side / SIDE
        return points, float(flag.item())
