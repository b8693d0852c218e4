"""Shares a limited number of video streams fairly."""

import math
from collections.abc import Sequence

TURN = 30.0  # long enough that the seconds in which a stream starts up matter little


class Rotation:
    def __init__(self, streams: int | None) -> None:
        self._streams = streams
        self._shown: list[str] = []
        self._waiting: list[str] = []
        self._swapped_at = -math.inf

    def choose(self, candidates: Sequence[str], t: float) -> list[str]:
        """Whose streams to take now. Swaps are spread out, so that most faces always carry on."""
        if not self._streams:
            return list(candidates)
        present, known = set(candidates), {*self._shown, *self._waiting}
        shown = [one for one in self._shown if one in present]
        waiting = [one for one in self._waiting if one in present]
        waiting += [one for one in candidates if one not in known]

        if len(shown) < self._streams or not waiting:
            self._swapped_at, swaps = t, 0
        else:
            spacing = TURN / min(self._streams, len(waiting))  # no turn or wait is shorter
            due = int((t - self._swapped_at) / spacing)
            self._swapped_at += due * spacing
            swaps = min(due, len(waiting), max(1, self._streams // 4))
        queue = shown[swaps:] + waiting + shown[:swaps]
        self._shown, self._waiting = queue[: self._streams], queue[self._streams :]
        return self._shown
