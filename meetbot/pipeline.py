"""From a source's frames to room readings."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, nullcontext
from threading import Event
from typing import NamedTuple

import numpy as np

from meetbot.cues.cues import EXPRESSIONS, Sight
from meetbot.cues.paper import understanding
from meetbot.geometry import Box
from meetbot.individuals.readings import PersonReading
from meetbot.individuals.register import Register
from meetbot.people import ChatLine, Person
from meetbot.room.participation import Participation
from meetbot.room.reading import Gap, Reading
from meetbot.room.scorer import Room
from meetbot.room.talk import Talker
from meetbot.settings import Settings
from meetbot.sources.budget import Budget
from meetbot.sources.holes import HoleFinder
from meetbot.sources.source import Frame, Source
from meetbot.vision import NOBODY, TileView, Vision

LEAST_PRESENTER_READINGS = 30


class Step(NamedTuple):
    reading: Reading
    views: list[TileView]
    chat: Sequence[ChatLine]
    people: list[PersonReading]
    """Empty without `per_person`."""
    erased: set[str]
    """The names whose rows must go, as they have just opted out."""
    talk: list[Talker]
    """For the whole meeting so far, as is `presenter`."""
    presenter: list[float] | None
    revised: Sequence[Reading] = ()
    """Earlier readings, put right with hindsight."""


class _Reader:
    def __init__(self, source: Source, settings: Settings, vision: Vision | None) -> None:
        self._source, self._per_person, self._vision = source, settings.per_person, vision
        self._room, self._participation = Room(settings.index), Participation(source.hears_speakers)
        self._register = Register(from_labels=not source.gives_names)
        self._holes = HoleFinder(settings.every)
        self._class_size, self._skipped = settings.class_size, () if source.live else settings.skip
        self._noted: dict[str, int] = {}
        self._presenter, self._presenter_readings = np.zeros(len(EXPRESSIONS)), 0

    def __call__(self, frame: Frame) -> Iterator[Step]:
        if hole := self._holes.before(frame.t, self._source.least_gap):
            yield self._step(Frame(hole.start, gap=Gap.HOLE))
            self._room.skip_to(hole.end)
            self._participation.skip_to(hole.end)
        yield self._step(frame)

    def _step(self, given: Frame) -> Step:
        frame = self._as_ordered(given)
        erased = self._forget(frame.people or ())
        reading, views = self._read_faces(frame)
        if frame.people is not None:
            reading = self._participation.add(reading, frame.people, frame.chat)
        if size := max(self._class_size or 0, len(frame.people or ()) or frame.heads or 0):
            reading = reading._replace(class_size=size)
        people = self._each_person(frame, reading, views) if self._per_person and views else []
        talk, presenter = self._participation.talk, self._presenter_mix(views)
        revised = self._room.revised
        return Step(reading, views, given.chat, people, erased, talk, presenter, revised)

    def _as_ordered(self, frame: Frame) -> Frame:
        if self._source.paused:
            return _blanked(frame)
        tasks = (0.0, self._source.task_until), *self._skipped
        if not frame.gap and any(start <= frame.t < end for start, end in tasks):
            return frame._replace(gap=Gap.TASK)
        return frame

    def _forget(self, people: Sequence[Person]) -> set[str]:
        ignored = [person for person in people if person.ignored]
        numbers = self._vision.feeds.forget(ignored) if self._vision else []
        for number in numbers:
            self._room.forget(number)
        names = [person.name for person in people if person.opted_out]
        return self._register.forget(numbers, names) if self._per_person else set()

    def _read_faces(self, frame: Frame) -> tuple[Reading, list[TileView]]:
        people, vision = frame.people or (), self._vision
        cameras = sharing = None
        if people and frame.gap is not Gap.PAUSED:
            cameras, sharing = sum(p.camera for p in people), any(p.sharing for p in people)
        if frame.gap or not vision:
            self._room.skip_to(frame.t)
            gap = frame.gap or Gap.NO_FACES
            return Reading(frame.t, len(people), 0, gap, cameras=cameras, sharing=sharing), []
        # No picture stands for the time that was missed, so none seems frozen after a hole.
        seen_for = frame.t - self._holes.missed
        if frame.image is not None:
            views = vision.see(frame.image, seen_for)
            cameras, sharing = None, vision.share is not None
        else:
            views = vision.see_each(people, seen_for)
        reading = self._room.read(
            frame.t, [view.sighting for view in views], bool(sharing), cameras
        )
        if reading.gap is Gap.SHARING and frame.image is None:  # the share hides nobody
            reading = reading._replace(gap=Gap.TOO_FEW)
        if frame.people is not None and reading.gap in (Gap.NO_GALLERY, Gap.SPEAKER_VIEW):
            # In a call the view is the bot's own, so the host cannot be told to change it.
            is_blank = frame.image is not None and not views
            reading = reading._replace(gap=Gap.NO_VIDEO if is_blank else Gap.TOO_FEW)
        return reading, views

    def _each_person(
        self, frame: Frame, reading: Reading, views: list[TileView]
    ) -> list[PersonReading]:
        newcomers = self._newcomers(frame, views)
        scores = {} if reading.gap is Gap.BREAK else self._room.scores()
        seated = [view for view in views if view.sighting.sight is not Sight.EMPTY]
        scored = [view for view in seated if view.sighting.person in scores]
        names = self._register.names({view.sighting.person: view.name for view in scored})
        return [
            PersonReading(
                names[number],
                reading.t,
                *scores[number],
                understanding(cues.expression) if cues and cues.expression else None,
            )
            for number, _, cues in (view.sighting for view in scored)
        ] + newcomers

    def _newcomers(self, frame: Frame, views: list[TileView]) -> list[PersonReading]:
        """One row without a score for each listener, so a report can say who was never seen."""
        there = self._listeners(frame, views)
        if not (new := [name for name in there if name not in self._noted]):
            return []
        for name in new:
            self._noted.setdefault(name, NOBODY - 1 - len(self._noted))  # a number that no tile has
        # All at once, as two like names that are in view together are two people.
        spelled = self._register.names({self._noted[name]: name for name in there})
        return [PersonReading.unseen(spelled[self._noted[name]], frame.t) for name in new]

    def _listeners(self, frame: Frame, views: list[TileView]) -> list[str]:
        if frame.image is None:
            return [
                p.name for p in frame.people or () if p.name and not (p.ignored or p.presenting)
            ]
        camera_opts_out = self._source.live and not self._source.gives_names
        return [
            view.name
            for view in views
            if view.name and view.sighting.sight is not Sight.PRESENTER
            if view.sighting.sight.is_camera or not camera_opts_out
        ]

    def _presenter_mix(self, views: list[TileView]) -> list[float] | None:
        for _, sight, cues in (view.sighting for view in views):
            if sight is Sight.PRESENTER and cues and cues.expression:
                self._presenter += cues.expression
                self._presenter_readings += 1
        if self._presenter_readings < LEAST_PRESENTER_READINGS:
            return None
        return [round(share, 3) for share in (self._presenter / self._presenter_readings).tolist()]


def _blanked(frame: Frame) -> Frame:
    """What is left of a frame during a pause, in which an opt-out must still erase."""
    quiet = frame.people and [p._replace(speaking=False, hand=False) for p in frame.people]
    return Frame(frame.t, people=quiet, gap=Gap.PAUSED)


def read_room(source: Source, settings: Settings, stop: Event) -> Generator[Step]:
    with closing(
        source.frames(settings.every, settings.region and Box(*settings.region), stop)
    ) as frames:
        # A source that cannot be used says so before any model is loaded.
        if not (frame := next(frames, None)):
            return
        faceless = settings.signals == "participation" and frame.people is not None
        labels = source.needs_labels(settings)
        with nullcontext() if faceless else Vision(settings, labels, source.live) as vision:
            read, budget = _Reader(source, settings, vision), Budget(settings.cpu, settings.every)
            while frame:
                yield from read(frame)
                if source.live:
                    source.least_gap = budget.gap_after(frame.t)
                frame = next(frames, None)
