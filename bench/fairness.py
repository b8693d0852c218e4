"""Face-found rate and mean score for each FairFace group, at tile size, bright and dimmed."""

import math
from typing import Literal

import cv2
import numpy as np
import typer

from bench.data import cues_of, table
from meetbot.choices import SignalsName
from meetbot.cues.ledger import Column
from meetbot.cues.snapshot import engagement
from meetbot.geometry import Floats, Image
from meetbot.settings import Settings
from meetbot.sources.picture import read_picture
from meetbot.vision import Vision
from meetbot_train.fer import data_folder

TILE, CROP = (384, 216), 96  # a 5x5 gallery at 1080p
LIGHTS = {"bright": 1.0, "dimmed": 0.35}
PADDINGS = {"grey": cv2.BORDER_CONSTANT, "edge": cv2.BORDER_REPLICATE}
MOST_GAPS = (0.03, 0.05)
Z = 1.96


def tile(file: str, light: float, padding: str) -> Image:
    crop = read_picture(data_folder() / "fairface" / file)
    small = cv2.resize(crop, (CROP, CROP), interpolation=cv2.INTER_AREA)
    dx, dy = ((side - CROP) // 2 for side in TILE)
    whole = cv2.copyMakeBorder(small, dy, dy, dx, dx, PADDINGS[padding], value=(110, 110, 110))
    return cv2.convertScaleAbs(whole, alpha=light)


def cells(scores: Floats) -> str:
    """The found rate with Wilson's 95% interval, and the mean score with its margin."""
    count, found = len(scores), scores[np.isfinite(scores)]
    share = len(found) / count
    reach = Z * math.sqrt(share * (1 - share) / count + Z**2 / (4 * count**2))
    low, high = (
        100 * (share + Z**2 / (2 * count) + r) / (1 + Z**2 / count) for r in (-reach, reach)
    )
    margin = Z * found.std(ddof=1) / math.sqrt(len(found))
    return f"{share:.1%} ({low:.0f}-{high:.0f}) | {found.mean():.3f} ± {margin:.3f}"


def widest_gaps(scores: Floats, groups: Column) -> Floats:
    """In found rate and in mean score, for each light."""
    parts = [scores[:, groups == group] for group in np.unique(groups)]
    return np.asarray(np.ptp([(np.isfinite(p).mean(1), np.nanmean(p, 1)) for p in parts], axis=0).T)


def main(padding: Literal["grey", "edge"] = "grey", signals: SignalsName = "behaviour") -> None:
    rows, missed, rng = table("fairface/labels.csv"), False, np.random.default_rng(0)
    with Vision(Settings(signals=signals)) as vision:
        measured = [
            cues_of(vision, (tile(r["file"], light, padding) for r in rows))
            for light in LIGHTS.values()
        ]
    scores = np.array([[engagement(cues) if cues else np.nan for cues in lit] for lit in measured])

    print("| Group |", " | ".join(f"Found, {name} | Score, {name}" for name in LIGHTS), "|")
    for column in ("race", "gender"):
        groups = np.array([row[column].replace("_", " or ") for row in rows])
        for group in np.unique(groups):
            print(f"| {group} |", " | ".join(map(cells, scores[:, groups == group])), "|")
        gaps = widest_gaps(scores, groups)
        by_chance = np.median(
            [widest_gaps(scores, rng.permutation(groups)) for _ in range(200)], axis=0
        )
        for name, pairs in (("**Widest gap**", gaps), ("With the groups shuffled", by_chance)):
            print(
                f"| {name} |", " | ".join(f"{100 * f:.1f} points | {s:.3f}" for f, s in pairs), "|"
            )
        missed |= bool((gaps > MOST_GAPS).any())
    raise typer.Exit(missed)


if __name__ == "__main__":
    typer.run(main)
