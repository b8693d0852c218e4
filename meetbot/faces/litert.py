"""Runs MediaPipe's networks on LiteRT."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np

from meetbot.geometry import Floats, Image

MOST_GAIN = 5.0
_stderr_lock = threading.Lock()


@contextmanager
def _without_native_stderr() -> Iterator[None]:
    """LiteRT prints a banner from C++ on loading, and has no switch for it."""
    with _stderr_lock, Path(os.devnull).open("w") as nowhere:
        sys.stderr.flush()
        original = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(original, 2)
            os.close(original)


class Network(threading.local):
    """A network of which each calling thread gets a single-threaded copy."""

    def __init__(self, path: Path) -> None:
        # Not at the top, so that expression models can be trained where LiteRT is not installed.
        from ai_edge_litert.interpreter import Interpreter

        self._interpreter = Interpreter(str(path), num_threads=1)
        with _without_native_stderr():
            self._interpreter.allocate_tensors()
        self._inputs = [tensor["index"] for tensor in self._interpreter.get_input_details()]
        self._outputs = [tensor["index"] for tensor in self._interpreter.get_output_details()]

    def __call__(self, *inputs: Floats) -> list[Floats]:
        for index, value in zip(self._inputs, inputs, strict=True):
            self._interpreter.set_tensor(index, value[None])
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index)[0] for index in self._outputs]


def exposed(picture: Image) -> Floats:
    """BGR bytes as RGB in 0-1, brightened if dim, so that poor light costs few faces."""
    brightest = max(1, int(picture[::8, ::8].max()))
    gain = min(MOST_GAIN, max(1.0, 220 / brightest))
    rgb = cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)
    if gain > 1:
        rgb = cv2.convertScaleAbs(rgb, alpha=gain)
    return np.multiply(rgb, np.float32(1 / 255), dtype=np.float32)
