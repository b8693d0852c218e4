"""Kills a live meeting at random moments, from before the database exists to well into it."""

import os
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np

from bench.footage import Gallery
from bench.soak.day import REPLAY
from bench.targets import MEETBOT, target
from meetbot.store.database import FILE_NAME

KILLS, HOMES, LATEST = 50, 10, 9.0
AT_ONCE = 3
MOST_LOST = 5.0


def _latest(home: Path) -> tuple[int, float]:
    """How many meetings there are, and the last stored time of the newest."""
    with closing(sqlite3.connect(home / FILE_NAME)) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        query = (
            "SELECT max(t) FROM meetings JOIN readings ON meeting = id GROUP BY id ORDER BY started"
        )
        times = [t for (t,) in database.execute(query)]
    return len(times), times[-1] if times else 0


def _kill_in_turn(video: Path, home: Path, moments: list[float]) -> list[float]:
    """The seconds of readings that each kill lost."""
    variables, losses, meetings = os.environ | {"MEETBOT_HOME": str(home)}, [], 0
    for moment in moments:
        with subprocess.Popen([*REPLAY, video, "1"], env=variables, stdout=subprocess.PIPE) as bot:
            time.sleep(moment)
            bot.kill()
            read = [float(line.split()[0]) for line in bot.communicate()[0].splitlines()]
        subprocess.run([*MEETBOT, "list"], env=variables, check=True, capture_output=True)
        before, (meetings, stored) = meetings, _latest(home)
        assert meetings >= before
        losses.append(max(read, default=0) - (stored if meetings > before else 0))
    return losses


def run(seed: int, folder: Path) -> None:
    video = Gallery(4, 360, seed).video(folder, 30)
    moments = np.random.default_rng(seed).uniform(0.3, LATEST, (HOMES, KILLS // HOMES))
    moments[:, 0] /= 3  # about when a new home's database is being made
    homes = [folder / f"home-{number}" for number in range(HOMES)]
    with ThreadPoolExecutor(AT_ONCE) as pool:
        worst = np.max(list(pool.map(_kill_in_turn, [video] * HOMES, homes, moments.tolist())))
    target(worst <= MOST_LOST, f"The store opened after all {KILLS} kills; at most {worst} s lost")
