"""A 1080p frame of 25 tiles with every network on every face, beside the `fer` package."""

import multiprocessing
import re
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import typer

from bench import peers
from bench.simulator import actors, pixels, script
from meetbot.demo.gallery import Style
from meetbot.settings import Settings
from meetbot.vision import Vision

TILES, FRAMES, WARM_UP = 25, 45, 5
CLIP_STEP = 11  # people move between readings about as far as in a live call
LEAST_RATIO, MOST_MEGABYTES = 2.0, 600


def ours(frames: Path) -> tuple[list[tuple[float, int]], float]:
    """Seconds and faces for each frame, and this process's peak memory in MB (Linux only)."""
    results = []
    with Vision(Settings()) as vision:
        for t in range(FRAMES):
            frame = np.array(np.load(frames, mmap_mode="r")[t])
            started = time.perf_counter()
            views = vision.see(frame, float(t))
            read = sum(bool(v.sighting.cues and v.sighting.cues.expression) for v in views)
            results.append((time.perf_counter() - started, read))
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return results, int(peak) / 1024


def main(seed: int = 2027) -> None:
    rng = np.random.default_rng(seed)
    cast = [actors.filmed(rng, {script.Act.FACING}) for _ in range(TILES)]
    style, facing = Style((1920, 1080), toolbar=0), [script.Act.FACING] * TILES
    gallery = (style.draw(pixels.pictures(cast, facing, t * CLIP_STEP)) for t in range(FRAMES))
    with tempfile.TemporaryDirectory() as folder:
        frames, timings = Path(folder, "frames.npy"), Path(folder, "timings.npy")
        np.save(frames, list(gallery))
        peers.run("fer", frames, timings)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            results, megabytes = fresh.submit(ours, frames).result()
        means = {
            "fer": np.load(timings)[WARM_UP:].mean(0),
            "meetbot": np.mean(results[WARM_UP:], 0),
        }
    for name, (seconds, faces) in means.items():
        print(f"{name}: {1000 * seconds:.0f} ms a frame, {faces:.1f} faces")
    ratio = means["fer"][0] / means["meetbot"][0]
    print(f"meetbot is {ratio:.1f}x as fast, and peaks at {megabytes:.0f} MB")
    raise typer.Exit(bool(ratio < LEAST_RATIO or megabytes > MOST_MEGABYTES))


if __name__ == "__main__":
    typer.run(main)
