"""Draws a meeting window around people's pictures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from meetbot.geometry import Box, Image

Colour = tuple[int, int, int]


@dataclass(frozen=True)
class Style:
    size: tuple[int, int] = (1280, 720)
    ground: Colour = (26, 26, 26)
    empty: Colour = (36, 36, 36)
    aspect: float = 16 / 9
    gap: int = 6
    corner: int = 8
    toolbar: int = 56

    def stage(self) -> Box:
        return Box(0, 0, self.size[0], self.size[1] - self.toolbar)

    def boxes(self, count: int, stage: Box | None = None) -> list[Box]:
        """The largest equal tiles that fit, with the last row centred."""
        area = stage or self.stage()

        def width_with(columns: int) -> int:
            height = (area.h - self.gap) / math.ceil(count / columns) - self.gap
            return int(min((area.w - self.gap) / columns - self.gap, height * self.aspect))

        columns = max(range(1, count + 1), key=width_with)
        w = width_with(columns)
        h, rows = int(w / self.aspect), math.ceil(count / columns)
        top = area.y + (area.h - rows * (h + self.gap) + self.gap) // 2
        boxes = []
        for row in range(rows):
            across = min(columns, count - row * columns)
            left = area.x + (area.w - across * (w + self.gap) + self.gap) // 2
            boxes += [
                Box(left + i * (w + self.gap), top + row * (h + self.gap), w, h)
                for i in range(across)
            ]
        return boxes

    def window(self) -> Image:
        width, height = self.size
        frame = np.zeros((height, width, 3), np.uint8)
        cv2.rectangle(frame, (0, 0, width, height), self.ground, cv2.FILLED)
        for button in range(-3, 4) if self.toolbar else ():
            centre = width // 2 + button * self.toolbar, height - self.toolbar // 2
            colour = (48, 56, 204) if button == 3 else (74, 72, 70)
            cv2.circle(frame, centre, self.toolbar // 3, colour, cv2.FILLED, cv2.LINE_AA)
        return frame

    def paint(self, frame: Image, box: Box, picture: Image | None, label: str) -> None:
        """One tile. With no picture, the camera is off."""
        tile, r = box.crop(frame), self.corner
        corners = [
            (slice(y, y + r), slice(x, x + r)) for y in (0, box.h - r) for x in (0, box.w - r)
        ]
        behind = [tile[corner].copy() for corner in corners]
        cv2.rectangle(frame, box, self.empty, cv2.FILLED)
        if picture is None:
            _write(tile, label, (round(0.33 * box.w), round(0.53 * box.h)), box.h / 280)
        else:
            width = round(picture.shape[1] * box.h / picture.shape[0])
            method = cv2.INTER_AREA if width < picture.shape[1] / 1.5 else cv2.INTER_LINEAR
            scaled = cv2.resize(picture, (width, box.h), interpolation=method)
            shown = min(width, box.w)
            tile[:, (box.w - shown) // 2 :][:, :shown] = scaled[:, (width - shown) // 2 :][
                :, :shown
            ]
        _write(tile, label, (8, box.h - 8), 0.4)
        ys, xs = np.ogrid[-r:r, -r:r]
        outside = np.hypot(ys + 0.5, xs + 0.5) > r
        quarters = outside[:r, :r], outside[:r, r:], outside[r:, :r], outside[r:, r:]
        for corner, original, quarter in zip(corners, behind, quarters, strict=True):
            tile[corner][quarter] = original[quarter]

    def draw(self, pictures: Sequence[Image | None], labels: Sequence[str] = ()) -> Image:
        frame = self.window()
        for number, box in enumerate(self.boxes(len(pictures))):
            self.paint(
                frame, box, pictures[number], labels[number] if labels else f"Guest {number + 1}"
            )
        return frame


def _write(tile: Image, text: str, at: tuple[int, int], scale: float) -> None:
    cv2.putText(tile, text, at, cv2.FONT_HERSHEY_SIMPLEX, scale, (240, 240, 240), 1, cv2.LINE_AA)
