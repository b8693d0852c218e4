"""A steady clock that goes on while the computer sleeps, so that a sleep shows as missing time."""

import sys
import time


def monotonic() -> float:
    # time.monotonic stops during sleep, except on Windows.
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME)
    if sys.platform == "darwin":
        return time.clock_gettime(time.CLOCK_MONOTONIC)
    return time.monotonic()
