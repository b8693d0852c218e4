"""`meetbot watch` in real time, on an X server that shows 49 tiles at 1080p."""

import itertools
import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from bench.footage import Gallery
from bench.targets import MEETBOT, meetbot, target
from meetbot.room.scorer import Room
from meetbot.settings import Settings
from meetbot.vision import Vision
from tests.support.xvfb import Xvfb

SETTLE, SECONDS = 8, 62  # long enough for a search of the layout
MOST_CORE, FIRST_READING_WITHIN = 0.30, 2.0


def _watch(seconds: int, *options: str) -> tuple[float, float, str]:
    """Seconds to the first reading, the share of a core, and the other figures in words."""
    started = time.perf_counter()
    command, quiet = [*MEETBOT, "watch", *options], subprocess.DEVNULL
    with psutil.Popen(command, stdin=quiet, stdout=quiet, stderr=subprocess.PIPE) as bot:
        assert bot.stderr.readline().startswith(b"Watching")  # which the first reading brings
        first = time.perf_counter() - started
        time.sleep(SETTLE)
        server = next(child for child in psutil.Process().children() if child.name() == "Xvfb")
        before = sum(bot.cpu_times()[:2]) + sum(server.cpu_times()[:2])
        time.sleep(seconds)
        core = (sum(bot.cpu_times()[:2]) + sum(server.cpu_times()[:2]) - before) / seconds
        megabytes = bot.memory_info().rss / 1e6
        bot.send_signal(signal.SIGINT)
        bot.communicate()
    timeline = json.loads(meetbot("report", "--format", "json"))["timeline"]
    rows = [row for row in timeline if row["t"] >= SETTLE]
    gaps = [b["t"] - a["t"] for a, b in itertools.pairwise(rows)]
    scored = sum(row["scored"] for row in rows) / len(rows)
    return (
        first,
        core,
        f"{core:.0%} of a core, {len(gaps) / sum(gaps):.2f} readings a second (longest gap "
        f"{max(gaps):.2f} s), {scored:.1f} scored, {megabytes:.0f} MB",
    )


def _moved_by_turns(frames: list[Any]) -> str:
    """Faces take turns at the expression model only when live."""
    indexes = []
    for live in (False, True):
        with Vision(Settings(signals="expression"), live=live) as vision:
            room, seen = Room(), (vision.see(frame, t) for t, frame in enumerate(frames))
            readings = [room.read(t, [v.sighting for v in views]) for t, views in enumerate(seen)]
        indexes.append([reading.index for reading in readings])
    moved = np.abs(np.diff(np.array(indexes, float), axis=0))
    return (
        f"Taking turns moves the index by {np.nanmean(moved):.2f}, at most {np.nanmax(moved):.2f}"
    )


def _play(screen: Any, frames: list[Any], done: threading.Event) -> None:
    for frame in itertools.cycle(frames):
        screen.show(frame)
        if done.wait(0.41):
            return


def run(seed: int, folder: Path) -> None:
    frames, done = list(itertools.islice(Gallery(49, 1080, seed).frames(4), 23)), threading.Event()
    print(_moved_by_turns(frames))
    with Xvfb(folder, 1920, 1080) as screen:
        os.environ["DISPLAY"] = screen.name
        player = threading.Thread(target=_play, args=(screen, frames, done), daemon=True)
        player.start()
        first, core, words = _watch(SECONDS)
        target(core < MOST_CORE, f"49 tiles: {words}")
        target(first <= FIRST_READING_WITHIN, f"First reading in a new home: {first:.2f} s")
        first, core, words = _watch(25, "--cpu", "10")
        target(first <= FIRST_READING_WITHIN, f"First reading after that: {first:.2f} s")
        target(core < 0.115, f"--cpu 10: {words}")
        spin = [sys.executable, "-c", "while True: pass"]
        hogs = [subprocess.Popen(spin) for _ in range(4 * (os.cpu_count() or 1))]
        try:
            print(f"Beside {len(hogs)} busy processes: {_watch(15)[2]}")
        finally:
            for hog in hogs:
                hog.kill()
                hog.wait()
        done.set()
        player.join()
