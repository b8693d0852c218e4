"""What no pipeline can avoid: decoding alone, and the networks alone."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import av
import numpy as np

import meetbot_models
from meetbot.faces import expression, mesh
from meetbot.faces.litert import Network
from meetbot.vision import thread_count

REPEATS = 30


def decoding(video: Path) -> float:
    """Seconds for every frame, on all cores, with no change of colour."""
    started = time.perf_counter()
    with av.open(video) as container:
        container.streams.video[0].cctx.thread_type = "AUTO"
        for _ in container.decode(video=0):
            pass
    return time.perf_counter() - started


def networks(faces: int) -> float:
    """Seconds for the mesh and the ResNet-50 on this many faces, with their inputs ready."""
    trunk, eyes = Network(meetbot_models.MESH_TRUNK), Network(meetbot_models.MESH_EYES)
    classifier, rng = expression.ExpressionModel(), np.random.default_rng(0)
    window = rng.random((mesh.SIDE, mesh.SIDE, 3), np.float32)
    eye = rng.random((mesh.EYE_SIDE, mesh.EYE_SIDE, 32), np.float32)
    crops = rng.integers(255, size=(faces, expression.SIDE, expression.SIDE), dtype=np.uint8)
    shares = np.array_split(crops, min(faces, thread_count()))

    def work(number: int) -> None:
        for _ in shares[number]:
            trunk(window)
            eyes(eye, eye)
        classifier(shares[number])

    times = []
    with ThreadPoolExecutor(len(shares)) as pool:
        for _ in range(REPEATS):
            started = time.perf_counter()
            list(pool.map(work, range(len(shares))))
            times.append(time.perf_counter() - started)
    return statistics.median(times)
