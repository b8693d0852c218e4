"""Things that people share, most of them made to be mistaken for a gallery."""

from collections.abc import Callable
from functools import lru_cache

import cv2
import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont

from meetbot.demo.gallery import Colour, Style
from meetbot.geometry import Box, Image

Camera = Callable[[], Image]
"""A picture of somebody who is not in the meeting."""
KINDS = ("text", "panel", "cards", "portraits", "photos", "chart", "video", "gallery")
WORDS = [
    "the",
    "of",
    "energy",
    "model",
    "results",
    "week",
    "price",
    "review",
    "next",
    "sample",
    "data",
    "why",
    "first",
    "method",
]
PAPERS = [(255, 255, 255), (255, 255, 255), (240, 240, 240), (225, 240, 250), (240, 215, 180)]
DARK_PAPERS = [(30, 30, 30), (70, 35, 15), (0, 0, 0)]


@lru_cache(maxsize=512)
def _lettering(text: str, size: int) -> Image:
    """Opacity from 0 to 1, with the baseline `size` rows down."""
    font = ImageFont.load_default(size)
    canvas = PIL.Image.new("L", (round(font.getlength(text)) + 1, round(1.3 * size)))
    ImageDraw.Draw(canvas).text((0, size), text, 255, font, anchor="ls")
    return np.asarray(canvas, np.float32)[..., None] / 255


def write(picture: Image, text: str, at: tuple[float, float], size: float, ink: Colour) -> None:
    letters = _lettering(text, round(size))
    place = Box.of(letters).moved(round(at[0]), round(at[1] - size))
    paper = place.crop(picture)
    opacity = place.clipped(Box.of(picture)).moved(-place.x, -place.y).crop(letters)
    paper[:] = paper + opacity * (np.array(ink, np.float32) - paper)


def text_width(text: str, size: float) -> int:
    return int(_lettering(text, round(size)).shape[1])


def filling(picture: Image, width: int, height: int) -> Image:
    """The middle of the picture, scaled to fill that size."""
    scale = min(picture.shape[1] / width, picture.shape[0] / height)
    w, h = round(width * scale), round(height * scale)
    middle = Box((picture.shape[1] - w) // 2, (picture.shape[0] - h) // 2, w, h).crop(picture)
    method = cv2.INTER_AREA if scale > 1.5 else cv2.INTER_LINEAR
    return cv2.resize(middle, (width, height), interpolation=method)


class _Page:
    """1280 by 720, with a title."""

    def __init__(self, rng: np.random.Generator, camera: Camera) -> None:
        self._rng, self._camera = rng, camera
        dark = rng.random() < 0.25
        papers = DARK_PAPERS if dark else PAPERS
        self.ink: Colour = (235, 235, 235) if dark else (40, 30, 30)
        self.card: Colour = (58, 52, 50) if dark else (250, 250, 250)
        self.image = np.full((720, 1280, 3), papers[rng.integers(len(papers))], np.uint8)
        if rng.random() < 0.4:
            cv2.rectangle(self.image, (0, 0, 1280, 96), self._colour(), cv2.FILLED)
        write(self.image, self._words(3).title(), (60, 70), 44, self.ink)

    def _colour(self) -> Colour:
        blue, green, red = self._rng.integers(20, 230, 3).tolist()
        return blue, green, red

    def _words(self, most: int) -> str:
        return " ".join(self._rng.choice(WORDS, self._rng.integers(1, most + 1)))

    def _cells(self, aspect: float) -> list[Box]:
        style = Style(aspect=aspect, gap=int(self._rng.integers(10, 60)))
        return style.boxes(int(self._rng.integers(1, 13)), Box(40, 110, 1200, 580))

    def text(self) -> None:
        size = int(self._rng.integers(16, 36))
        for y in range(170, int(self._rng.integers(260, 680)), 2 * size):
            write(self.image, f"- {self._words(8)}", (90, y), size, self.ink)

    def panel(self) -> None:
        self.image[:] = self._colour()
        margins = self._rng.integers(0, 200, 4).tolist()
        panel = Box.between(margins[0], margins[1], 1280 - margins[2], 720 - margins[3])
        cv2.rectangle(self.image, panel, (255, 255, 255), cv2.FILLED)
        write(self.image, self._words(4), (panel.x + 200, panel.centre[1]), 40, (30, 30, 30))

    def cards(self) -> None:
        for box in self._cells(self._rng.uniform(0.7, 1.8)):
            cv2.rectangle(self.image, box, self.card, cv2.FILLED)
            cv2.rectangle(self.image, box, (170, 170, 170))
            centre = round(box.centre[0]), round(box.y + 0.42 * box.h)
            cv2.circle(self.image, centre, box.h // 5, self._colour(), cv2.FILLED, cv2.LINE_AA)
            write(self.image, self._words(2), (box.x + 10, box.bottom - 14), 16, self.ink)

    def portraits(self, aspects: tuple[float, ...] = (0.75, 1.0)) -> None:
        for box in self._cells(self._rng.choice(aspects)):
            box.crop(self.image)[:] = filling(self._camera(), box.w, box.h)
            write(self.image, self._words(2), (box.x, box.bottom + 14), 13, self.ink)

    def photos(self) -> None:
        self.portraits((4 / 3, 1.5, 16 / 9))

    def chart(self) -> None:
        colour = self._colour()
        for y in range(160, 680, 100):
            cv2.line(self.image, (80, y), (1200, y), (150, 150, 150))
        for x in range(140, 1100, 170):
            top = int(self._rng.integers(160, 560))
            cv2.rectangle(self.image, (x, top), (x + 130, 660), colour, cv2.FILLED)

    def video(self) -> None:
        self.image = filling(self._camera(), 1280, 720)

    def gallery(self) -> None:
        self.image = Style().draw([self._camera() for _ in range(self._rng.integers(4, 13))])


def slide(kind: str, rng: np.random.Generator, camera: Camera) -> Image:
    page = _Page(rng, camera)
    getattr(page, kind)()
    return page.image
