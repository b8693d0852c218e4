"""The expression classifier: an int8 ResNet-50 on onnxruntime."""

import math
import os
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

import meetbot_models
from meetbot.faces.mesh import OUTER_EYE_CORNERS, Window, tilt_of
from meetbot.geometry import Floats, Image

SIDE = 48
# How FER2013 frames a face: medians over its training images, from `python -m bench.framing`.
SIDE_IN_RADII = 3.27
CENTRE_BELOW_MIDDLE = 0.07


def radius(points: Floats) -> float:
    """The mesh's size in 3D, which turning the head does not change."""
    return math.sqrt(float(np.square(points - points.mean(axis=0)).sum()) / len(points))


def framed(picture: Image, points: Floats) -> Image:
    """The face as FER2013 would show it: level, grey and 48 pixels wide."""
    side, tilt = SIDE_IN_RADII * radius(points), tilt_of(points, *OUTER_EYE_CORNERS)
    x, y = points[:, :2].mean(axis=0).tolist()
    lift = CENTRE_BELOW_MIDDLE * side
    window = Window(x + lift * math.sin(tilt), y - lift * math.cos(tilt), side, tilt)
    oversampled = window.crop(picture, SIDE * min(4, math.ceil(side / SIDE)))
    grey = cv2.cvtColor(oversampled, cv2.COLOR_BGR2GRAY)
    return cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


class ExpressionModel:
    """Each call runs on its caller's thread, and several threads may call at once."""

    def __init__(self, path: Path = meetbot_models.EXPRESSION) -> None:
        # onnxruntime reports to Microsoft unless this is set before it loads.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])

    def __call__(self, faces: Sequence[Image] | Image) -> tuple[Floats, Floats]:
        """FER+ and FER2013 probabilities for framed faces."""
        batch = np.asarray(faces, np.float32)[:, None] / np.float32(255)
        ferplus, fer2013 = self._session.run(None, {"faces": batch})
        return ferplus, fer2013
