"""`meetbot analyze` on 25 fps H.264, start-up and report included, beside the floor."""

import json
import time
from pathlib import Path

from bench.footage import Gallery, galleries
from bench.speed import floor
from bench.targets import meetbot, target

SECONDS = 180
MOST_OVER_FLOOR = 1.3


def _analyze(video: Path) -> tuple[float, list[int]]:
    started = time.perf_counter()
    result = json.loads(meetbot("analyze", video, "--json"))
    return time.perf_counter() - started, [row["scored"] for row in result["timeline"]]


def run(seed: int, folder: Path) -> None:
    meetbot("list")  # makes the database
    for gallery in galleries(seed):
        video = gallery.video(folder, SECONDS)
        taken, scored = _analyze(video)
        decoding, networks = floor.decoding(video), len(scored) * floor.networks(gallery.tiles)
        ratio = taken / (decoding + networks)
        target(
            ratio <= MOST_OVER_FLOOR,
            f"{gallery}, {len(scored)} s, {sum(scored) / len(scored):.1f} scored: {taken:.1f} s; "
            f"decoding {decoding:.1f} s, networks {networks:.1f} s; {ratio:.2f} times the floor",
        )
    (short, few), (long, many) = (
        _analyze(Gallery(9, 1080, seed).video(folder, seconds)) for seconds in (54, 545)
    )
    target(long <= 11 * short, f"{len(few)} s take {short:.1f} s; {len(many)} s take {long:.1f} s")
