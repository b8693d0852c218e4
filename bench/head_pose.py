"""Head pose against GENKI-4K's labels. Nothing in meetbot is fitted to them."""

import numpy as np
import typer

from bench.data import cues_of, table
from meetbot.geometry import Floats
from meetbot.settings import Settings
from meetbot.sources.picture import read_picture
from meetbot.vision import Vision
from meetbot_train.fer import data_folder

ANGLES = ("yaw", "pitch", "roll")
MOST_ERROR = 5.0


def errors(every: int = 1) -> Floats:
    """Degrees, with a row for each face that was found."""
    rows = table("head_pose/labels.csv")[::every]
    with Vision(Settings(signals="behaviour")) as vision:
        measured = cues_of(
            vision, (read_picture(data_folder() / "head_pose" / r["file"]) for r in rows)
        )
    return np.abs(
        [
            [getattr(cues, a) - float(row[f"{a}_deg"]) for a in ANGLES]
            for cues, row in zip(measured, rows, strict=True)
            if cues
        ]
    )


def main() -> None:
    degrees = errors()
    means = ", ".join(f"{a} {e:.1f}" for a, e in zip(ANGLES, degrees.mean(axis=0), strict=True))
    print(f"Mean error in degrees over {len(degrees)} faces: {means}; all {degrees.mean():.1f}")
    raise typer.Exit(bool(degrees.mean() > MOST_ERROR))


if __name__ == "__main__":
    typer.run(main)
