"""Plays scenarios as noisy cues through the real scoring code, many rooms at once."""

from collections.abc import Iterator, Sequence

import numpy as np

from bench.simulator.scenario import Scenario
from bench.simulator.script import Act
from meetbot.cues.ledger import Column
from meetbot.cues.observed import Observed
from meetbot.room.reading import Gap, Reading
from meetbot.room.scorer import Rooms, View

# Yaw, the irises' angle, pitch, eye gap and mouth width, from `python -m bench.cue_noise`.
REST, BETWEEN_PEOPLE = (1.2, 0.0, 4.8, 0.299, 0.566), (2.8, 3.0, 6.2, 0.036, 0.041)
# Mean and spread for each act. Everybody who faces the screen is as noisy as the noisiest clip.
NOISE = {
    Act.FACING: (REST, (7.9, 8.5, 6.6, 0.068, 0.039)),
    Act.AWAY: ((41.6, 0.5, 4.8, 0.3, 0.545), (5.1, 12.0, 12.7, 0.066, 0.031)),
    Act.SIDE: ((33.1, 14.0, 12.4, 0.363, 0.533), (3.3, 2.4, 1.3, 0.042, 0.008)),
    Act.SHUT: ((4.1, 0.0, 0.0, 0.084, 0.581), (3.1, 3.5, 2.2, 0.02, 0.039)),
    Act.DOWN: ((5.4, 0.0, -30.3, 0.252, 0.446), (1.7, 7.4, 5.6, 0.042, 0.032)),
    Act.LAUGHING: ((2.3, 3.0, 9.4, 0.232, 0.701), (2.8, 6.0, 6.0, 0.093, 0.028)),
    Act.FROWNING: ((2.4, -2.5, 11.9, 0.218, 0.522), (2.1, 5.3, 1.9, 0.049, 0.029)),
}
LOST_WHILE_DOWN = 0.03
# No clip shows these: lids follow the eyes down, and looking away starts from one's own screen.
LOWERED_LIDS, LOWERED_PITCH = (0.5, 0.75), -6.0
PAST_THE_MONITOR = sum(NOISE[Act.SIDE][0][:2])
_MEANS, _SPREADS = np.array(
    [NOISE.get(act, NOISE[Act.FACING]) for act in Act], np.float32
).transpose(1, 2, 0)


def _stacked(scenarios: Sequence[Scenario], name: str) -> Column:
    return np.stack([getattr(scenario, name) for scenario in scenarios], axis=1)


def observations(
    scenarios: Sequence[Scenario], rng: np.random.Generator
) -> Iterator[tuple[Observed, View]]:
    """Each second of scenarios that have the same length and the same number of people."""
    scripts, blinks, lowered, sharing = (
        _stacked(scenarios, name) for name in ("script", "blinks", "lowered", "sharing")
    )
    shown = _stacked(scenarios, "shown") & _stacked(scenarios, "recorded")[..., None]
    shape = scripts.shape[1:]
    own = np.array([rng.normal(0, spread, shape) for spread in BETWEEN_PEOPLE], np.float32)
    lids = rng.uniform(*LOWERED_LIDS, shape).astype(np.float32)
    monitor_side = side = rng.choice(np.array([-1, 1], np.float32), shape)
    at_monitor = np.zeros(shape, bool)
    for t, script in enumerate(scripts):
        acts = np.where(shown[t], script, np.uint8(Act.OFF))
        noise: Column = rng.standard_normal((5, *shape), np.float32)
        yaw, irises, pitch, eye_gap, mouth = _MEANS[:, acts] + _SPREADS[:, acts] * noise
        # Each turn of the head picks a side and keeps it.
        side = np.where(script == Act.AWAY, side, np.sign(noise[4]))
        at_monitor = (script == Act.SIDE) | (at_monitor & (script != Act.FACING))
        yaw += PAST_THE_MONITOR * (at_monitor & (acts == Act.AWAY) & (side == monitor_side))
        towards = np.where(acts == Act.SIDE, monitor_side, side)
        yaw = yaw * towards + own[0]
        reading = lowered[t] & (acts == Act.FACING)
        eye_gap = (eye_gap + own[3]) * np.where(reading, lids, np.float32(1))
        shut_gap = _MEANS[3, Act.SHUT] + _SPREADS[3, Act.SHUT] * noise[3]
        lost = (acts == Act.DOWN) & (rng.random(shape, np.float32) < LOST_WHILE_DOWN)
        seen = Observed(
            face=(acts < Act.HIDDEN) & ~lost,
            hidden=(acts == Act.HIDDEN) | lost,
            empty=acts == Act.GONE,
            yaw=yaw,
            line_of_sight=yaw + irises * towards + own[1],
            pitch=pitch + own[2] + np.float32(LOWERED_PITCH) * reading,
            eye_gap=np.where((acts == Act.SHUT) | blinks[t], shut_gap, eye_gap),
            mouth_width=mouth + own[4],
        )
        cameras = (acts < Act.OFF).sum(axis=-1)
        yield seen, View(shown[t].sum(axis=-1), cameras, cameras, sharing[t])


def readings(scenarios: Sequence[Scenario], rng: np.random.Generator) -> Iterator[list[Reading]]:
    """Each second's reading of every room."""
    rooms, holes = (
        Rooms(len(scenarios), scenarios[0].script.shape[1]),
        ~_stacked(scenarios, "recorded"),
    )
    for t, (seen, view) in enumerate(observations(scenarios, rng)):
        second = rooms.read(float(t), seen, view)
        for room in np.flatnonzero(holes[t]).tolist():
            second[room] = Reading(float(t), 0, 0, Gap.HOLE)
        yield second
