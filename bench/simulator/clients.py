"""Meeting windows as Zoom, Meet, Teams and BigBlueButton draw them, with or without a share."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from bench.simulator.slides import filling, text_width, write
from meetbot.demo.gallery import Colour, Style
from meetbot.geometry import Box, Image

WHITE = (245, 245, 245)
PLACES = ("left", "right", "top", "bottom", "corner")
BORDERS = {
    "green": (89, 217, 35),
    "yellow-green": (90, 225, 190),
    "pale yellow": (160, 235, 235),
    "teal": (170, 165, 30),
    "blue": (246, 157, 102),
    "violet": (245, 133, 127),
}
_SYLLABLES = ["an", "bel", "cor", "da", "el", "fi", "mar", "no", "ri", "sa", "tho", "vik"]


class Guest(NamedTuple):
    name: str
    avatar: Image | None = None
    """Shown while the camera is off, in place of the name or initial."""


def guest(rng: np.random.Generator, avatar: Image | None = None) -> Guest:
    words = ("".join(rng.choice(_SYLLABLES, rng.integers(1, 4))) for _ in range(rng.integers(1, 3)))
    return Guest(" ".join(words).title(), avatar)


class Arrangement(NamedTuple):
    tiles: list[Box]
    share: Box | None = None


@dataclass(frozen=True)
class Client:
    style: Style
    label: float = 13
    """The height of a name in the corner, or 0 where names are hidden."""
    plate: bool = True
    round_avatars: bool = False
    crops: bool = False
    """Whether a feed is cropped to fill its tile, rather than set between bars."""
    panel: Box | None = None
    strip: float = 0.16
    """The width of a strip's tiles, as a share of the window's."""
    border: Colour = BORDERS["green"]

    def _stage(self) -> Box:
        stage = self.style.stage()
        if not self.panel:
            return stage
        return stage._replace(x=0 if self.panel.x else self.panel.w, w=stage.w - self.panel.w)

    def gallery(self, count: int) -> Arrangement:
        return Arrangement(self.style.boxes(count, self._stage()))

    def sharing(self, count: int, place: str, shrink: bool = False) -> Arrangement:
        """`count` tiles, or without `shrink` as many as fit. In the corner they cover the share."""
        stage, gap = self._stage(), self.style.gap
        w, aspect = round(self.strip * self.style.size[0]), max(self.style.aspect, 4 / 3)
        if shrink:
            across = place in ("top", "bottom")
            w = min(w, stage.w // count - gap if across else int((stage.h // count - gap) * aspect))
        h = round(w / aspect)
        if place in ("top", "bottom"):
            count = min(count, stage.w // (w + gap))
            left = stage.x + (stage.w - count * (w + gap) + gap) // 2
            y = gap if place == "top" else stage.h - h - gap
            tiles = [Box(left + n * (w + gap), y, w, h) for n in range(count)]
            rest = stage._replace(y=h + 2 * gap if place == "top" else 0, h=stage.h - h - 2 * gap)
        else:
            count = min(count, stage.h // (h + gap))
            top = 0 if place == "corner" else (stage.h - count * (h + gap) + gap) // 2
            x = stage.x + gap if place == "left" else stage.right - w - gap
            tiles = [Box(x, top + n * (h + gap), w, h) for n in range(count)]
            rest = stage._replace(w=stage.w - w - 2 * gap)
            rest = {"left": rest.moved(w + 2 * gap, 0), "right": rest, "corner": stage}[place]
        return Arrangement(tiles, Style(gap=gap).boxes(1, rest)[0])

    def draw(
        self,
        arrangement: Arrangement,
        guests: Sequence[Guest],
        pictures: Sequence[Image | None],
        content: Image | None = None,
        speaker: int | None = None,
    ) -> Image:
        frame = self.style.window()
        if panel := self.panel:
            light = not self.round_avatars
            cv2.rectangle(frame, panel, WHITE if light else (44, 42, 42), cv2.FILLED)
            for one, y in zip(guests, range(60, panel.h, panel.h // 16), strict=False):
                ink = (40, 40, 40) if light else WHITE
                write(frame, one.name, (panel.x + 20, y), panel.h / 50, ink)
        if (share := arrangement.share) and content is not None:
            share.crop(frame)[:] = filling(content, share.w, share.h)
        for box, one, picture in zip(arrangement.tiles, guests, pictures, strict=False):
            self._paint(frame, box, one, picture)
        if speaker is not None:
            cv2.rectangle(frame, arrangement.tiles[speaker], self.border, len(frame) // 360)
        return frame

    def _paint(self, frame: Image, box: Box, one: Guest, picture: Image | None) -> None:
        if picture is None:
            picture = self._placeholder(box, one)
        elif self.crops and picture.shape[1] > picture.shape[0]:
            picture = filling(picture, box.w, box.h)
        self.style.paint(frame, box, picture, "")
        if size := self.label:
            tile, margin = box.crop(frame), round(size * (0.4 if self.plate else 0.9))
            if self.plate:
                plate = tile[-round(1.7 * size) :, : text_width(one.name, size) + 2 * margin]
                plate //= 3
            write(tile, one.name, (margin, box.h - margin), size, WHITE)

    def _placeholder(self, box: Box, one: Guest) -> Image:
        tile = np.full((box.h, box.w, 3), self.style.empty, np.uint8)
        if not self.round_avatars:
            side = min(box.w, box.h)
            if one.avatar is not None:
                tile[:side, (box.w - side) // 2 :][:, :side] = filling(one.avatar, side, side)
                return tile
            size = min(box.h / 7, 0.85 * box.w * 20 / text_width(one.name, 20))
            at = (box.w - text_width(one.name, size)) / 2, box.h / 2 + size / 3
            write(tile, one.name, at, size, WHITE)
            return tile
        side = round(0.4 * box.h)
        if one.avatar is None:
            colour = [60 + 37 * ord(letter) % 150 for letter in (one.name * 3)[:3]]
            disc = np.full((side, side, 3), colour, np.uint8)
            write(disc, one.name[0], (0.35 * side, 0.68 * side), side / 2, WHITE)
        else:
            disc = filling(one.avatar, side, side)
        inside = np.hypot(*(np.indices((side, side)) - (side - 1) / 2)) < side / 2
        place = Box((box.w - side) // 2, (box.h - side) // 2, side, side)
        place.crop(tile)[inside] = disc[inside]
        return tile


def random_client(rng: np.random.Generator, size: tuple[int, int]) -> Client:
    scale = size[1] / 720

    def pixels(*choices: int) -> int:
        return round(scale * int(rng.choice(choices)))

    toolbar, kind = pixels(0, 48, 72), rng.choice(["zoom", "zoom", "file", "meet", "teams", "bbb"])
    if kind == "zoom":
        gap, ground = pixels(0, 2, 4, 6), [(0, 0, 0), (17, 17, 17), (26, 26, 26), (25, 22, 20)]
        corner = pixels(0, 6) if gap else 0
        style = Style(size, ground[rng.integers(4)], (36, 36, 36), 16 / 9, gap, corner, toolbar)
        client = Client(style, label=pixels(0, 10, 11, 13))
    elif kind == "file":  # Zoom's recordings, in which a tile with no video has no outline at all
        client = Client(Style(size, (0, 0, 0), (0, 0, 0), 16 / 9, 0, 0, 0), label=pixels(0, 11, 13))
    elif kind == "meet":
        aspect = float(rng.uniform(1.1, 1.8))
        style = Style(size, (36, 33, 32), (67, 64, 60), aspect, pixels(10), pixels(8), toolbar)
        client = Client(style, pixels(11, 13), plate=False, round_avatars=True, crops=True)
    elif kind == "teams":
        aspect = float(rng.uniform(1.3, 1.8))
        style = Style(size, (26, 26, 27), (45, 44, 45), aspect, pixels(0, 2, 3), 0, toolbar)
        client = Client(style, pixels(10, 12), round_avatars=True, crops=True)
    else:
        style = Style(size, (42, 23, 6), (20, 20, 20), 4 / 3, pixels(3, 5), pixels(4), toolbar)
        client = Client(style, pixels(10, 12), round_avatars=True)
    width = round(0.2 * size[0])
    panel = Box(0 if kind == "bbb" else size[0] - width, 0, width, size[1] - toolbar)
    return dataclasses.replace(
        client,
        panel=panel if kind != "file" and rng.random() < 0.25 else None,
        strip=float(rng.uniform(0.12, 0.2)),
        border=list(BORDERS.values())[rng.integers(len(BORDERS))],
    )
