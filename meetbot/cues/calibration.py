"""What is normal for each person: where their screens are, and their eyes and mouth at rest.

Posture is learned again when it changes for good. Shut eyes and an empty chair teach nothing.
"""

import numpy as np

from meetbot.cues.ledger import Column, Ledger, RunningMean, Spell
from meetbot.cues.observed import Observed

POSTURE_MEMORY, FACE_MEMORY = 600.0, 1800.0
AHEAD_DEGREES, FURTHEST_SCREEN_DEGREES = 18.0, 48.0
LOWEST_RESTING_PITCH = -15.0
# Compression parts shut lids this far now and then, so eyes must be wider for most of the time.
NARROWEST_OPEN_EYE, MOSTLY_OPEN, OPEN_MEMORY = 0.14, 0.6, 20.0
USUAL_EYE, NARROWEST_EYE_NORM = 0.29, 0.2
KNOWN_AFTER = 5.0

# Shorter times accept a real second monitor sooner, and a drifter as well.
FIRST_SIGHT_SECONDS, FIRST_SIGHT_SHARE = (20.0, 60.0), 0.7
MOVED_FOR_GOOD, UNLEARNED_FASTER = 720.0, 3.0
MAY_HAVE_MOVED, STILL_TURNING = 100.0, 400.0
VISIT_SECONDS, VISITS, VISITS_SHARE, VISITS_MEMORY = (12.0, 100.0), 2.3, 0.25, 600.0
LOOK_BACK = 8.0
PROVEN_AFTER = 240.0
UNUSED_SECONDS = (60.0, 600.0)


class _SideScreen:
    """A second monitor: a side that is faced from the first, again and again, or for good."""

    def __init__(self, ledger: Ledger, sign: int) -> None:
        self._sign = sign
        self.direction = RunningMean(ledger, 35.0 * sign, 60.0)
        self.exists, self.assumed = ledger.flag(), ledger.flag()
        self._stay = Spell(ledger, LOOK_BACK, outlasts_absence=True)
        self._used, self._unused, self._moved_for = (ledger.column() for _ in range(3))
        self._visit, self._visits, self._visit_share = (ledger.column() for _ in range(3))

    def learn(
        self,
        seen: Observed,
        awake: Column,
        ahead: Column,
        age: Column,
        room_is_turning: Column,
        elapsed: float,
    ) -> None:
        step, turned = np.float32(elapsed), self._sign * seen.yaw
        self.faced = awake & (turned > AHEAD_DEGREES) & (turned < FURTHEST_SCREEN_DEGREES)
        # Once it is known, it stays put, or a glance past it would drag it along.
        near = np.abs(seen.line_of_sight - self.direction.value) < AHEAD_DEGREES
        self.direction.add(seen.line_of_sight, self.faced & (near | ~self.exists), elapsed)
        self._stay.update(self.faced, awake, elapsed)
        staying = self._stay.seconds >= VISIT_SECONDS[0]
        opposite = awake & (turned < -AHEAD_DEGREES)
        self._unused[...] = (self._unused + (ahead | opposite) * step) * ~(staying & self.faced)
        self._used += self.faced * step
        self._moved_for += (self.faced - np.float32(UNLEARNED_FASTER) * ahead - opposite) * step
        self._moved_for.clip(0, MOVED_FOR_GOOD, out=self._moved_for)

        soonest, latest = FIRST_SIGHT_SECONDS
        from_the_first = (age >= soonest) & (age <= latest)
        from_the_first &= self._used >= FIRST_SIGHT_SHARE * age
        has_moved = (self._moved_for >= MOVED_FOR_GOOD) & ~room_is_turning
        earned = self._is_a_habit(awake, age, elapsed) | has_moved
        self.may_be_new = self.faced & near & (self._moved_for >= MAY_HAVE_MOVED)
        self.assumed |= from_the_first & ~self.exists
        self.assumed &= ~earned & (self._used < PROVEN_AFTER)
        self.exists |= from_the_first | earned

        dropped = self.exists & (self._unused > (self._used / 2).clip(*UNUSED_SECONDS))
        self.disproved = dropped & self.assumed
        for column in (self.exists, self.assumed, self._used, self._visits, self._visit_share):
            column[dropped] = 0

    @property
    def is_recent(self) -> Column:
        """Who turned this way a few minutes ago, and has stayed so."""
        lately = (self._moved_for >= MAY_HAVE_MOVED) & (self._moved_for < STILL_TURNING)
        return lately & ~self.exists

    def _is_a_habit(self, awake: Column, age: Column, elapsed: float) -> Column:
        """Glances are too short to count as visits, and lapses too long or too rare."""
        shortest, longest = VISIT_SECONDS
        over = self._stay.seconds == 0
        visited = over & (self._visit >= shortest) & (self._visit <= longest)
        fading = 1 - awake * np.float32(elapsed / VISITS_MEMORY)
        self._visits[...] = self._visits * fading + visited
        self._visit_share[...] = self._visit_share * fading + visited * self._visit / VISITS_MEMORY
        self._visit[...] = (self._visit + self.faced * np.float32(elapsed)) * ~over
        enough = VISITS_SHARE * (1 - np.exp(-age / VISITS_MEMORY))
        return np.asarray((self._visits >= VISITS) & (self._visit_share >= enough))


