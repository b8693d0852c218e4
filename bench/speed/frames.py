"""One frame, with every network on every face, beside the `fer` package and the plain stack."""

import itertools
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from bench import peers
from bench.footage import Gallery, galleries
from bench.speed import floor
from bench.targets import target
from meetbot.geometry import Floats
from meetbot.settings import Settings
from meetbot.vision import Vision

FRAMES, WARM_UP = 14, 2
READINGS = 120  # long enough for our searches of the layout to count
CLIP_STEP = 11  # people move between readings about as far as in a live call
LEAST_RATIOS = {"fer": 4, "plain stack": 15}
# Its time does not depend on its weights. In a process of its own, so that torch leaves with it.
EXPORT_RESNET = """
import sys, numpy, timm
from meetbot_train.export import write_onnx
feed = {"face": numpy.zeros((1, 3, 224, 224), "f4")}
write_onnx(timm.create_model("resnet50", num_classes=7), feed, ["logits"], {}, sys.argv[1])
"""


def _ours(frames: Path) -> Floats:
    results, pictures = [], np.load(frames)
    with Vision(Settings(signals="expression")) as vision:
        for t, frame in zip(range(READINGS), itertools.cycle(pictures)):
            started = time.perf_counter()
            views = vision.see(frame, float(t))
            read = sum(bool(v.sighting.cues and v.sighting.cues.expression) for v in views)
            results.append((time.perf_counter() - started, read))
    return np.array(results)


def _compare(gallery: Gallery, folder: Path, resnet: Path) -> float:
    frames, tiles, out = (folder / f"{name}.npy" for name in ("frames", "tiles", "out"))
    np.save(frames, list(itertools.islice(gallery.frames(CLIP_STEP), FRAMES)))
    np.save(tiles, gallery.style.boxes(gallery.tiles))
    peers.run("fer", frames, out)
    results = {"fer": np.load(out), "meetbot": _ours(frames)}
    peers.run("plain_stack", frames, tiles, resnet, out)
    results["plain stack"] = np.load(out)
    means = {name: rows[WARM_UP:].mean(axis=0) for name, rows in results.items()}
    each = (f"{name} {1000 * s:.1f} ms ({faces:.1f} faces)" for name, (s, faces) in means.items())
    print(f"{gallery}: {', '.join(each)}, networks {1000 * floor.networks(gallery.tiles):.1f} ms")
    for name, least in LEAST_RATIOS.items() if gallery[:2] == (25, 1080) else ():
        ratio = means[name][0] / means["meetbot"][0]
        target(ratio >= least, f"  {ratio:.1f} times as fast as {name}, of {least}")
    return float(means["meetbot"][0])


def run(seed: int, folder: Path) -> None:
    subprocess.run([sys.executable, "-c", EXPORT_RESNET, folder / "resnet.onnx"], check=True)
    times = {one: _compare(one, folder, folder / "resnet.onnx") for one in galleries(seed)}
    each = [1000 * seconds / one.tiles for one, seconds in times.items() if one.height == 1080]
    linear = all(more <= 1.05 * fewer for fewer, more in itertools.pairwise(each))
    target(linear, f"A face of 1, 9, 25 and 49: {', '.join(f'{ms:.2f}' for ms in each)} ms")
