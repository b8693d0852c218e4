"""False nudges, and dips caught in time, in simulated hours that mix what real classes do."""

import gc
import time
from collections.abc import Iterator, Sequence

import numpy as np
import typer

from bench.simulator import cues
from bench.simulator.scenario import Scenario, mixed
from bench.simulator.scoring import Score, deadline, score
from meetbot.choices import SensitivityName
from meetbot.nudges.nudge import Nudge
from meetbot.nudges.policy import Policy
from meetbot.room.reading import Reading

ROOM_SIZES = (4, 8, 25, 49)
MOST_FALSE_PER_HOUR, LEAST_CAUGHT = 0.1, 0.95
ROOMS_AT_ONCE = 250


def simulate(
    people: int, hours: int, seed: int
) -> Iterator[tuple[list[Scenario], Iterator[list[Reading]]]]:
    """Batches of meetings of an hour, each with every second's readings."""
    rng = np.random.default_rng([seed, people])
    for done in range(0, hours, ROOMS_AT_ONCE):
        scenarios = [mixed(rng, 3600, people) for _ in range(min(ROOMS_AT_ONCE, hours - done))]
        yield scenarios, cues.readings(scenarios, rng)


def scores(
    people: int, hours: int, seed: int, sensitivity: SensitivityName = "normal"
) -> list[Score]:
    """For each meeting, how what a live host is told compares with what happened."""
    results: list[Score] = []
    for scenarios, seconds in simulate(people, hours, seed):
        policies = [Policy(sensitivity, "attention", live=True) for _ in scenarios]
        told: list[list[Nudge]] = [[] for _ in scenarios]
        for second in seconds:
            for policy, reading, so_far in zip(policies, second, told, strict=True):
                so_far += policy.consider(reading)
        results += map(score, scenarios, told)
    return results


def false_per_hour(results: Sequence[Score]) -> float:
    return sum(len(result.false) for result in results) / len(results)


def delays(results: Sequence[Score], which: slice = slice(None)) -> list[float]:
    return [delay for result in results for delay in result.delays[which]]


def caught(waits: Sequence[float], people: int) -> float:
    return float(np.mean(np.less_equal(waits, deadline(people))))


def main(
    people: list[int] = list(ROOM_SIZES),  # noqa: B006
    hours: int = 500,
    seed: int = 2030,
    sensitivity: SensitivityName = "normal",
) -> None:
    gc.disable()  # millions of readings, and no cycles
    missed = False
    for size in people:
        started = time.perf_counter()
        results = scores(size, hours, seed, sensitivity)
        rate, waits = false_per_hour(results), delays(results)
        first, third = (caught(delays(results, slice(n, n + 1)), size) for n in (0, 2))
        missed |= rate >= MOST_FALSE_PER_HOUR or caught(waits, size) < LEAST_CAUGHT
        print(
            f"{size:2} people: {rate:.3f} false nudges an hour; {caught(waits, size):.1%} of "
            f"{len(waits)} dips within {deadline(size)} s (first {first:.1%}, third {third:.1%}), "
            f"median {np.median(waits):.0f} s (simulated in {time.perf_counter() - started:.0f} s)",
            flush=True,
        )
    raise typer.Exit(missed)


if __name__ == "__main__":
    typer.run(main)
