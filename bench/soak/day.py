"""Memory through eight hours of a live meeting, a reading a second, and then its report."""

import itertools
import sys
import time
from pathlib import Path
from subprocess import PIPE, Popen

import numpy as np

from bench.footage import looped
from bench.simulator import actors, pixels, script
from bench.simulator.script import Act
from bench.targets import target
from meetbot.demo.gallery import Style
from meetbot.report.report import Report

HOURS, LOOP, PEOPLE = 8, 600, 4
MOST_MEGABYTES, MOST_GROWTH = 500, 0.05
REPLAY = [sys.executable, "-m", "bench.soak.replay"]


def eventful(seed: int, path: Path) -> Path:
    """Ten minutes with a dip, a camera going off, a reshuffle, somebody leaving and slides."""
    rng = np.random.default_rng(seed)
    cast = [actors.filmed(rng, {Act.FACING, Act.AWAY}, 240) for _ in range(PEOPLE)]
    acts = script.with_dip(script.steady(rng, LOOP, PEOPLE), rng, 300)
    acts[100:160, 0] = Act.OFF
    seatings = {200: rng.permutation(PEOPLE).tolist(), 480: list(range(1, PEOPLE))}
    frames = pixels.gallery(Style((1280, 720)), cast, acts, seatings=seatings)
    slides = itertools.repeat(np.full((720, 1280, 3), 235, np.uint8), 40)
    return pixels.write_video(path, itertools.chain(itertools.islice(frames, LOOP - 40), slides))


def run(seed: int, folder: Path) -> None:
    video = looped(eventful(seed, folder / "meeting.mp4"), 3600 * HOURS)
    with Popen([*REPLAY, video, "0"], stdout=PIPE) as child:
        assert child.stdout
        rows = np.loadtxt(itertools.islice(child.stdout, 3600 * HOURS))
        peak = 0.0
        while child.poll() is None:
            status = Path(f"/proc/{child.pid}/status").read_text()
            peak = max(
                peak, *(int(kb) / 1000 for kb in status.partition("VmHWM:")[2].split()[:1]), 0
            )
            time.sleep(0.02)
    early, late = rows[:LOOP, 1].max(), rows[LOOP:, 1].max()
    print(Report.load(None).summary)
    target(late < (1 + MOST_GROWTH) * early, f"{early:.0f} MB in 10 minutes, then {late:.0f} MB")
    target(not child.returncode and peak < MOST_MEGABYTES, f"With the report: {peak:.0f} MB")