class Calibration:
    def __init__(self, ledger: Ledger) -> None:
        self._age = ledger.column()
        self._ahead = RunningMean(ledger, 0.0, POSTURE_MEMORY)
        self._sides = _SideScreen(ledger, -1), _SideScreen(ledger, 1)
        self._open_share = RunningMean(ledger, 0.0, OPEN_MEMORY)
        self._eye_gap = RunningMean(ledger, USUAL_EYE, FACE_MEMORY)
        self.pitch = RunningMean(ledger, 3.0, POSTURE_MEMORY)
        self.mouth_width = RunningMean(ledger, 0.55, FACE_MEMORY)

    def learn(self, seen: Observed, elapsed: float) -> None:
        upright = seen.face & (seen.pitch > LOWEST_RESTING_PITCH)
        is_open = seen.eye_gap > NARROWEST_OPEN_EYE
        self._open_share.add(is_open, upright, elapsed)
        awake = upright & is_open & (self._open_share.value > MOSTLY_OPEN)
        self._eye_gap.add(seen.eye_gap, awake, elapsed)
        self.mouth_width.add(seen.mouth_width, awake, elapsed)
        self.pitch.add(seen.pitch, upright & is_open, elapsed)

        looking = upright & is_open
        self._age += looking * np.float32(elapsed)
        ahead = looking & (np.abs(seen.yaw) <= AHEAD_DEGREES)
        self._ahead.add(seen.line_of_sight, ahead, elapsed)
        # While more and more people turn away, it is a slow sag and not a change of posture.
        turning = (self._sides[0].is_recent | self._sides[1].is_recent) & seen.present
        room_is_turning = np.asarray(turning.any(axis=-1, keepdims=True))
        for side in self._sides:
            side.learn(seen, looking, ahead, self._age, room_is_turning, elapsed)

    @property
    def eye_scale(self) -> Column:
        """What makes narrow eyes as wide as the usual ones."""
        return np.asarray(USUAL_EYE / self._eye_gap.value.clip(NARROWEST_EYE_NORM, USUAL_EYE))

    @property
    def knows_face_at_rest(self) -> Column:
        """Who has been seen with eyes too wide open to have been narrowed by a smile."""
        eyes = self._eye_gap
        return np.asarray((eyes.seconds >= KNOWN_AFTER) & (eyes.value >= NARROWEST_EYE_NORM))

    @property
    def on_assumed_screen(self) -> Column:
        """Who faces a side that counts as a monitor only because they faced it from the first."""
        left, right = (side.assumed & side.faced for side in self._sides)
        return np.asarray(left | right)

    @property
    def may_have_moved(self) -> Column:
        """Who faces a side that they have faced for minutes, be it a monitor or a window."""
        return np.asarray(self._sides[0].may_be_new | self._sides[1].may_be_new)

    @property
    def disproved(self) -> Column:
        """Whose assumed monitor has just turned out to be none, as they never went back to it."""
        return np.asarray(self._sides[0].disproved | self._sides[1].disproved)

    def degrees_off_screen(self, line_of_sight: Column) -> Column:
        """How far it is beyond the person's outermost screen."""
        left, right = (
            np.where(side.exists, side.direction.value, self._ahead.value) for side in self._sides
        )
        off: Column = np.maximum(left - line_of_sight, line_of_sight - right)
        return off
