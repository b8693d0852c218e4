"""Whole meetings as compressed video, with random looks, sizes, seatings and scripts."""

import os
import tempfile
from pathlib import Path

import numpy as np
import typer

import meetbot
from bench.nudges import ROOM_SIZES, deadline
from bench.simulator import actors, pixels, script
from bench.simulator.script import Act
from meetbot.choices import SignalsName
from meetbot.report.report import Report

SECONDS = 400
DIP_STARTS = (240, 300)


def record(path: Path, people: int, rng: np.random.Generator) -> int:
    """Write a steady meeting with one reshuffle and one dip, and say when the dip starts."""
    start = int(rng.integers(*DIP_STARTS))
    acts = script.with_dip(script.steady(rng, SECONDS, people), rng, start)
    extras = [Act.PHOTO, Act.OFF] if people < 48 else []
    size = (1920, 1080) if people > 30 or rng.random() < 0.3 else (1280, 720)
    style = pixels.random_style(rng, size)
    height = style.boxes(people + len(extras))[0].h
    cast = [actors.filmed(rng, {Act.FACING, Act.AWAY}, height) for _ in range(people)]
    cast += [actors.filmed(rng, {Act.PHOTO}, height) for _ in extras]
    acts = np.hstack([acts, np.tile(np.array(extras, np.uint8), (SECONDS, 1))])
    seatings = {t: rng.permutation(len(cast)).tolist() for t in (0, int(rng.integers(60, SECONDS)))}
    frames = pixels.gallery(style, cast, acts, seatings=seatings)
    pixels.write_video(path, frames, crf=int(rng.integers(22, 30)))
    return start


def main(meetings: int = 20, first_seed: int = 1000, signals: SignalsName = "behaviour") -> None:
    caught = false = 0
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MEETBOT_HOME"] = folder
        video, bot = Path(folder, "meeting.mp4"), meetbot.Bot(signals=signals)
        for seed in range(first_seed, first_seed + meetings):
            people = ROOM_SIZES[seed % len(ROOM_SIZES)]
            start = record(video, people, np.random.default_rng(seed))
            meeting = bot.run(video)
            waits = [round(nudge.t - start) for nudge in meeting.nudges]
            caught += any(0 <= wait <= deadline(people) for wait in waits)
            false += sum(wait < 0 for wait in waits)
            coverage = Report.load(meeting.id).coverage
            print(
                f"seed {seed}: {people} people, {coverage}, nudged {waits} s into the dip",
                flush=True,
            )
    print(f"{caught} of {meetings} dips caught in time; {false} false nudges")
    raise typer.Exit(false > 0 or caught < 0.95 * meetings)


if __name__ == "__main__":
    typer.run(main)
