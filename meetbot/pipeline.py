"""From a source's frames to room readings."""

import itertools
from collections.abc import Generator
from contextlib import closing
from threading import Event

from meetbot.geometry import Box
from meetbot.room.reading import Reading
from meetbot.room.scorer import Room
from meetbot.settings import Settings
from meetbot.sources.source import Source
from meetbot.vision import TileView, Vision


def read_room(
    source: Source, settings: Settings, stop: Event
) -> Generator[tuple[Reading, list[TileView]]]:
    """Each reading, with the tiles that it was made from."""
    with closing(
        source.frames(settings.every, settings.region and Box(*settings.region), stop)
    ) as frames:
        # A source that cannot be used says so before any model is loaded.
        first = list(itertools.islice(frames, 1))
        with Vision(settings) as vision:
            room = Room(settings.index)
            for t, image in itertools.chain(first, frames):
                views = vision.see(image, t)
                yield room.read(t, [view.sighting for view in views]), views
