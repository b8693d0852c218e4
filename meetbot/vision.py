"""From a frame to a sighting of each person in it. No pixel goes further than this."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, Self

import cv2

from meetbot.cues.cues import Sight, Sighting
from meetbot.errors import MeetbotError
from meetbot.faces.expression import ExpressionModel, framed
from meetbot.faces.reader import Face, FaceReader
from meetbot.geometry import Box, Image
from meetbot.settings import Settings
from meetbot.sources.source import region_of
from meetbot.tiles.avatars import is_avatar
from meetbot.tiles.finder import find_tiles
from meetbot.tiles.layout import Layout, even_grid
from meetbot.tiles.look import Look
from meetbot.tiles.seating import Seating
from meetbot.tiles.speaker import has_speaker_border
from meetbot.tiles.track import Track, legibility

MOST_THREADS = 4
BATCH = 5
STAGE_SIZE = 3  # a tile this many times the usual area is the one on stage in speaker view
NOBODY = -1


class TileView(NamedTuple):
    tile: Box
    sighting: Sighting
    face: Face | None = None
    """In the tile's own coordinates."""


class Vision:
    """Follows one meeting through `see`, or looks at unrelated pictures through `inspect`."""

    def __init__(self, settings: Settings) -> None:
        if settings.signals == "participation":
            raise MeetbotError(
                'signals = "participation" reads no faces, and a picture offers nothing else. '
                'Set signals = "behaviour" to use head pose and eye opening without expressions.'
            )
        cv2.setNumThreads(1)  # the pool below already fills the cores
        self._settings = settings
        self._threads = min(MOST_THREADS, os.cpu_count() or 1)
        self._pool = ThreadPoolExecutor(self._threads, "meetbot-vision")
        self._reader = FaceReader(settings.detector)
        self._expression = ExpressionModel() if settings.signals == "expression" else None
        self._layout = Layout(self._reader, self._pool)
        self._seating = Seating()
        self._host: Track | None = None
        self._last_t: float | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown()

    def see(self, frame: Image, t: float) -> list[TileView]:
        """The next frame of a meeting, `t` seconds in."""
        elapsed, self._last_t = t - (t if self._last_t is None else self._last_t), t
        grid = self._settings.grid
        tiles = even_grid(Box.of(frame), *grid) if grid else self._layout.tiles(frame, t)
        looks = {tile: Look(tile.crop(frame)) for tile in tiles}
        tracks = self._seating.assign({t: look for t, look in looks.items() if not look.is_blank})
        me = self._settings.me
        if self._host is None and me and me <= len(tiles):
            self._host = tracks.get(tiles[me - 1])
        usual_area = sorted(tile.area for tile in tiles)[len(tiles) // 2] if tiles else 0

        def read(tile: Box) -> TileView:
            if not (track := tracks.get(tile)):
                return TileView(tile, Sighting(NOBODY, Sight.OFF))
            sight = track.read(tile.crop(frame), self._reader, elapsed)
            on_stage = tile.area > STAGE_SIZE * usual_area
            if track is self._host or on_stage or has_speaker_border(frame, tile):
                sight = Sight.PRESENTER
            return TileView(tile, Sighting(track.person, sight), track.face)

        return self._read_all(frame, tiles, read)

    def inspect(self, image: Image, single: bool = False) -> list[TileView]:
        """One picture on its own. With `single`, all of it is one tile."""
        grid = (1, 1) if single else self._settings.grid
        area = region_of(Box.of(image), None if single else self._settings.region)
        found = (
            even_grid(area, *grid)
            if grid
            else find_tiles(area.crop(image), self._reader, self._pool)
        )
        tiles = [tile.moved(area.x, area.y) for tile in found]

        def read(tile: Box) -> TileView:
            picture = tile.crop(image)
            face = next(iter(self._reader.search(picture)), None)
            if not face:
                return TileView(tile, Sighting(NOBODY, Sight.OFF))
            if not single and is_avatar(picture, face.box):
                return TileView(tile, Sighting(NOBODY, Sight.PHOTO))
            return TileView(tile, Sighting(NOBODY, legibility(picture, face)), face)

        return self._read_all(image, tiles, read)

    def _read_all(
        self, frame: Image, tiles: list[Box], read: Callable[[Box], TileView]
    ) -> list[TileView]:
        def work(share: list[Box]) -> list[TileView]:
            # Small batches let one thread run Python while another is inside the ResNet.
            batches = (share[start : start + BATCH] for start in range(0, len(share), BATCH))
            return [
                view for batch in batches for view in self._with_cues(frame, list(map(read, batch)))
            ]

        shares = [tiles[start :: self._threads] for start in range(self._threads)]
        views = {view.tile: view for done in self._pool.map(work, shares) for view in done}
        return [views[tile] for tile in tiles]

    def _with_cues(self, frame: Image, views: list[TileView]) -> list[TileView]:
        faces = {v.tile: v.face for v in views if v.face and v.sighting.sight is Sight.FACE}
        cues = {tile: face.cues for tile, face in faces.items()}
        if self._expression and faces:
            crops = [framed(tile.crop(frame), face.points) for tile, face in faces.items()]
            for tile, expression in zip(faces, self._expression(crops)[0].tolist(), strict=True):
                cues[tile] = cues[tile]._replace(expression=tuple(expression))
        return [v._replace(sighting=v.sighting._replace(cues=cues.get(v.tile))) for v in views]
