"""Both heads' confusion matrices, as one picture."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

_TITLES = {"ferplus": "FER+, majority labels", "fer2013": "FER2013"}


def draw_confusion(result: dict[str, Any], target: Path) -> None:
    figure = Figure((11, 5.2), layout="constrained")
    for axes, (head, title) in zip(figure.subplots(1, 2), _TITLES.items(), strict=True):
        names, counts = list(result[head]["classes"]), np.array(result[head]["confusion"])
        shares = counts / np.maximum(1, counts.sum(axis=1, keepdims=True))
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        for (row, column), count in np.ndenumerate(counts):
            colour = "white" if shares[row, column] > 0.5 else "black"
            axes.text(column, row, str(count), ha="center", va="center", color=colour)
        axes.set_xticks(range(len(names)), names, rotation=40, ha="right")
        axes.set_yticks(range(len(names)), names)
        axes.set(title=title, xlabel="The model's answer", ylabel="The label")
    figure.savefig(target)
