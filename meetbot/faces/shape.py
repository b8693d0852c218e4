"""What the 470 points say about the head, the eyes and the mouth."""

import math

import numpy as np

from meetbot.cues.cues import Cues
from meetbot.geometry import Floats

# Points that expressions hardly move. Left and right are the picture's.
_LEFT = [33, 133, 234, 127, 93, 132, 70, 105, 116]
_RIGHT = [263, 362, 454, 356, 323, 361, 300, 334, 345]
_FOREHEAD = [10, 151, 9, 109, 338, 67, 297]
_UNDER_NOSE = [2, 164, 98, 327, 205, 425, 0]

_UPPER_LIDS = np.array([[160, 159, 158], [387, 386, 385]])
_LOWER_LIDS = np.array([[144, 145, 153], [373, 374, 380]])
_EYE_STARTS, _EYE_ENDS, _IRISES = [33, 362], [133, 263], [468, 469]
_MOUTH_CORNERS = (61, 291)


def _length(vectors: Floats) -> Floats:
    lengths: Floats = np.sqrt((vectors * vectors).sum(axis=-1))
    return lengths


def _head_pose(points: Floats) -> tuple[float, float, float]:
    across = (points[_RIGHT] - points[_LEFT]).sum(axis=0)
    across /= _length(across)
    down = (points[_UNDER_NOSE] - points[_FOREHEAD]).sum(axis=0)
    down -= across * (across @ down)
    down /= _length(down)
    (ax, ay, az), (dx, dy, dz) = across.tolist(), down.tolist()
    back_x, back_y, back_z = ay * dz - az * dy, az * dx - ax * dz, ax * dy - ay * dx
    yaw = math.atan2(-back_x, back_z)
    pitch = math.atan2(back_y, math.hypot(back_x, back_z))
    return math.degrees(yaw), math.degrees(pitch), math.degrees(math.atan2(ay, dy))


def measure(points: Floats) -> Cues:
    spans = points[_EYE_ENDS] - points[_EYE_STARTS]
    widths = _length(spans)
    gaps = _length(points[_UPPER_LIDS] - points[_LOWER_LIDS]).mean(axis=1)
    iris_along = ((points[_IRISES] - points[_EYE_STARTS]) * spans).sum(axis=1) / widths**2
    mouth = _length(points[_MOUTH_CORNERS[0]] - points[_MOUTH_CORNERS[1]])
    return Cues(
        *_head_pose(points),
        eye_gap=float((gaps / widths).mean()),
        gaze=float(iris_along.mean() - 0.5),
        mouth_width=float(mouth / _length(points[_EYE_ENDS[1]] - points[_EYE_STARTS[0]])),
    )
