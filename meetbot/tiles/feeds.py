"""A track for each person, where the platform says whose picture is whose."""

import itertools
from collections.abc import Sequence

from meetbot.geometry import Box
from meetbot.people import Person
from meetbot.tiles.look import Look
from meetbot.tiles.track import Track

MOST_TRACKS = 300


class Feeds:
    def __init__(self) -> None:
        self._tracks: dict[str, Track] = {}
        self._latest: dict[str, Track] = {}
        self._numbers = itertools.count()

    def assign(self, people: Sequence[Person]) -> dict[str, Track]:
        """By id, the tracks of those whose picture shows something."""
        shown = {}
        for person in people:
            if person.picture is None or (look := Look(person.picture)).is_blank:
                continue
            tile = Box.of(person.picture)
            track = self._tracks.pop(person.id, None) or Track(self._numbers, tile, look)
            track.resume(tile, look, after_a_break=person.id not in self._latest)
            shown[person.id] = self._tracks[person.id] = track
        for longest_unseen in list(self._tracks)[:-MOST_TRACKS]:
            del self._tracks[longest_unseen]
        self._latest = shown
        return shown

    def forget(self, people: Sequence[Person]) -> list[int]:
        """Drop all that is held of these people, and give the numbers that they had."""
        return [self._tracks.pop(one.id).person for one in people if one.id in self._tracks]
