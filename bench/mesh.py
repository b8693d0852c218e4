"""Our 470 points against the `mediapipe` package's, on the clips."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import typer

from bench import peers
from bench.data import clip, clip_names
from meetbot.faces.mesh import OUTER_EYE_CORNERS
from meetbot.faces.reader import FaceReader

FRAMES_PER_CLIP = 12
THEIR_POINTS = [*range(469), 473]  # they give five points for each iris, its centre first
MOST_ERROR = 0.03


def main() -> None:
    pictures: dict[str, Any] = {
        f"{name}-{number}": frame
        for name in clip_names()
        for number, frame in enumerate(clip(name)[:: -(-len(clip(name)) // FRAMES_PER_CLIP)])
    }
    with tempfile.TemporaryDirectory() as folder:
        given, taken = Path(folder, "pictures.npz"), Path(folder, "meshes.npz")
        np.savez(given, **pictures)
        peers.run("mediapipe", given, taken)
        theirs = {name: points[THEIR_POINTS] for name, points in np.load(taken).items()}

    reader, shares = FaceReader(), []
    for name, reference in theirs.items():
        if faces := reader.search(pictures[name]):
            error = np.linalg.norm(faces[0].points[:, :2] - reference, axis=1).mean()
            spans = (np.subtract(*reference[list(ends)]) for ends in (OUTER_EYE_CORNERS, (-2, -1)))
            shares.append([error / np.linalg.norm(span) for span in spans])
    corners, irises = np.mean(shares, axis=0)
    print(
        f"{len(shares)} of their {len(theirs)} faces: our points are {corners:.2%} of the "
        f"distance between the outer eye corners from theirs, "
        f"or {irises:.2%} of that between the irises"
    )
    raise typer.Exit(bool(corners > MOST_ERROR))


if __name__ == "__main__":
    typer.run(main)
