"""The Faster R-CNN face detector, on onnxruntime."""

from pathlib import Path

import cv2
import numpy as np

from meetbot.errors import MeetbotError
from meetbot.faces.litert import exposed
from meetbot.faces.onnx import OnnxModel
from meetbot.geometry import Box, Floats, Image

SIDE = 256


def as_input(picture: Image) -> tuple[Floats, float]:
    """Planes with a longer side of SIDE, and the factor that maps their pixels back."""
    scale = max(picture.shape[:2]) / SIDE
    size = [max(1, round(side / scale)) for side in picture.shape[1::-1]]
    small = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    return np.ascontiguousarray(exposed(small).transpose(2, 0, 1), np.float32), scale


class FasterRcnn:
    def __init__(self, path: Path, device: str | None = None) -> None:
        self._model = OnnxModel(path, device)
        if self._model.outputs != ["boxes", "scores"]:
            raise MeetbotError(f"{path} is not a face detector. Give one from `meetbot train`.")

    def __call__(self, picture: Image) -> list[tuple[Box, float]]:
        planes, scale = as_input(picture)
        boxes, scores = self._model(picture=planes)
        found = (Box.between(*corners) for corners in (boxes * scale).tolist())
        return [(box, score) for box, score in zip(found, scores.tolist(), strict=True) if box.area]
