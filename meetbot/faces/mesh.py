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

    @classmethod
    def of_points(cls, points: Floats) -> Self:
        x, y = points[:, 0], points[:, 1]
        left, right, top, bottom = float(x.min()), float(x.max()), float(y.min()), float(y.max())
        side = MARGIN * max(right - left, bottom - top)
        return cls(
            (left + right) / 2, (top + bottom) / 2, side, tilt_of(points, *OUTER_EYE_CORNERS)
        )

    def transform(self, side: int) -> Floats:
        """The 2x3 map from a crop's coordinates to the picture's."""
        cos, sin = (self.side / side * f(self.tilt) for f in (math.cos, math.sin))
        x, y = self.x - (cos - sin) * side / 2, self.y - (sin + cos) * side / 2
        return np.array([[cos, -sin, x], [sin, cos, y]], np.float32)

    def crop(self, picture: Image, side: int) -> Image:
        transform = self.transform(side)
        # OpenCV puts whole numbers at the centres of pixels, the networks at their corners.
        transform[:, 2] += transform[:, :2].sum(axis=1) / 2 - 0.5
        return _warp(picture, transform, side, cv2.BORDER_REPLICATE)

    def shift_from(self, other: "Window") -> float:
        """How far the window has moved or grown, as a share of its side."""
        moved = math.hypot(self.x - other.x, self.y - other.y)
        return max(moved, abs(self.side - other.side) / 2) / self.side


def tilt_of(points: Floats, left: int, right: int) -> float:
    dx, dy = (points[right, :2] - points[left, :2]).tolist()
    return math.atan2(dy, dx)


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
        turn = np.array([[cos, -sin], [sin, cos]], np.float32)
        level = mesh[self.points, :2] @ turn
        low, high = level.min(axis=0), level.max(axis=0)
        extent = MARGIN * (high - low)
        transform = np.empty((2, 3), np.float32)
        transform[:, :2] = turn * (extent / EYE_SIDE)
        transform[:, 2] = turn @ ((low + high - extent) / 2)
        return transform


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
        outputs = [output.reshape(-1, 2) / FEATURE_STRIDE for output in self._eyes(*crops)]
        for eye, (region, transform) in enumerate(zip(self._regions, transforms, strict=True)):
            contour, iris = outputs[2 * eye : 2 * eye + 2]
            points[region.points, :2] = _apply(transform, contour)
            points[IRISES[eye], :2] = _apply(transform, iris[0])
            points[IRISES[eye], 2] = points[region.points[:LID_POINTS], 2].mean()

        points[:, :2] = _apply(window.transform(SIDE), points[:, :2])
        points[:, 2] *= window.side / SIDE
        return points, float(flag.item())
