"""FRAMES.npy in; seconds and faces for each frame out, from the `fer` package at its defaults."""

import sys
import time

import numpy as np
from fer.fer import FER

detector, results = FER(), []
for frame in np.load(sys.argv[1]):
    started = time.perf_counter()
    faces = detector.detect_emotions(frame)
    results.append((time.perf_counter() - started, len(faces)))
np.save(sys.argv[2], results)
