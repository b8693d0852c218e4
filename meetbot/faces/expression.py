"""The expression classifier: an int8 ResNet-50 on onnxruntime."""

import math
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

import meetbot_models
from meetbot.errors import MeetbotError
from meetbot.faces.mesh import OUTER_EYE_CORNERS, Window, tilt_of
from meetbot.faces.onnx import OnnxModel
from meetbot.geometry import Floats, Image

SIDE = 48
HEADS = ["ferplus", "fer2013"]
# How FER2013 frames a face: medians over its training images, from `python -m bench.framing`.
SIDE_IN_RADII = 3.27
CENTRE_BELOW_MIDDLE = 0.07


def centre_and_radius(points: Floats) -> tuple[float, float, float]:
    """The radius is the mesh's size in 3D, which turning the head does not change."""
    centre, spread = (part.ravel().tolist() for part in cv2.meanStdDev(points[None]))
    return centre[0], centre[1], math.hypot(*spread)


def framed(picture: Image, points: Floats) -> Image:
    """The face as FER2013 would show it: level, grey and 48 pixels wide."""
    x, y, radius = centre_and_radius(points)
    side, tilt = SIDE_IN_RADII * radius, tilt_of(points, *OUTER_EYE_CORNERS)
    lift = CENTRE_BELOW_MIDDLE * side
    window = Window(x + lift * math.sin(tilt), y - lift * math.cos(tilt), side, tilt)
    oversampled = window.crop(picture, SIDE * min(4, math.ceil(side / SIDE)))
    grey = cv2.cvtColor(oversampled, cv2.COLOR_BGR2GRAY)
    return cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


class ExpressionModel:
    """The shipped model, another, or several as an ensemble. Threads may call it at once."""

    def __init__(self, paths: Sequence[Path] = (), device: str | None = None) -> None:
        self._members = []
        for path in paths or [meetbot_models.EXPRESSION]:
            model = OnnxModel(path, device)
            if model.outputs != HEADS or model.inputs[:1] != ["faces"]:
                raise MeetbotError(f"{path} is no expression model. Give one from `meetbot train`.")
            self._members.append(model)
        self.uses_geometry = any("geometry" in model.inputs for model in self._members)

    def __call__(
        self, faces: Sequence[Image] | Image, geometry: Sequence[Floats] | Floats = ()
    ) -> tuple[Floats, Floats]:
        """FER+ and FER2013 probabilities for framed faces: the members' sum, scaled back to 1."""
        scaled = np.asarray(faces, np.float32)[:, None] / np.float32(255)
        measured = np.asarray(geometry, np.float32)
        answers = [model(faces=scaled, geometry=measured) for model in self._members]
        ferplus, fer2013 = (np.mean(head, axis=0) for head in zip(*answers, strict=True))
        return ferplus, fer2013
