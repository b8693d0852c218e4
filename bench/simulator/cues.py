"""Plays scripts as noisy cues through the real scoring code, many rooms at once."""

from collections.abc import Iterator

import numpy as np

from bench.simulator.script import Act, Script
from meetbot.choices import SensitivityName
from meetbot.cues.ledger import Column
from meetbot.cues.observed import Observed
from meetbot.nudges.nudge import Nudge
from meetbot.nudges.policy import DropPolicy
from meetbot.room.reading import Reading
from meetbot.room.scorer import Rooms

# Yaw, pitch, eye gap and mouth width, from `python -m bench.cue_noise`.
REST, BETWEEN_PEOPLE = (1.2, 4.8, 0.299, 0.566), (2.8, 6.2, 0.036, 0.041)
# Mean and spread for each act. Everybody who faces the screen is as noisy as the noisiest clip.
NOISE = {
    Act.FACING: (REST, (7.9, 6.6, 0.068, 0.039)),
    Act.AWAY: ((41.6, 4.8, 0.3, 0.545), (5.1, 12.7, 0.066, 0.031)),
    Act.SIDE: ((33.1, 12.4, 0.363, 0.533), (3.3, 1.3, 0.042, 0.008)),
    Act.SHUT: ((4.1, 0.0, 0.084, 0.581), (3.1, 2.2, 0.02, 0.039)),
    Act.DOWN: ((5.4, -30.3, 0.252, 0.446), (1.7, 5.6, 0.042, 0.032)),
    Act.LAUGHING: ((2.3, 9.4, 0.232, 0.701), (2.8, 6.0, 0.093, 0.028)),
    Act.FROWNING: ((2.4, 11.9, 0.218, 0.522), (2.1, 1.9, 0.049, 0.029)),
}
BLINKS, LOST_WHILE_DOWN = 0.042, 0.03
_MEANS, _SPREADS = np.array(
    [NOISE.get(act, NOISE[Act.FACING]) for act in Act], np.float32
).transpose(1, 2, 0)


def observations(scripts: Script, rng: np.random.Generator) -> Iterator[Observed]:
    """`scripts` has axes of seconds, rooms and people."""
    shape = scripts.shape[1:]
    own = np.array([rng.normal(0, spread, shape) for spread in BETWEEN_PEOPLE], np.float32)
    monitor_side = side = rng.choice(np.array([-1, 1], np.float32), shape)
    for acts in scripts:
        chance = rng.random(shape, np.float32)
        noise: Column = rng.standard_normal((4, *shape), np.float32)
        yaw, pitch, eye_gap, mouth = _MEANS[:, acts] + _SPREADS[:, acts] * noise
        # Each turn of the head picks a side and keeps it.
        side = np.where(acts == Act.AWAY, side, np.sign(noise[3]))
        hidden = (acts == Act.HIDDEN) | ((acts == Act.DOWN) & (chance < LOST_WHILE_DOWN))
        shut = (acts == Act.SHUT) | (chance > 1 - BLINKS)
        yield Observed(
            face=(acts < Act.HIDDEN) & ~hidden,
            hidden=hidden,
            empty=acts == Act.GONE,
            yaw=yaw * np.where(acts == Act.SIDE, monitor_side, side) + own[0],
            pitch=pitch + own[1],
            eye_gap=np.where(
                shut, _MEANS[2, Act.SHUT] + _SPREADS[2, Act.SHUT] * noise[2], eye_gap + own[2]
            ),
            mouth_width=mouth + own[3],
        )


def readings(scripts: Script, rng: np.random.Generator) -> Iterator[list[Reading]]:
    """Each second's reading of every room."""
    _, count, people = scripts.shape
    rooms = Rooms(count, people)
    for t, seen in enumerate(observations(scripts, rng)):
        yield rooms.read(float(t), seen, people)


def nudges(
    scripts: list[Script], rng: np.random.Generator, sensitivity: SensitivityName = "normal"
) -> list[list[Nudge]]:
    """The drop nudges that each script brings."""
    policies = [DropPolicy(sensitivity) for _ in scripts]
    told: list[list[Nudge]] = [[] for _ in scripts]
    for second in readings(np.stack(scripts, axis=1), rng):
        for policy, reading, so_far in zip(policies, second, told, strict=True):
            if nudge := policy.consider(reading):
                so_far.append(nudge)
    return told
