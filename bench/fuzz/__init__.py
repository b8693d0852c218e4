"""Fuzzing of meetbot's own parsers. A module here lists its targets in a dict named TARGETS."""

import importlib
import pkgutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple


class Target(NamedTuple):
    read: Callable[[Path], object]
    """Parses the file that holds one input. It may raise MeetbotError, and nothing else."""
    seeds: Sequence[bytes]


def targets() -> dict[str, Target]:
    found: dict[str, Target] = {}
    for module in pkgutil.iter_modules(__path__):
        if module.name != "__main__":
            found |= importlib.import_module(f"{__name__}.{module.name}").TARGETS
    return found
