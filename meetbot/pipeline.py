"""From a source's frames to room readings."""

import itertools
from collections.abc import Generator, Sequence
from contextlib import closing, nullcontext
from threading import Event
from typing import NamedTuple

from meetbot.geometry import Box
from meetbot.people import ChatLine
from meetbot.room.participation import Participation
from meetbot.room.reading import Gap, Reading
from meetbot.room.scorer import Room
from meetbot.room.talk import Talker
from meetbot.settings import Settings
from meetbot.sources.source import Frame, Source
from meetbot.vision import TileView, Vision


class Step(NamedTuple):
    reading: Reading
    views: list[TileView]
    chat: Sequence[ChatLine]
    talk: list[Talker]
    """For the whole meeting so far."""


def _read_faces(frame: Frame, vision: Vision | None, room: Room) -> tuple[Reading, list[TileView]]:
    people = frame.people or ()
    for person in people:
        if vision and person.ignored and (number := vision.feeds.forget(person)) is not None:
            room.forget(number)
    if frame.gap or not vision:
        return Reading(frame.t, len(people), 0, frame.gap or Gap.NO_FACES), []
    has_gallery = frame.image is not None
    if frame.image is not None:
        views = vision.see(frame.image, frame.t)
    else:
        views = vision.see_each(people, frame.t)
    reading = room.read(frame.t, [view.sighting for view in views])
    if frame.people is not None and reading.gap in (Gap.NO_GALLERY, Gap.SPEAKER_VIEW):
        # In a call the view is the bot's own, so the host cannot be told to change it.
        reading = reading._replace(gap=Gap.NO_VIDEO if has_gallery and not views else Gap.TOO_FEW)
    return reading, views


def _blanked(frame: Frame) -> Frame:
    """What is left of a frame during a pause, in which an opt-out must still erase."""
    quiet = frame.people and [p._replace(speaking=False, hand=False) for p in frame.people]
    return Frame(frame.t, people=quiet, gap=Gap.PAUSED)


def read_room(source: Source, settings: Settings, stop: Event) -> Generator[Step]:
    with closing(
        source.frames(settings.every, settings.region and Box(*settings.region), stop)
    ) as frames:
        # A source that cannot be used says so before any model is loaded.
        if not (first := next(frames, None)):
            return
        faceless = settings.signals == "participation" and first.people is not None
        with nullcontext() if faceless else Vision(settings) as vision:
            room, participation = Room(settings.index), Participation(source.hears_speakers)
            for frame in itertools.chain([first], frames):
                seen = _blanked(frame) if source.paused else frame
                reading, views = _read_faces(seen, vision, room)
                if seen.people is not None:
                    reading = participation.add(reading, seen.people, seen.chat)
                yield Step(reading, views, frame.chat, participation.talk)
