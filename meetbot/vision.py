"""From a frame to a sighting of each person in it. No pixel goes further than this."""

import logging
import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, Self, TypeVar

import cv2

from meetbot.cues.cues import Sight, Sighting
from meetbot.errors import MeetbotError
from meetbot.faces.expression import ExpressionModel, framed
from meetbot.faces.landmarks import features
from meetbot.faces.reader import Face, FaceReader
from meetbot.faces.turns import Turns
from meetbot.geometry import Box, Image
from meetbot.individuals.labels import Labels
from meetbot.people import Person
from meetbot.settings import Settings, note_unanswered_eu_question
from meetbot.sources.source import region_of
from meetbot.tiles.avatars import is_avatar
from meetbot.tiles.crowd import crowd_in
from meetbot.tiles.feeds import Feeds
from meetbot.tiles.layout import Layout, even_grid, find_scene
from meetbot.tiles.look import Look
from meetbot.tiles.scene import Scene
from meetbot.tiles.seating import Seating
from meetbot.tiles.speaker import MOST_SPEAKERS, speakers
from meetbot.tiles.track import TRUSTED_PRESENCE, Track, faceless, legibility

log = logging.getLogger(__name__)

MOST_THREADS = 4
MOST_IN_BATCH = 13
STAGE_SIZE = 3  # a tile this many times the usual area is the one on stage in speaker view
# A step this long, in seconds and against the one before, is a hole and not time watched.
LEAST_HOLE, HOLE_TO_STEP = 10.0, 4
NOBODY = -1


class TileView(NamedTuple):
    tile: Box
    sighting: Sighting
    face: Face | None = None
    """In the tile's own coordinates."""
    name: str | None = None


_Item = TypeVar("_Item")
_Read = tuple[TileView, Image | None]
"""A view, and its picture if the face in it is fit to be measured."""
_UNSEEN: _Read = TileView(Box(0, 0, 0, 0), Sighting(NOBODY, Sight.OFF)), None


def thread_count() -> int:
    return min(MOST_THREADS, cv2.getNumberOfCPUs())  # which knows a container's share


