"""False nudges in steady rooms, and dips caught in time, on simulated cues."""

import time

import numpy as np
import typer

from bench.simulator import cues, script
from bench.simulator.scoring import deadline as deadline
from meetbot.choices import SensitivityName

ROOM_SIZES = (3, 8, 25, 49)
MOST_FALSE_PER_HOUR, LEAST_CAUGHT = 0.1, 0.95
EARLIEST_DIP, LATEST_DIP = 240, 780


def false_per_hour(
    people: int, hours: int, seed: int, sensitivity: SensitivityName = "normal"
) -> float:
    rng = np.random.default_rng([seed, people])
    scripts = [script.steady(rng, 3600, people) for _ in range(hours)]
    return sum(map(len, cues.nudges(scripts, rng, sensitivity))) / hours


def delays(
    people: int, dips: int, seed: int, sensitivity: SensitivityName = "normal"
) -> list[float]:
    """Seconds from the start of each dip to its nudge; infinite if there was none."""
    rng = np.random.default_rng([seed, people, 1])
    starts = rng.integers(EARLIEST_DIP, LATEST_DIP, dips).tolist()
    seconds = LATEST_DIP + script.DIP_SECONDS
    scripts = [script.with_dip(script.steady(rng, seconds, people), rng, start) for start in starts]
    return [
        next((nudge.t - start for nudge in told if nudge.t >= start), np.inf)
        for start, told in zip(starts, cues.nudges(scripts, rng, sensitivity), strict=True)
    ]


def main(
    people: list[int] = list(ROOM_SIZES),  # noqa: B006
    hours: int = 200,
    dips: int = 400,
    seed: int = 2027,
    sensitivity: SensitivityName = "normal",
) -> None:
    missed = False
    for size in people:
        started = time.perf_counter()
        rate, waits = (
            false_per_hour(size, hours, seed, sensitivity),
            delays(size, dips, seed, sensitivity),
        )
        caught = float(np.mean(np.less_equal(waits, deadline(size))))
        missed |= rate >= MOST_FALSE_PER_HOUR or caught < LEAST_CAUGHT
        print(
            f"{size:2} people: {rate:.3f} false nudges an hour; "
            f"{caught:.1%} of dips within {deadline(size)} s, "
            f"median {np.median(waits):.0f} s (simulated in {time.perf_counter() - started:.0f} s)"
        )
    raise typer.Exit(missed)


if __name__ == "__main__":
    typer.run(main)
