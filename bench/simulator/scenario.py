"""Whole meetings that mix, at random, the things that happen in real classes.

Nothing here is imported from meetbot: a scenario says what people do, and not how it is judged.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench.simulator.script import ABSENCES, ROOM_GLANCES, Act, Script, attentive, episodes

Mask = NDArray[np.bool_]
People = NDArray[np.intp]

FIRST_DIP = 240
DIP_SECONDS, DIP_SHARE, DIP_ONSET = (120, 300), (0.5, 0.8), 10
BETWEEN_DIPS = 360
"""From the start of one to the start of the next."""
LEAST_AUDIENCE = 3
STRIP_TILES = (5, 7)
BETWEEN_EVENTS = 45
# Mean seconds between episodes, then their shortest and longest.
LOOKS_BACK, LOWERED_EYES, NOTES = (45, 1, 3), (90, 2, 15), (600, 5, 40)
# Per person, the share of frames that catch a blink, and the mean seconds between glances away.
BLINK_SHARE, GLANCE_EVERY = (0.01, 0.08), (35, 120)


class Kind(StrEnum):
    DIP = "dip"
    WAIT = "wait before class"
    BREAK = "break"
    WRITING = "writing"
    HEADS_DOWN = "heads down for long"
    HOLE = "hole"
    ALL_OFF = "all cameras off"
    SHARE = "share"
    MOVE = "move to a second monitor"
    LEAVE = "chairs empty for good"
    CAMERAS_OFF = "cameras going off"
    LATE = "late joiners"


# How many an hour, and the shortest and longest. These never overlap each other, or a dip.
_INTERLUDES = {
    Kind.BREAK: (0.5, 240, 600),
    Kind.WRITING: (1.0, 40, 170),
    Kind.HEADS_DOWN: (0.25, 330, 480),
    Kind.HOLE: (0.6, 20, 300),
    Kind.ALL_OFF: (0.15, 60, 240),
}


class Event(NamedTuple):
    kind: Kind
    start: int
    end: int


@dataclass
class Scenario:
    """Arrays have an axis of seconds, and then one of people."""

    script: Script
    shown: Mask
    """Whose tile is in view: they have joined, and during a share they are in the strip."""
    sharing: Mask
    recorded: Mask
    """False in a hole, where no frame arrives."""
    blinks: Mask
    lowered: Mask
    """Facing the screen and reading its lower part, with the lids half down."""
    events: list[Event] = field(default_factory=list)
    """The ground truth, in order of time."""

    def of(self, kind: Kind) -> list[Event]:
        return [event for event in self.events if event.kind is kind]

    @property
    def seatings(self) -> dict[int, list[int]]:
        """For each second at which it changes, who is shown from then on."""
        changes = np.flatnonzero((self.shown[1:] != self.shown[:-1]).any(axis=1)) + 1
        return {t: np.flatnonzero(self.shown[t]).tolist() for t in (0, *changes.tolist())}


def plain(script: Script, rng: np.random.Generator) -> Scenario:
    """A script in a gallery that shows everybody throughout, with blinks and lowered eyes."""
    seconds, people = script.shape
    return Scenario(
        script=script,
        shown=np.ones(script.shape, bool),
        sharing=np.zeros(seconds, bool),
        recorded=np.ones(seconds, bool),
        blinks=rng.random(script.shape, np.float32) < rng.uniform(*BLINK_SHARE, people),
        lowered=episodes(rng, seconds, people, LOWERED_EYES),
    )


class _Writer:
    def __init__(self, rng: np.random.Generator, seconds: int, people: int) -> None:
        self._rng, self._seconds, self._people = rng, seconds, people
        self._posture = attentive(seconds, people)
        """What each person does between episodes."""
        self._joined, self._events = np.ones((seconds, people), bool), list[Event]()

    def _between(self, low: float, high: float) -> int:
        return int(self._rng.integers(int(low), max(int(low), int(high)) + 1))

    def _chance(self, probability: float) -> bool:
        return bool(self._rng.random() < probability)

    def write(self, dips: int) -> Scenario:
        self._lasting_changes()
        scenario = plain(self._habits(), self._rng)
        scenario.sharing, scenario.shown = self._shares()
        for event in self._timetable(dips):
            if self._play(event, scenario):
                self._events.append(event)
        for lasting in (Act.GONE, Act.OFF):
            scenario.script[self._posture == lasting] = lasting
        scenario.events = sorted(self._events, key=lambda event: event.start)
        return scenario

    def _lasting_changes(self) -> None:
        rng, seconds, people = self._rng, self._seconds, self._people
        self._posture[:, rng.random(people) < 0.08] = Act.SIDE
        quarter, spare = max(1, people // 4), people - max(LEAST_AUDIENCE, people // 3)
        order = rng.permutation(people)
        if self._chance(0.5):
            self._change(Kind.MOVE, Act.SIDE, rng.permutation(people)[:quarter], 60)
        if spare >= quarter and self._chance(0.4):
            self._change(Kind.LEAVE, Act.GONE, order[:quarter], 120)
            order, spare = order[quarter:], spare - quarter
        if spare > 0 and self._chance(0.6):
            count = self._between(1, spare)
            spread = self._between(30, seconds / 3)
            self._change(Kind.CAMERAS_OFF, Act.OFF, order[:count], spread)
            order, spare = order[count:], spare - count
        if spare > 0 and self._chance(0.6):
            late = order[: self._between(1, min(spare, quarter))]
            arrivals = rng.integers(20, max(21, seconds // 4), len(late))
            self._joined[:, late] = np.arange(seconds)[:, None] >= arrivals
            self._events.append(Event(Kind.LATE, int(arrivals.min()), int(arrivals.max())))

    def _change(self, kind: Kind, act: Act, who: People, longest_spread: int) -> None:
        start = self._between(0.05 * self._seconds, 0.8 * self._seconds)
        spread = self._between(0, longest_spread)
        for person in who:
            self._posture[start + self._between(0, spread) :, person] = act
        self._events.append(Event(kind, start, self._seconds))

    def _shares(self) -> tuple[Mask, Mask]:
        sharing, shown = np.zeros(self._seconds, bool), self._joined.copy()
        scale = min(1.0, self._seconds / 1800)
        start = self._between(0, 1500 * scale)
        while start < self._seconds and self._chance(0.8):
            end = min(self._seconds, start + self._between(180 * scale, 1200 * scale))
            tiles, order = self._between(*STRIP_TILES), self._rng.permutation(self._people)
            # Like the platforms, the strip takes those with video first.
            no_video = (self._posture[start:end, order] == Act.OFF) | ~shown[start:end, order]
            rank = np.argsort(np.argsort(no_video, axis=1, kind="stable"), axis=1)
            shown[start:end, order] &= rank < tiles
            sharing[start:end] = True
            self._events.append(Event(Kind.SHARE, start, end))
            start = end + self._between(60 * scale, 900 * scale)
        return sharing, shown

    def _habits(self) -> Script:
        """What an attentive class does anyway."""
        rng, seconds, people = self._rng, self._seconds, self._people
        script = self._posture.copy()
        facing = script == Act.FACING
        script[facing & episodes(rng, seconds, people, (900, 10, 60))] = Act.FROWNING
        amused = episodes(rng, seconds, 1, (900, 4, 15)) & (rng.random(people) < 0.7)
        script[facing & amused] = Act.LAUGHING
        script[episodes(rng, seconds, people, NOTES)] = Act.DOWN
        for person in range(people):
            glances = (self._between(*GLANCE_EVERY), 2, 10)
            script[episodes(rng, seconds, 1, glances)[:, 0], person] = Act.AWAY
        script[episodes(rng, seconds, 1, ROOM_GLANCES)[:, 0]] = Act.AWAY
        every, shortest, longest = ABSENCES
        for act in (Act.AWAY, Act.GONE):
            script[episodes(rng, seconds, people, (2 * every, shortest, longest))] = act
        return script

    def _timetable(self, dips: int) -> Iterator[Event]:
        """Dips are placed first, and then whatever else fits around them."""
        rng, seconds = self._rng, self._seconds
        wanted = [(Kind.DIP, *DIP_SECONDS)] * dips
        for kind, (hourly, shortest, longest) in _INTERLUDES.items():
            # A short meeting gets more than its share, or it would hold nothing.
            wanted += [(kind, shortest, longest)] * rng.poisson(hourly * max(0.5, seconds / 3600))
        placed = [Event(Kind.WAIT, 0, self._between(20, 120))] if self._chance(0.3) else []
        for kind, shortest, longest in wanted:
            earliest = FIRST_DIP if kind is Kind.DIP else 90
            for _ in range(30):
                length = self._between(shortest, longest)
                start = self._between(earliest, seconds - length)
                event = Event(kind, start, start + length)
                if event.end <= seconds and not any(_clash(event, other) for other in placed):
                    placed.append(event)
                    break
        yield from placed

    def _play(self, event: Event, scenario: Scenario) -> bool:
        """Write an event into the scenario, unless there is nobody to play it."""
        kind, start, end = event
        script, everybody = scenario.script, self._rng.permutation(self._people)
        if kind is Kind.DIP:
            return self._dip(event, scenario)
        if kind is Kind.HOLE:
            scenario.recorded[start:end] = False
        elif kind is Kind.BREAK:
            self._break(event, script)
        elif kind is Kind.ALL_OFF:
            self._spell(script, everybody, Act.OFF, event, 20)
        elif kind is Kind.WAIT:
            aside = everybody[: round(self._rng.uniform(0.3, 0.9) * self._people)]
            for person in aside:
                act = self._rng.choice([Act.AWAY, Act.AWAY, Act.DOWN, Act.GONE])
                script[: end - self._between(0, 15), person] = act
        else:
            least = 0.4 if kind is Kind.WRITING else 0.7
            writers = everybody[: math.ceil(self._rng.uniform(least, 1) * self._people)]
            self._spell(script, writers, Act.DOWN, event, 15)
        return True

    def _spell(self, script: Script, who: People, act: Act, event: Event, spread: int) -> None:
        """Nobody starts or stops on the same second, and a head that is turned turns back a bit."""
        looks_back = episodes(self._rng, self._seconds, len(who), LOOKS_BACK)
        for number, person in enumerate(who):
            span = slice(event.start + self._between(0, spread), event.end - self._between(0, 10))
            script[span, person] = act
            if act not in (Act.GONE, Act.OFF):
                back = looks_back[span, number]
                script[span, person][back] = self._posture[span, person][back]

    def _break(self, event: Event, script: Script) -> None:
        # Cameras off, chairs left, phones, and the few who stay as they are.
        shares = self._rng.dirichlet((8, 8, 8, 1) if self._chance(0.6) else (2, 14, 1, 1))
        ends = np.round(np.cumsum(shares[:3]) * self._people).astype(int)
        off, leaving, phones, _ = np.split(self._rng.permutation(self._people), ends)
        self._spell(script, off, Act.OFF, event, 30)
        self._spell(script, phones, Act.DOWN, event, 40)
        for person in leaving:
            up, back = event.start + self._between(0, 40), event.end - self._between(0, 60)
            script[up:back, person] = Act.GONE
            script[up : up + 5, person] = Act.HIDDEN
            if self._chance(0.6):
                script[up : up + 2, person] = Act.DOWN

    def _dip(self, event: Event, scenario: Scenario) -> bool:
        """Half or more of those who can be seen drift off, whichever of them are in view."""
        span, share = slice(event.start, event.end), self._rng.uniform(*DIP_SHARE)
        share = DIP_SHARE[0] if self._chance(0.4) else share
        seated = (self._posture[span] != Act.GONE) & (self._posture[span] != Act.OFF)
        audience = seated & scenario.shown[span]
        if audience.sum(axis=1).min() < LEAST_AUDIENCE:
            return False
        changes = np.append(True, (audience[1:] != audience[:-1]).any(axis=1))
        drifting = np.zeros(self._people, bool)
        for view in sorted(audience[changes], key=np.count_nonzero):
            short = math.ceil(share * view.sum()) - (view & drifting).sum()
            others = self._rng.permutation(np.flatnonzero(view & ~drifting))
            drifting[others[: max(0, short)]] = True
        acts = self._rng.choice([Act.AWAY, Act.SHUT, Act.HIDDEN], self._people, p=(0.5, 0.4, 0.1))
        for act in (Act.AWAY, Act.SHUT, Act.HIDDEN):
            who = np.flatnonzero(drifting & (acts == act))
            self._spell(scenario.script, who, act, event, DIP_ONSET)
        return True


def _clash(one: Event, other: Event) -> bool:
    if one.kind is other.kind is Kind.DIP and abs(one.start - other.start) < BETWEEN_DIPS:
        return True
    return one.start < other.end + BETWEEN_EVENTS and other.start < one.end + BETWEEN_EVENTS


def mixed(rng: np.random.Generator, seconds: int, people: int, dips: int | None = None) -> Scenario:
    """A meeting with up to `dips` dips: by default about three an hour, and at least one."""
    if dips is None:
        dips = max(1, round(rng.integers(2, 5) * seconds / 3600))
    return _Writer(rng, seconds, people).write(dips)
