"""FER2013 with its FER+ votes. Needs only NumPy, so a shipped model can be scored without torch."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

EXPRESSION_COLUMNS = 8  # the last two of the ten vote columns are "unknown" and "not a face"


def data_folder() -> Path:
    return Path(os.environ.get("MEETBOT_DATA", "../shared/data"))


@dataclass(frozen=True)
class Split:
    images: NDArray[np.uint8]
    labels: NDArray[np.int64]
    votes: NDArray[np.float32]
    repeats_training: NDArray[np.bool_]

    @property
    def has_majority(self) -> NDArray[np.bool_]:
        """Images on which more than half of the ten FER+ votes name one expression."""
        majority: NDArray[np.bool_] = self.votes.max(axis=1) > 5
        return majority

    def accuracy(
        self, ferplus: NDArray[np.float32], fer2013: NDArray[np.float32]
    ) -> dict[str, float]:
        """Percent correct, given each head's scores for every image."""
        right = fer2013.argmax(axis=1) == self.labels
        right_plus = ferplus.argmax(axis=1) == self.votes.argmax(axis=1)
        fresh = ~self.repeats_training
        outcomes = {
            "fer2013": right,
            "ferplus_majority": right_plus[self.has_majority],
            "fer2013_without_repeats": right[fresh],
            "ferplus_majority_without_repeats": right_plus[self.has_majority & fresh],
        }
        return {name: round(100 * float(hits.mean()), 2) for name, hits in outcomes.items()}


def load_split(name: str, path: Path | None = None) -> Split:
    """Read Training, PublicTest or PrivateTest."""
    with np.load(path or data_folder() / "fer2013.npz") as arrays:
        chosen = arrays["split"] == name
        return Split(
            images=arrays["images"][chosen],
            labels=arrays["label"][chosen].astype(np.int64),
            votes=arrays["ferplus_votes"][chosen, :EXPRESSION_COLUMNS].astype(np.float32),
            repeats_training=arrays["dup_of_train"][chosen],
        )