class Vision:
    """Follows a meeting through `see` or `see_each`, or takes unrelated pictures in `inspect`."""

    def __init__(self, settings: Settings, read_labels: bool = False, live: bool = False) -> None:
        if settings.signals == "participation":
            raise MeetbotError(
                'signals = "participation" reads no faces, and a picture offers nothing else. '
                'Set signals = "behaviour" to use head pose and eye opening without expressions.'
            )
        cv2.setNumThreads(1)  # the pool below already fills the cores
        self._settings = settings
        self._labels = Labels(settings.exclude) if read_labels else None
        self._threads = thread_count()
        self._pool = ThreadPoolExecutor(self._threads, "meetbot-vision")
        device, expressions = settings.device, settings.signals == "expression"
        self._reader = FaceReader(settings.detector, settings.detector_model, device)
        self._expression = ExpressionModel(settings.model, device) if expressions else None
        if device and not expressions and settings.detector != "faster-rcnn":
            log.info("The networks that these settings use all run on the cpu.")
        self._layout = Layout(self._reader, self._pool)
        self._seating, self.feeds = Seating(), Feeds()
        self.share: Box | None = None
        """Where content was being shared in the last frame or picture."""
        self._host: Track | None = None
        self._last_t: float | None = None
        self._last_step = settings.every
        # The paper's index is nothing but expression, so it cannot do with an old one.
        self._turns, self._takes_turns = Turns(settings.every), live and settings.index != "paper"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown()
        for name in sorted(self._labels.never_found) if self._labels else ():
            log.warning("No tile was labelled %s. If they were there, check the spelling.", name)

    def see(self, frame: Image, t: float) -> list[TileView]:
        """The next frame of a meeting, `t` seconds in."""
        elapsed, grid = self._advance(t), self._settings.grid
        scene = Scene(even_grid(Box.of(frame), *grid)) if grid else self._layout.scene(frame, t)
        tiles, self.share = scene
        tracks = self._seating.assign({tile: Look(tile.crop(frame)) for tile in tiles})
        me = self._settings.me
        if self._host is None and isinstance(me, int) and me <= len(tiles):
            self._host = tracks.get(tiles[me - 1])
        names = self._names(frame, tracks, t)
        left_out = self._labels.left_out(names) if self._labels else set()
        usual_area = sorted(tile.area for tile in tiles)[(len(tiles) - 1) // 2] if tiles else 0
        speaking = speakers(frame, tiles)

        def read(tile: Box) -> _Read:
            if not (track := tracks.get(tile)):
                return TileView(tile, Sighting(NOBODY, Sight.OFF)), None
            if tile in left_out:
                sight = Sight.OFF if is_avatar(tile.crop(frame), None) else Sight.PRESENTER
                return TileView(tile, Sighting(NOBODY, sight)), None
            on_stage = tile.area > STAGE_SIZE * usual_area
            presenting = track is self._host or on_stage or tile in speaking
            return self._follow(track, tile.crop(frame), elapsed, presenting, names.get(tile))

        return self._read_all(tiles, read)

    def see_each(self, people: Sequence[Person], t: float) -> list[TileView]:
        """The next moment of a call that has a picture for each person."""
        elapsed, tracks = self._advance(t), self.feeds.assign(people)
        chorus = sum(person.speaking for person in people) > MOST_SPEAKERS

        def read(person: Person) -> _Read:
            if person.picture is None or not (track := tracks.get(person.id)):
                return _UNSEEN
            presenting = person.presenting or (person.speaking and not chorus)
            return self._follow(track, person.picture, elapsed, presenting, person.name)

        return self._read_all(people, read)

    def _follow(
        self, track: Track, picture: Image, elapsed: float, presenting: bool, name: str | None
    ) -> _Read:
        sight = track.read(picture, self._reader, elapsed)
        sighting = Sighting(
            track.person, Sight.PRESENTER if presenting and sight.is_camera else sight
        )
        view = TileView(track.tile, sighting, track.face, name)
        return view, picture if sight is Sight.FACE else None

    def _names(self, frame: Image, tracks: dict[Box, Track], t: float) -> dict[Box, str | None]:
        if not (labels := self._labels):
            return {}
        names = self._pool.map(
            lambda box: labels.name(tracks[box].person, box.crop(frame), t), tracks
        )
        return dict(zip(tracks, names, strict=True))

    def _advance(self, t: float) -> float:
        """The seconds watched since the last frame."""
        if self._last_t is None:
            self._last_t = t
            return 0.0
        step, before = t - self._last_t, self._last_step
        self._last_t, self._last_step = t, step
        return 0.0 if step > max(LEAST_HOLE, HOLE_TO_STEP * before) else step

    def inspect(self, image: Image, single: bool = False) -> list[TileView]:
        """One picture on its own. With `single`, all of it is one tile."""
        grid = (1, 1) if single else self._settings.grid
        area = region_of(Box.of(image), None if single else self._settings.region)
        if grid:
            scene = Scene(even_grid(area._replace(x=0, y=0), *grid))
        else:
            scene = find_scene(area.crop(image), self._reader, self._pool)
        tiles = [tile.moved(area.x, area.y) for tile in scene.tiles]
        self.share = scene.share and scene.share.moved(area.x, area.y)

        def read(tile: Box) -> _Read:
            picture = tile.crop(image)
            face = next(iter(self._reader.search(picture)), None)
            if not single and is_avatar(picture, face.box if face else None):
                is_photo = face and face.presence >= TRUSTED_PRESENCE  # and not a name's letters
                return TileView(
                    tile, Sighting(NOBODY, Sight.PHOTO if is_photo else Sight.OFF)
                ), None
            if not single and crowd_in(picture, face, self._reader):
                return TileView(tile, Sighting(NOBODY, Sight.MEETING_ROOM)), None
            if not face:
                look = Look(picture)
                return TileView(
                    tile, Sighting(NOBODY, Sight.OFF if look.is_blank else faceless(look))
                ), None
            sight = legibility(picture, face)
            view = TileView(tile, Sighting(NOBODY, sight), face)
            return view, picture if sight is Sight.FACE else None

        return self._read_all(tiles, read)

    def _read_all(self, items: Sequence[_Item], read: Callable[[_Item], _Read]) -> list[TileView]:
        def work(share: Sequence[_Item]) -> Iterator[TileView]:
            # Even batches, as a network that has left the cache costs half as much again.
            size = math.ceil(len(share) / math.ceil(len(share) / MOST_IN_BATCH))
            batches = (share[start : start + size] for start in range(0, len(share), size))
            return iter([v for batch in batches for v in self._with_cues(list(map(read, batch)))])

        # Not before there is a picture to read, so that bad input still gets just one line.
        note_unanswered_eu_question(self._settings)
        threads = min(self._threads, len(items))
        done = list(self._pool.map(work, (items[start::threads] for start in range(threads))))
        views = [next(done[number % threads]) for number in range(len(items))]
        if self._takes_turns:
            self._turns.requeue(view.sighting for view in views)
        return views

    def _with_cues(self, batch: list[_Read]) -> list[TileView]:
        faces = {
            number: (picture, view.face)
            for number, (view, picture) in enumerate(batch)
            if view.face and picture is not None
        }
        cues = {number: face.cues for number, (_, face) in faces.items()}
        for number in cues:
            if kept := self._turns.waiting.get(batch[number][0].sighting.person):
                cues[number] = cues[number]._replace(expression=kept)
                del faces[number]
        if self._expression and faces:
            crops = [framed(picture, face.points) for picture, face in faces.values()]
            fused = faces.values() if self._expression.uses_geometry else ()
            ferplus, _ = self._expression(crops, [features(face.points) for _, face in fused])
            for number, expression in zip(faces, ferplus.tolist(), strict=True):
                cues[number] = cues[number]._replace(expression=tuple(expression))
        return [
            view._replace(sighting=view.sighting._replace(cues=cues.get(number)))
            for number, (view, _) in enumerate(batch)
        ]
