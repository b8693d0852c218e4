"""What every source of frames provides."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib.util import find_spec
from threading import Event
from typing import NamedTuple

from meetbot.errors import MeetbotError
from meetbot.geometry import Box, Image
from meetbot.meeting import Meeting
from meetbot.people import ChatLine, Person
from meetbot.room.reading import Gap
from meetbot.settings import Settings

LEAST_SIDE, MOST_PIXELS = 16, 8192 * 4608


class Frame(NamedTuple):
    t: float
    """Seconds since the source began."""
    image: Image | None = None
    """The gallery, unless each person has a picture of their own."""
    people: Sequence[Person] | None = None
    """None, except in a call."""
    chat: Sequence[ChatLine] = ()
    gap: Gap | None = None
    """Why no face can be read, if the source knows."""
    heads: int | None = None
    """How many people a call says that it has, in view or not."""


class Source(ABC):
    title: str
    live = False
    """Whether a host is there to be nudged."""
    duration: float | None = None
    """Seconds. An estimate, if there is one, until the frames have run out."""
    damage: str | None = None
    """Why part of the meeting is missing, if it is."""
    hears_speakers = False
    """Whether `Person.speaking` means anything."""
    gives_names = False
    paused = False
    task_until = 0.0
    """The time until which the host has set the room a task."""
    least_gap = 0.0
    """Seconds that a live source leaves between frames, if more than `every`, to spare the CPU."""

    def describe(self, meeting: Meeting) -> None:  # noqa: B027
        """Add what the source knows of the meeting, before its first frame."""

    def needs_labels(self, settings: Settings) -> bool:
        """Whether names must be read from the tiles."""
        wanted = bool(settings.exclude or (settings.per_person and find_spec("rapidocr")))
        return wanted and not self.gives_names

    def pause(self, paused: bool) -> None:
        self.paused = paused

    @abstractmethod
    def frames(self, every: float, region: Box | None, stop: Event) -> Generator[Frame]:
        """BGR frames about `every` seconds apart, cropped to `region`, until `stop` is set.

        Raises MeetbotError, before the first frame, if the source cannot be used.
        """


def prepared_ahead(frames: Generator[Frame], stop: Event) -> Generator[Frame]:
    """The same frames, each made on another thread while the one before is being read."""
    with closing(frames), ThreadPoolExecutor(1, "meetbot-ahead") as thread:
        coming = thread.submit(next, frames, None)
        while (frame := coming.result()) and not stop.is_set():
            coming = thread.submit(next, frames, None)
            yield frame


def check_size(name: str, width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise MeetbotError(f"{name} is {width}x{height}, beyond the limit of 8K. Scale it down.")
    if min(width, height) < LEAST_SIDE:
        raise MeetbotError(f"{name} is {width}x{height}, too small for a face. Give the original.")


def region_of(whole: Box, region: tuple[int, int, int, int] | None) -> Box:
    """The region, which is measured from the top left corner of `whole`."""
    if not region:
        return whole
    part = Box(*region).moved(whole.x, whole.y)
    if part.clipped(whole) != part:
        raise MeetbotError(
            f"The region {','.join(map(str, region))} reaches outside the {whole.w}x{whole.h} "
            "picture. Give X,Y,WIDTH,HEIGHT within it."
        )
    return part
