"""Face-found rate and mean score for each FairFace group, at tile size, bright and dimmed."""

import math

import cv2
import numpy as np
import typer

from bench.data import cues_of, padded, table
from meetbot.cues.snapshot import engagement
from meetbot.geometry import Image
from meetbot.settings import Settings
from meetbot.sources.picture import read_picture
from meetbot.vision import Vision
from meetbot_train.fer import data_folder

TILE, CROP = (384, 216), 96  # a 5x5 gallery at 1080p
LIGHTS = {"bright": 1.0, "dimmed": 0.35}
MOST_FOUND_GAP, MOST_SCORE_GAP = 0.03, 0.05
Z = 1.96


def tile(file: str, light: float) -> Image:
    crop = read_picture(data_folder() / "fairface" / file)
    small = cv2.resize(crop, (CROP, CROP), interpolation=cv2.INTER_AREA)
    return cv2.convertScaleAbs(
        padded(small, (TILE[1] - CROP) // 2, (TILE[0] - CROP) // 2), alpha=light
    )


def wilson(share: float, count: int) -> tuple[float, float]:
    middle = share + Z**2 / (2 * count)
    reach = Z * math.sqrt(share * (1 - share) / count + Z**2 / (4 * count**2))
    return (middle - reach) / (1 + Z**2 / count), (middle + reach) / (1 + Z**2 / count)


def main() -> None:
    rows, missed = table("fairface/labels.csv"), False
    with Vision(Settings(signals="behaviour")) as vision:
        measured = [
            cues_of(vision, (tile(r["file"], light) for r in rows)) for light in LIGHTS.values()
        ]
    print("| Group |", " | ".join(f"Found, {name} | Score, {name}" for name in LIGHTS), "|")
    for column in ("race", "gender"):
        figures = []
        for group in sorted({row[column] for row in rows}):
            cells, values = [], []
            for everyone in measured:
                members = [
                    cues for cues, row in zip(everyone, rows, strict=True) if row[column] == group
                ]
                scores = np.array([engagement(cues) for cues in members if cues])
                found = len(scores) / len(members)
                low, high = wilson(found, len(members))
                margin = Z * scores.std(ddof=1) / math.sqrt(len(scores))
                cells += [
                    f"{found:.1%} ({100 * low:.0f}-{100 * high:.0f})",
                    f"{scores.mean():.3f} ± {margin:.3f}",
                ]
                values += [found, scores.mean()]
            print(f"| {group.replace('_', ' or ')} |", " | ".join(cells), "|")
            figures.append(values)
        gaps = np.ptp(figures, axis=0).reshape(-1, 2)
        print(
            "| **Widest gap** |",
            " | ".join(f"{100 * f:.1f} points | {s:.3f}" for f, s in gaps),
            "|",
        )
        missed |= bool((gaps > (MOST_FOUND_GAP, MOST_SCORE_GAP)).any())
    raise typer.Exit(missed)


if __name__ == "__main__":
    typer.run(main)
