"""Mixed meetings as compressed video, in random clients, through all of meetbot."""

import os
import tempfile
import zlib
from pathlib import Path

import numpy as np
import typer

import meetbot
from bench.simulator import pixels, screenplay
from bench.simulator.scenario import Scenario, mixed
from bench.simulator.scoring import deadline, score
from bench.targets import target
from meetbot.choices import SignalsName
from meetbot.report.report import Report

# By room size. Large rooms cost more to draw and to read, so their meetings are shorter.
SECONDS = {4: 1500, 8: 1500, 25: 600, 49: 600}
SECONDS_PER_DIP = 450
LEAST_IN_TIME, MOST_FALSE_AN_HOUR = 0.95, 0.1


def record(folder: Path, seed: int, longer: int) -> tuple[Path, Scenario]:
    """The meeting's video, which is written unless it is there already."""
    rng, people = np.random.default_rng(seed), list(SECONDS)[seed % len(SECONDS)]
    seconds = longer * SECONDS[people]
    scenario = mixed(rng, seconds, people, max(1, seconds // SECONDS_PER_DIP))
    # Named for its script, so that a kept video is never scored against another one.
    video = folder / f"seed {seed}, {zlib.crc32(scenario.script.tobytes()):08x}.mp4"
    if not video.exists():
        unfinished, crf = video.with_suffix(".part.mp4"), int(rng.integers(22, 30))
        pixels.write_video(unfinished, screenplay.frames(scenario, rng), crf=crf).rename(video)
    return video, scenario


def main(
    meetings: int = 20,
    longer: int = 1,
    first_seed: int = 7000,
    signals: SignalsName = "behaviour",
    keep: Path | None = None,
) -> None:
    """With --keep FOLDER, the videos are saved there and used again by the next run."""
    dips = caught = false = frames = right = 0
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MEETBOT_HOME"] = folder
        bot = meetbot.Bot(signals=signals)
        for seed in range(first_seed, first_seed + meetings):
            video, scenario = record(keep or Path(folder), seed, longer)
            meeting, people = bot.run(video), scenario.script.shape[1]
            delays, wrong = score(scenario, meeting.nudges)
            dips, false = dips + len(delays), false + len(wrong)
            caught += sum(delay <= deadline(people) for delay in delays)
            readings = [
                r for r in Report.load(meeting.id).readings if scenario.recorded[round(r.t)]
            ]
            exact = sum(r.tiles == scenario.shown[round(r.t)].sum() for r in readings)
            frames, right = frames + len(readings), right + exact
            print(
                f"seed {seed}: {people} people, tiles exact in {exact / len(readings):.1%}, dips "
                f"nudged after {delays} s, false nudges {[(n.kind, n.t) for n in wrong]}",
                flush=True,
            )
    hours = frames / 3600
    print(f"The tile count was exact in {right / frames:.1%} of {frames} frames")
    target(caught >= LEAST_IN_TIME * dips, f"{caught} of {dips} dips nudged in time")
    target(false < MOST_FALSE_AN_HOUR * hours, f"{false} false nudges in {hours:.1f} hours")
    raise typer.Exit(caught < LEAST_IN_TIME * dips or false >= MOST_FALSE_AN_HOUR * hours)


if __name__ == "__main__":
    typer.run(main)
