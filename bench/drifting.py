"""How often each filmed clip counts as drifting, in a compressed gallery, from its first frame."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
import typer

from bench.data import clip, clip_names
from bench.simulator import pixels
from meetbot.demo.gallery import Style
from meetbot.geometry import Image
from meetbot.room.scorer import Room
from meetbot.settings import Settings
from meetbot.vision import Vision

ATTENDING, MOST_DRIFTING = ("facing", "speaking", "smiling"), 0.01
SECONDS, FRAMES_A_SECOND = 240, 7


def gallery(style: Style, names: list[str]) -> Iterator[Image]:
    clips = [clip(name, style.boxes(len(names))[0].h) for name in names]
    for second in range(SECONDS):
        frame = second * FRAMES_A_SECOND
        yield style.draw([frames[frame % len(frames)] for frames in clips], names)


def drifting(video: Path, count: int) -> dict[str, list[list[bool]]]:
    """With and without expression, each tile's readings."""
    rooms = {"expression": Room(), "behaviour": Room()}
    verdicts: dict[str, list[list[bool]]] = {name: [[] for _ in range(count)] for name in rooms}
    with Vision(Settings(signals="expression")) as vision, av.open(video) as container:
        for t, frame in enumerate(container.decode(video=0)):
            seen = [view.sighting for view in vision.see(frame.to_ndarray(format="bgr24"), t)]
            plain = [s._replace(cues=s.cues and s.cues._replace(expression=None)) for s in seen]
            for (name, room), sightings in zip(rooms.items(), (seen, plain), strict=True):
                room.read(t, sightings)
                scores = room.scores()
                for tile, sighting in zip(verdicts[name], sightings, strict=True):
                    if sighting.person in scores:
                        tile.append(not scores[sighting.person][1])
    return verdicts


def main(crf: int = 28) -> None:
    names, missed = clip_names(), False
    with tempfile.TemporaryDirectory() as folder:
        frames = gallery(Style((1440, 810)), names)
        verdicts = drifting(pixels.write_video(Path(folder, "a.mp4"), frames, crf=crf), len(names))
    for signals, tiles in verdicts.items():
        by_name = dict(zip(names, tiles, strict=True))
        share = np.mean([v for n in names if n.endswith(ATTENDING) for v in by_name[n]])
        missed |= bool(share >= MOST_DRIFTING)
        print(f"{signals}: {share:.2%} of the readings of {', '.join(ATTENDING)} clips")
        print(" ", ", ".join(f"{n} {np.mean(v):.0%}" for n, v in by_name.items() if any(v)))
    raise typer.Exit(missed)


if __name__ == "__main__":
    typer.run(main)
