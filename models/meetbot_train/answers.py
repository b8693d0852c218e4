"""A network kept as its answers for every face of a data set, in half a megabyte."""

import zlib
from collections.abc import Iterable
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from meetbot.cues.cues import EXPRESSIONS
from meetbot.errors import MeetbotError
from meetbot.geometry import Floats
from meetbot_train.fer import Split

SUFFIX = ".npz"
STEPS_PER_NAT = 25  # a byte then reaches down to a probability of 0.00004


def _key(split: Split) -> str:
    """From the labels, as packing moves some pixels by a grey level."""
    return f"faces_{zlib.crc32(split.labels.tobytes() + split.all_votes.tobytes()):08x}"


def write_answers(path: Path, answered: Iterable[tuple[Split, Floats]], trained: str) -> None:
    """Each row has the FER+ head's probabilities, then the FER2013 head's."""
    arrays = {
        _key(split): (-STEPS_PER_NAT * np.log(rows + 1e-9)).round().clip(0, 255).astype(np.uint8).T
        for split, rows in answered
    }
    unfinished = path.with_suffix(".part")
    with unfinished.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, trained=trained, **arrays)
    unfinished.replace(path)


def read_answers(path: Path, split: Split) -> tuple[Floats, Floats]:
    try:
        with np.load(path) as arrays:
            rows = np.exp(arrays[_key(split)].T / np.float32(-STEPS_PER_NAT))
    except (OSError, KeyError, ValueError, EOFError, BadZipFile):
        raise MeetbotError(
            f"{path} has no answers for these faces. Use the data that it was made with, unaltered."
        ) from None
    ferplus, fer2013 = (
        head / head.sum(axis=1, keepdims=True) for head in np.hsplit(rows, [len(EXPRESSIONS)])
    )
    return ferplus, fer2013


def how_trained(path: Path) -> str:
    with np.load(path) as arrays:
        return str(arrays["trained"])
