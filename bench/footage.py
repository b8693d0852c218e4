"""Galleries of filmed people who all face the camera, as frames and as 25 fps H.264."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np

from bench.simulator import actors, pixels
from bench.simulator.script import Act
from meetbot.demo.gallery import Style
from meetbot.geometry import Image

FPS = 25
LOOP_FRAMES = 137  # not whole seconds, so that readings keep falling on new frames


class Gallery(NamedTuple):
    tiles: int
    height: int
    seed: int

    def __str__(self) -> str:
        return f"{self.tiles} tiles at {self.height}p"

    @property
    def style(self) -> Style:
        return Style((self.height * 16 // 9, self.height), toolbar=0)

    def frames(self, step: int = 1) -> Iterator[Image]:
        """Without end. The people move by `step` frames of their clips from one to the next."""
        rng, height = np.random.default_rng(self.seed), self.style.boxes(self.tiles)[0].h
        cast = [actors.filmed(rng, {Act.FACING}, min(height, 360)) for _ in range(self.tiles)]
        for frame in itertools.count(0, step):
            yield self.style.draw(pixels.pictures(cast, [Act.FACING] * self.tiles, frame))

    def video(self, folder: Path, seconds: int) -> Path:
        loop = folder / f"{self}.mp4"
        if not loop.exists():
            pixels.write_video(loop, itertools.islice(self.frames(), LOOP_FRAMES), FPS)
        return looped(loop, seconds)


def galleries(seed: int) -> list[Gallery]:
    sizes = [(1, 1080), (9, 1080), (25, 1080), (49, 1080), (25, 720), (25, 2160)]
    return [Gallery(tiles, height, seed) for tiles, height in sizes]


def looped(loop: Path, seconds: int) -> Path:
    """The video over and over for about `seconds`, with no new encoding."""
    path = loop.with_stem(f"{loop.stem}, {seconds} s")
    with av.open(path, "w") as longer, av.open(loop) as short:
        stream = short.streams.video[0]
        assert stream.duration and stream.time_base
        copy = longer.add_stream_from_template(stream)
        for start in range(0, int(seconds / stream.time_base), stream.duration):
            short.seek(0)
            for packet in short.demux(stream):
                if packet.pts is not None and packet.dts is not None:
                    packet.pts, packet.dts = packet.pts + start, packet.dts + start
                    packet.stream = copy
                    longer.mux(packet)
    return path
