"""Plays a script as a gallery on a screen, and writes it as a compressed video."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from bench.simulator.actors import Actor
from bench.simulator.script import Act, Script
from meetbot.demo.gallery import Style
from meetbot.geometry import Box, Image

GROUNDS = [(0, 0, 0), (17, 17, 17), (26, 26, 26), (25, 22, 20), (36, 33, 32)]


def random_style(rng: np.random.Generator, size: tuple[int, int]) -> Style:
    """Something like Zoom or like Meet."""
    scale = size[1] / 720
    toolbar = round(scale * rng.choice([0, 48, 72]))
    if rng.random() < 0.35:
        aspect = float(rng.uniform(1.1, 1.8))
        return Style(
            size, GROUNDS[-1], (67, 64, 60), aspect, round(10 * scale), round(8 * scale), toolbar
        )
    gap, corner = (round(scale * rng.choice(choices)) for choices in ([0, 2, 4, 6], [0, 6]))
    return Style(
        size, GROUNDS[rng.integers(4)], (36, 36, 36), 16 / 9, gap, corner * bool(gap), toolbar
    )


def on_desktop(window: Image, size: tuple[int, int], rng: np.random.Generator) -> tuple[Image, Box]:
    """The window among others on a wallpaper, and where it is."""
    desktop = cv2.resize(
        rng.integers(30, 220, (3, 4, 3), np.uint8), size, interpolation=cv2.INTER_CUBIC
    )
    for _ in range(2):
        x, y, w, h = (rng.uniform(0.02, 0.55, 4) * (size * 2)).astype(int).tolist()
        cv2.rectangle(desktop, (x, y, w, h), (240, 240, 240), cv2.FILLED)
        for line in range(y + 30, y + h, 26):
            cv2.putText(desktop, "Agenda and notes", (x + 8, line), 0, 0.6, (40, 40, 40))
    height, width = window.shape[:2]
    place = Box(
        int(rng.integers(size[0] - width + 1)),
        int(rng.integers(size[1] - height + 1)),
        width,
        height,
    )
    place.crop(desktop)[:] = window
    return desktop, place


def pictures(actors: Sequence[Actor], acts: Iterable[int], frame: int) -> list[Image | None]:
    return [
        None if act == Act.OFF else actor(Act(act), frame)
        for actor, act in zip(actors, acts, strict=True)
    ]


def gallery(
    style: Style,
    actors: Sequence[Actor],
    script: Script,
    fps: int = 1,
    seatings: dict[int, list[int]] | None = None,
) -> Iterator[Image]:
    """`seatings` says, for any second, who is shown from then on and in what order."""
    seating = list(range(len(actors)))
    for second, acts in enumerate(script):
        seating = (seatings or {}).get(second, seating)
        for frame in range(second * fps, (second + 1) * fps):
            shown = pictures([actors[n] for n in seating], acts[seating], frame)
            yield style.draw(shown, [f"Guest {n + 1}" for n in seating])


def write_video(
    path: Path, frames: Iterable[Image | None], fps: int | Fraction = 1, crf: int = 26
) -> Path:
    """None in place of a frame leaves a hole in the timestamps."""
    with av.open(path, "w") as container:
        options = {"crf": str(crf), "preset": "superfast", "g": str(round(max(10, 2 * fps)))}
        stream = container.add_stream("libx264", fps, options)
        for number, image in enumerate(frames):
            if image is None:
                continue
            if number == 0:
                stream.cctx.height, stream.cctx.width = image.shape[:2]
            picture = av.VideoFrame.from_ndarray(image, "bgr24")
            picture.pts = number
            container.mux(stream.encode(picture))
        container.mux(stream.encode())
    return path
