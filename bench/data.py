"""The evaluation data, which is not part of the project. MEETBOT_DATA says where it is."""

import csv
from collections.abc import Iterable
from functools import lru_cache

import av
import cv2

from meetbot.cues.cues import Cues
from meetbot.geometry import Image
from meetbot.vision import Vision
from meetbot_train.fer import data_folder


def table(name: str) -> list[dict[str, str]]:
    with (data_folder() / name).open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def clip_names() -> list[str]:
    return sorted(path.stem for path in (data_folder() / "clips").glob("*.mp4"))


@lru_cache(maxsize=32)
def clip(name: str, height: int | None = None) -> list[Image]:
    with av.open(data_folder() / "clips" / f"{name}.mp4") as container:
        frames = (frame.to_ndarray(format="bgr24") for frame in container.decode(video=0))
        return [scaled(frame, height / len(frame)) if height else frame for frame in frames]


def scaled(picture: Image, factor: float) -> Image:
    return cv2.resize(picture, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)


def padded(crop: Image, rows: int, columns: int) -> Image:
    """A tight face crop with room around it, in colour."""
    colour = crop if crop.ndim == 3 else cv2.cvtColor(crop, cv2.COLOR_GRAY2BGR)
    return cv2.copyMakeBorder(colour, rows, rows, columns, columns, cv2.BORDER_REPLICATE)


def cues_of(vision: Vision, pictures: Iterable[Image]) -> list[Cues | None]:
    """What `meetbot inspect --single` measures in each picture."""
    return [vision.inspect(picture, single=True)[0].sighting.cues for picture in pictures]
