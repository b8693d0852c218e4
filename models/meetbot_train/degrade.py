"""What a tile does to a face, for evaluation, with a real codec that training never uses."""

from collections.abc import Callable

import cv2
import numpy as np

from meetbot.geometry import Image


def compressed(picture: Image, quality: int) -> Image:
    coded = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    return np.asarray(cv2.imdecode(coded, cv2.IMREAD_UNCHANGED))


def in_a_tile(face: Image, side: int, quality: int, blur: float = 0, light: float = 1) -> Image:
    small = cv2.resize(face, (side, side), interpolation=cv2.INTER_AREA)
    small = cv2.GaussianBlur(small, (0, 0), blur) if blur else small
    return cv2.resize(
        compressed(cv2.convertScaleAbs(small, alpha=light), quality), face.shape[::-1]
    )


def _warped(face: Image, across: float, down: float, shear: float = 0) -> Image:
    linear, middle = np.array([[across, 0], [shear, down]]), np.full(2, (len(face) - 1) / 2)
    transform = np.column_stack([linear, middle - linear @ middle])
    return cv2.warpAffine(face, transform, face.shape[::-1], borderMode=cv2.BORDER_REPLICATE)


def _side_lit(face: Image) -> Image:
    """In grey, coloured light from one side leaves a slope and a change of contrast."""
    return np.asarray(255 * (face / 255) ** 1.3 * np.linspace(0.45, 1, face.shape[1]), np.uint8)


CONDITIONS: dict[str, Callable[[Image], Image]] = {
    "clean": lambda face: face,
    "32 px, compressed": lambda face: in_a_tile(face, 32, 50),
    "24 px, compressed": lambda face: in_a_tile(face, 24, 50),
    "blurred": lambda face: in_a_tile(face, 48, 90, blur=1.2),
    "dim": lambda face: in_a_tile(face, 48, 75, light=0.3),
    "lit from one side": _side_lit,
    "squeezed, as if turned": lambda face: _warped(face, 0.82, 1, 0.1),
    "loose crop": lambda face: _warped(face, 0.83, 0.83),
    "tight crop": lambda face: _warped(face, 1.2, 1.2),
}
