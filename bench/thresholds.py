"""Derives the nudges' thresholds from simulated meetings, one constant at a time.

It minimises, for the room size that does worst, how near the two targets are to being missed.
"""

import gc

import numpy as np
import typer

from bench import nudges
from bench.simulator.scenario import Scenario
from bench.simulator.scoring import score
from meetbot.nudges.policy import DropPolicy
from meetbot.nudges.thresholds import THRESHOLDS, Thresholds
from meetbot.room.reading import Reading

Meeting = tuple[Scenario, tuple[Reading, ...]]
ROOM_SIZES = (4, 8, 49)  # a room of 25 errs as one of 49 does, mostly in its strip
CANDIDATES = {
    "share": (0.33, 0.37, 0.41),
    "seconds": (24.0, 28.0, 32.0),
    "pair_seconds": (26.0, 32.0, 40.0),
    "chance_seconds": (44.0, 56.0, 68.0),
    "sag": (0.35, 0.39),  # no more, or a sag to half the room would be told too late
}


def record(people: int, hours: int, seed: int) -> list[Meeting]:
    batches = nudges.simulate(people, hours, seed)
    return [
        meeting
        for scenarios, seconds in batches
        for meeting in zip(scenarios, zip(*seconds, strict=True), strict=True)
    ]


def errors(meetings: list[Meeting], people: int, thresholds: Thresholds) -> tuple[float, float]:
    """False nudges an hour, and the share of dips missed."""
    results = []
    for scenario, readings in meetings:
        policy = DropPolicy("normal", thresholds=thresholds)
        results.append(score(scenario, filter(None, map(policy.consider, readings))))
    return nudges.false_per_hour(results), 1 - nudges.caught(nudges.delays(results), people)


def main(hours: int = 250, seed: int = 1) -> None:
    gc.disable()  # millions of readings, and no cycles
    recorded = {people: record(people, hours, seed) for people in ROOM_SIZES}
    costs: dict[Thresholds, float] = {}

    def cost(thresholds: Thresholds) -> float:
        if thresholds not in costs:
            found = np.array([errors(one, size, thresholds) for size, one in recorded.items()])
            used = found / (nudges.MOST_FALSE_PER_HOUR, 1 - nudges.LEAST_CAUGHT)
            costs[thresholds] = float(used.max() + used.mean() / 2)  # the mean parts near ties
            false, missed = found.T.round(3)
            print(f"{tuple(thresholds)}: false {false}, missed {missed}", flush=True)
        return costs[thresholds]

    best, before = THRESHOLDS, None
    while best != before:
        before = best
        for name, values in CANDIDATES.items():
            best = min((best._replace(**{name: value}) for value in values), key=cost)
    print(f"Derived: {best}\nShipped: {THRESHOLDS}")
    raise typer.Exit(best != THRESHOLDS)


if __name__ == "__main__":
    typer.run(main)
