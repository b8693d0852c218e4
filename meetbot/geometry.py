"""Pictures and rectangles."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

# Rows x columns x BGR bytes, or grey bytes. OpenCV's stubs cannot promise the element type.
Image = NDArray[Any]
Floats = NDArray[np.floating[Any]]


class Box(NamedTuple):
    x: int
    y: int
    w: int
    h: int

    @classmethod
    def of(cls, image: Image) -> Self:
        return cls(0, 0, image.shape[1], image.shape[0])

    @classmethod
    def between(cls, left: float, top: float, right: float, bottom: float) -> Self:
        x, y = round(left), round(top)
        return cls(x, y, round(right) - x, round(bottom) - y)

    @classmethod
    def around(cls, boxes: "Sequence[Box]") -> Self:
        left, top = min(box.x for box in boxes), min(box.y for box in boxes)
        return cls.between(left, top, max(b.right for b in boxes), max(b.bottom for b in boxes))

    @property
    def right(self) -> int:
        return self.x + self.w

    @property
    def bottom(self) -> int:
        return self.y + self.h

    @property
    def area(self) -> int:
        return self.w * self.h

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.w / 2, self.y + self.h / 2

    def holds(self, point: tuple[float, float]) -> bool:
        return self.x <= point[0] < self.right and self.y <= point[1] < self.bottom

    def clipped(self, other: "Box") -> "Box":
        x, y = max(self.x, other.x), max(self.y, other.y)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box(x, y, max(0, right - x), max(0, bottom - y))

    def overlap(self, other: "Box") -> float:
        """Intersection over union."""
        shared = self.clipped(other).area
        return shared / max(1, self.area + other.area - shared)

    def moved(self, dx: int, dy: int) -> "Box":
        return Box(self.x + dx, self.y + dy, self.w, self.h)

    def widened(self, margin: int) -> "Box":
        return Box(self.x - margin, self.y - margin, self.w + 2 * margin, self.h + 2 * margin)

    def part(self, left: float, top: float, right: float, bottom: float) -> "Box":
        """Between these shares of the width and height."""
        x, y, w, h = self
        return Box.between(x + left * w, y + top * h, x + right * w, y + bottom * h)

    def scaled(self, factor: float) -> "Box":
        return Box.between(*(side * factor for side in (self.x, self.y, self.right, self.bottom)))

    def crop(self, image: Image) -> Image:
        """A view of the part of `image` that lies inside the box."""
        return image[max(0, self.y) : max(0, self.bottom), max(0, self.x) : max(0, self.right)]
