"""What each person does, second by second."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

Script = NDArray[np.uint8]
"""An Act for each second and person."""


class Act(IntEnum):
    FACING = 0
    AWAY = 1
    SHUT = 2
    DOWN = 3
    SIDE = 4  # at a second monitor
    LAUGHING = 5
    FROWNING = 6
    HIDDEN = 7  # turned so far that the face is lost
    GONE = 8
    OFF = 9
    PHOTO = 10


# Mean seconds between episodes, then their shortest and longest.
GLANCES, ABSENCES, ROOM_GLANCES = (60, 2, 10), (1800, 30, 90), (600, 10, 10)
DIP_SECONDS = 120


def attentive(seconds: int, people: int) -> Script:
    return np.zeros((seconds, people), np.uint8)


def episodes(
    rng: np.random.Generator, seconds: int, people: int, kind: tuple[int, int, int]
) -> NDArray[np.bool_]:
    gap, shortest, longest = kind
    count = rng.poisson(seconds * people / gap)
    starts, who = rng.integers(seconds, size=count), rng.integers(people, size=count)
    marks = np.zeros((seconds + longest + 1, people), np.int8)
    np.add.at(marks, (starts, who), 1)
    np.add.at(marks, (starts + rng.integers(shortest, longest + 1, count), who), -1)
    return np.asarray(marks.cumsum(axis=0, dtype=np.int8)[:seconds] > 0)


def steady(rng: np.random.Generator, seconds: int, people: int) -> Script:
    """An ordinary room, in which nothing deserves a nudge."""
    away = episodes(rng, seconds, people, GLANCES) | episodes(rng, seconds, people, ABSENCES)
    return (away | episodes(rng, seconds, 1, ROOM_GLANCES)) * np.uint8(Act.AWAY)


def with_dip(script: Script, rng: np.random.Generator, start: int) -> Script:
    """Half the room, rounded up, turns away or shuts its eyes for two minutes."""
    people = script.shape[1]
    drifters = rng.permutation(people)[: (people + 1) // 2]
    script[start : start + DIP_SECONDS, drifters] = rng.choice([Act.AWAY, Act.SHUT], len(drifters))
    return script
