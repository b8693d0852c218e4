"""Keeps each track with its person as tiles move, by the look of the tile and not the face."""

import itertools
from collections.abc import Callable

from meetbot.geometry import Box
from meetbot.tiles.look import SAME_PICTURE, Look
from meetbot.tiles.track import Track

STEADY_BACKDROP = 0.14  # allowed in an undisturbed seat, where exposure may shift unevenly
CALM_BACKDROP = 0.07  # several tiles beyond this at once are a new page
CLEAR_MARGIN = 1.5
MOST_ABSENT = 150


class Seating:
    def __init__(self) -> None:
        self._seated: list[Track] = []
        self._absent: list[Track] = []
        self._numbers = itertools.count()

    def assign(self, looks: dict[Box, Look]) -> dict[Box, Track]:
        """A track for every tile that shows a picture. Where there is doubt it is a new one."""
        walls = {track.tile for track in self._seated if track.has_wall(looks.get(track.tile))}
        looks = {tile: look for tile, look in looks.items() if tile in walls or not look.is_blank}
        incumbents = {track.tile: track for track in self._seated if track.tile in looks}
        changes = {tile: looks[tile].difference(track.look) for tile, track in incumbents.items()}
        tracks = {
            t: incumbents[t] for t, change in changes.items() if change.overall < SAME_PICTURE
        }
        strangers = [
            tile
            for tile in looks
            if tile not in changes or changes[tile].backdrop > STEADY_BACKDROP
        ]

        free = [track for track in self._seated + self._absent if track not in tracks.values()]
        unsettled = {tile: look for tile, look in looks.items() if tile not in tracks}
        calm = sum(change.backdrop < CALM_BACKDROP for change in changes.values())
        disturbed = len(looks) - calm > max(1, len(looks) // 4)
        # Somebody who merely shifts in their seat is not handed a track from an earlier visit.
        tracks |= _recognisable(
            unsettled,
            free,
            lambda tile, track: disturbed or tile in strangers or track in self._seated,
        )
        moved = any(t.tile != tile and t in self._seated for tile, t in tracks.items())
        upheaval = moved or disturbed
        for tile in unsettled.keys() - tracks.keys():
            keeps_seat = not upheaval and tile not in strangers
            if keeps_seat and incumbents[tile] not in tracks.values():
                tracks[tile] = incumbents[tile]

        for tile, look in looks.items():
            if tile not in tracks:
                tracks[tile] = Track(self._numbers, tile, look)
            stayed = tracks[tile] is incumbents.get(tile)
            tracks[tile].place(tile, look, changes[tile] if stayed else None)
        self._absent = [track for track in free if track not in tracks.values()][:MOST_ABSENT]
        self._seated = list(tracks.values())
        return tracks


def _recognisable(
    looks: dict[Box, Look], free: list[Track], possible: Callable[[Box, Track], bool]
) -> dict[Box, Track]:
    """Pairs that are alike, and clearly more alike than either is to any other."""
    pairs = [
        (change.overall, tile, track)
        for tile, look in looks.items()
        for track in free
        if possible(tile, track) and (change := look.difference(track.look)).is_slight
    ]
    matched: dict[Box, Track] = {}
    for distance, tile, track in pairs:
        rivals = [d for d, place, other in pairs if (place == tile) != (other is track)]
        if distance * CLEAR_MARGIN + 0.002 < min(rivals, default=1e9):
            matched[tile] = track
    return matched
