"""`meetbot join` in real time with 16 filmed people, against each route's stand-in.

The stand-ins run inside the helper processes: in a browser that includes encoding all 16 streams.
So the helpers are also measured during a pause, and the difference is what capture costs.
"""

import itertools
import json
import os
import subprocess
import time
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from bench.simulator import actors
from bench.simulator.script import Act
from bench.targets import MEETBOT
from tests.support.calls import routes
from tests.support.calls.room import LoopbackRoom

PEOPLE, SETTLE, ACTIVE, PAUSED = 16, 8, 25, 8


def _cores(processes: list[psutil.Process], seconds: float) -> list[float]:
    before = [sum(process.cpu_times()[:2]) for process in processes]
    time.sleep(seconds)
    return [(sum(p.cpu_times()[:2]) - b) / seconds for p, b in zip(processes, before, strict=True)]


def measure(route: str, room: Any) -> str:
    variables = os.environ | routes.environment(route, room)
    command = [*MEETBOT, "join", routes.LINKS[route], "--json"]
    pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(command, env=variables, stdin=pipe, stdout=pipe, stderr=quiet) as bot:
        assert bot.stdin
        while not room.said() and bot.poll() is None:
            time.sleep(0.2)
        time.sleep(SETTLE)
        own = psutil.Process(bot.pid)
        everything = [own, *own.children(recursive=True)]
        active = _cores(everything, ACTIVE)
        megabytes = [process.memory_full_info().pss / 1e6 for process in everything]
        bot.stdin.write(b"pause\n")
        bot.stdin.flush()
        paused = _cores(everything, PAUSED)
        timeline = json.loads(bot.communicate(b"leave\n")[0])["timeline"]
    rows = [row for row in timeline if SETTLE <= row["t"] < SETTLE + ACTIVE]
    slowest = max(b["t"] - a["t"] for a, b in itertools.pairwise(rows))
    return (
        f"{route}: {len(rows) / ACTIVE:.2f} readings a second (slowest {slowest:.2f} s), "
        f"{np.median([row['scored'] for row in rows]):.0f} scored; "
        f"meetbot {active[0]:.0%} of a core, {megabytes[0]:.0f} MB; "
        f"helpers {sum(active[1:]):.0%} ({sum(paused[1:]):.0%} paused), {sum(megabytes[1:]):.0f} MB"
    )


def run(seed: int, folder: Path) -> None:
    for route in routes.LINKS:
        rng = np.random.default_rng(seed)
        with LoopbackRoom() as room:
            room.set(fps=25 if route == "zoom" else 5)
            if route == "zoom":
                room.add("Guest 0", role="HOST")
            for number in range(1, PEOPLE + 1):
                room.add(f"Guest {number}", actors.filmed(rng, {Act.FACING}))
            print(measure(route, room), flush=True)
