"""What the 470 points say about the head, the eyes and the mouth."""

import math

import numpy as np

from meetbot.cues.cues import Cues
from meetbot.faces.mesh import IRISES, POINTS
from meetbot.geometry import Floats

# Points that expressions hardly move. Left and right are the picture's.
_LEFT = [33, 133, 234, 127, 93, 132, 70, 105, 116]
_RIGHT = [263, 362, 454, 356, 323, 361, 300, 334, 345]
_FOREHEAD = [10, 151, 9, 109, 338, 67, 297]
_UNDER_NOSE = [2, 164, 98, 327, 205, 425, 0]

_LIDS = [(160, 144), (159, 145), (158, 153), (387, 373), (386, 374), (385, 380)]


def _vector(ends: list[int], starts: list[int]) -> Floats:
    weights = np.zeros(POINTS, np.float32)
    weights[ends], weights[starts] = 1, -1
    return weights


# One product gives every vector that is needed, as NumPy's cost here is by the call.
_VECTORS = np.array(
    [
        _vector(_RIGHT, _LEFT),
        _vector(_UNDER_NOSE, _FOREHEAD),
        _vector([291], [61]),  # the mouth's corners
        _vector([263], [33]),  # the eyes' outer corners
        *(_vector([end], [start]) for start, end in ((33, 133), (362, 263))),  # along each eye
        *(_vector([iris], [start]) for start, iris in zip((33, 362), IRISES, strict=True)),
        *(_vector([upper], [lower]) for upper, lower in _LIDS),
    ]
)


def _dot(one: list[float], other: list[float]) -> float:
    return one[0] * other[0] + one[1] * other[1] + one[2] * other[2]


def _head_pose(across: list[float], down: list[float]) -> tuple[float, float, float]:
    (ax, ay, az), (dx, dy, dz) = across, down
    back_x, back_y, back_z = ay * dz - az * dy, az * dx - ax * dz, ax * dy - ay * dx
    yaw = math.atan2(-back_x, back_z)
    pitch = math.atan2(back_y, math.hypot(back_x, back_z))
    # Of `down`, only the part at right angles to `across` counts.
    upright_y = dy - ay * _dot(across, down) / _dot(across, across)
    area, width = math.hypot(back_x, back_y, back_z), math.hypot(*across)
    roll = math.atan2(ay / width, upright_y * width / area)
    return math.degrees(yaw), math.degrees(pitch), math.degrees(roll)


def measure(points: Floats) -> Cues:
    across, down, mouth, eyes, *rest = (_VECTORS @ points).tolist()
    spans, irises, lids = rest[:2], rest[2:4], rest[4:]
    gaps = [math.hypot(*lid) / math.hypot(*spans[n // 3]) for n, lid in enumerate(lids)]
    along = [_dot(iris, span) / _dot(span, span) for iris, span in zip(irises, spans, strict=True)]
    return Cues(
        *_head_pose(across, down),
        eye_gap=sum(gaps) / len(gaps),
        gaze=sum(along) / 2 - 0.5,
        mouth_width=math.hypot(*mouth) / math.hypot(*eyes),
    )
