"""A hundred meetings in turn in one process, by every route, with some that fail."""

import contextlib
import itertools
import os
from pathlib import Path

import numpy as np
import psutil

import meetbot
from bench.footage import Gallery
from bench.simulator import actors
from bench.simulator.script import Act
from bench.targets import target
from tests.support.calls import routes
from tests.support.calls.room import LoopbackRoom
from tests.support.slack import LoopbackSlack
from tests.support.xvfb import Xvfb

MEETINGS, READINGS = 100, 3
KINDS = ("recording", "screen", "zoom", "broken", "recording", "screen", "zoom", "meet", "zoom-web")


def _meet(source: meetbot.Source | str | Path) -> None:
    bot, count = meetbot.Bot(terminal=lambda _: None, every=0.1, cpu=400), itertools.count(1)

    @bot.event
    async def on_reading(meeting: meetbot.Meeting, reading: meetbot.Reading) -> None:
        if next(count) == READINGS:
            bot.stop()

    bot.run(source)


def _call(route: str, seed: int) -> None:
    with LoopbackRoom() as room:
        room.add("Guest 0", role="HOST")
        room.add("Guest 1", actors.filmed(np.random.default_rng(seed), {Act.FACING}))
        os.environ.update(variables := routes.environment(route, room))
        _meet(routes.LINKS[route])
        for name in variables:
            del os.environ[name]


def _held() -> tuple[int, int, int]:
    own = psutil.Process()
    return len(own.children(recursive=True)), own.num_threads(), own.num_fds()


def run(seed: int, folder: Path) -> None:
    gallery, held = Gallery(4, 360, seed), []
    video = gallery.video(folder, 5)
    with Xvfb(folder, 640, 360) as screen, LoopbackSlack() as slack:
        screen.show(next(gallery.frames()))
        os.environ |= slack.environment() | {"DISPLAY": screen.name}
        for kind in itertools.islice(itertools.cycle(KINDS), len(KINDS) + MEETINGS):
            if kind in routes.LINKS:
                _call(kind, seed)
            elif kind == "broken":
                with contextlib.suppress(meetbot.MeetbotError):
                    _meet(Path(__file__))
            else:
                _meet(video if kind == "recording" else meetbot.Screen())
            held.append((*_held(), round(psutil.Process().memory_info().rss / 1e6)))
    before, after = held[len(KINDS) - 1], held[-1]
    target(
        all(a <= b for a, b in zip(after[:3], before, strict=False)),
        f"Processes, threads, files and MB: {before} after one of each kind, {after} after "
        f"{MEETINGS} more",
    )
