"""A set of labelled faces. Needs only NumPy, so a shipped model can be scored without torch."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from meetbot.cues.cues import EXPRESSIONS

FER2013_CLASSES = ("angry", "disgust", "fear", "happy", "sad", "surprise", "neutral")
VOTERS = 10
NO_LABEL = -100  # which torch's losses skip


def data_folder() -> Path:
    return Path(os.environ.get("MEETBOT_DATA", "../shared/data"))


@dataclass(frozen=True)
class Split:
    images: NDArray[np.uint8]
    """Grey, 48 pixels wide."""
    labels: NDArray[np.int64]
    """Places in FER2013_CLASSES."""
    all_votes: NDArray[np.float32]
    """FER+'s: for each of EXPRESSIONS, then for "unknown" and "not a face"."""
    repeats_training: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.images)

    def __getitem__(self, chosen: slice | NDArray[np.bool_]) -> Self:
        return type(self)(*(column[chosen] for column in vars(self).values()))

    @property
    def votes(self) -> NDArray[np.float32]:
        return self.all_votes[:, : len(EXPRESSIONS)]

    @property
    def has_majority(self) -> NDArray[np.bool_]:
        """Images on which more than half of the ten votes name one expression."""
        return np.asarray(self.votes.max(axis=1) > VOTERS / 2)

    @property
    def has_plurality(self) -> NDArray[np.bool_]:
        """Images on which one expression has more votes than any other answer."""
        ranked = np.sort(self.all_votes, axis=1)
        return np.asarray(self.votes.max(axis=1) > ranked[:, -2])
