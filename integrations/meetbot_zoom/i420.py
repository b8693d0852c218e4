"""Zoom's video frames, as BGR pictures."""

import cv2
import numpy as np

from meetbot.geometry import Image
from meetbot.sources.source import LEAST_SIDE
from meetbot_zoom.child.values import RawFrame

_LEVELS = np.arange(256)
_FULL_RANGE = np.dstack([(_LEVELS - 16) * 255 / 219, *[(_LEVELS - 128) * 255 / 224 + 128] * 2])
_WIDEN = _FULL_RANGE.round().clip(0, 255).astype(np.uint8)


def to_bgr(frame: RawFrame) -> Image | None:
    """None for a frame whose planes do not fit its size."""
    size = width, height = frame.width, frame.height
    y, u, v = (np.frombuffer(plane, np.uint8) for plane in frame.planes)
    rows, columns = height // 2, width // 2
    if len(u) == ((height + 1) // 2) * ((width + 1) // 2):
        rows, columns = (height + 1) // 2, (width + 1) // 2
    if min(size) < LEAST_SIDE or len(y) != width * height or min(len(u), len(v)) < rows * columns:
        return None
    chroma = (cv2.resize(plane[: rows * columns].reshape(rows, columns), size) for plane in (v, u))
    picture = cv2.merge([y.reshape(height, width), *chroma])
    picture = cv2.cvtColor(
        cv2.LUT(picture, _WIDEN) if frame.limited else picture, cv2.COLOR_YCrCb2BGR
    )
    return np.ascontiguousarray(np.rot90(picture, -(frame.rotation // 90)))
