"""Tiles and faces found in real screenshots, and in simulated windows."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import typer

from bench.data import scaled, table
from bench.simulator import actors, pixels
from bench.simulator.script import Act
from meetbot.choices import DetectorName
from meetbot.geometry import Box, Image
from meetbot.inspection import overlay
from meetbot.settings import Settings
from meetbot.sources.picture import read_picture
from meetbot.vision import Vision
from meetbot_train.fer import data_folder

SCREENS = [(1280, 720), (1920, 1080), (1920, 1080), (2560, 1440), (3840, 2160)]


def screenshots(
    platforms: tuple[str, ...], fit_1080p: bool
) -> Iterator[tuple[dict[str, str], Image]]:
    for truth in table("screens/truth.csv"):
        if truth["file"].startswith(platforms):
            image = read_picture(data_folder() / "screens" / truth["file"])
            factor = min(1920 / image.shape[1], 1080 / image.shape[0])
            yield truth, scaled(image, factor) if fit_1080p else image


def simulated(seed: int) -> tuple[Image, list[Box]]:
    """1 to 49 tiles, some with no video, alone or on a desktop; and where the tiles are."""
    rng = np.random.default_rng(seed)
    screen, count = SCREENS[rng.integers(len(SCREENS))], int(rng.uniform(1, 7.07) ** 2)
    share = rng.uniform(0.7, 0.95) if screen[1] > 720 and rng.random() < 0.5 else 1
    style = pixels.random_style(rng, (int(screen[0] * share), int(screen[1] * share)))
    acts = np.where(rng.random(count) < rng.choice([0, 0.2, 0.5]), Act.OFF, Act.FACING)
    acts[rng.integers(count)] = Act.FACING
    cast = [actors.filmed(rng, {Act.FACING}) for _ in acts]
    desktop, place = pixels.on_desktop(style.draw(pixels.pictures(cast, acts, 0)), screen, rng)
    compressed = cv2.imencode(".jpg", desktop, [cv2.IMWRITE_JPEG_QUALITY, 80])[1]
    image = np.asarray(cv2.imdecode(compressed, cv2.IMREAD_COLOR))
    return image, [box.moved(place.x, place.y) for box in style.boxes(count)]


def main(
    detector: DetectorName = "blazeface",
    windows: int = 100,
    first_seed: int = 1000,
    overlays: Path | None = None,
) -> None:
    """With --overlays FOLDER, also save what was seen: counts alone can hide errors that cancel."""
    with Vision(Settings(signals="behaviour", detector=detector)) as vision:

        def look(image: Image, name: str) -> tuple[list[Box], int]:
            views = vision.inspect(image)
            if overlays:
                cv2.imwrite(str(overlays / name), overlay(image, views, "attention"))
            return [view.tile for view in views], sum(bool(view.sighting.cues) for view in views)

        for platforms in (("zoom", "meet"), ("teams",)):
            for fit, size in ((False, "full"), (True, "1080p")):
                rows = []
                for truth, image in screenshots(platforms, fit):
                    tiles, faces = look(image, f"{size}-{truth['file']}")
                    live = int(truth["live_faces"])
                    rows.append(
                        (
                            1,
                            len(tiles) == int(truth["tiles"]),
                            min(faces, live),
                            live,
                            max(0, faces - live),
                        )
                    )
                shots, exact, found, live, extra = np.sum(rows, axis=0)
                print(
                    f"{' and '.join(platforms)}, {size}: exact tile count in {exact} of {shots}; "
                    f"{found} of {live} faces; {extra} too many"
                )

        right = 0
        for seed in range(first_seed, first_seed + windows):
            image, boxes = simulated(seed)
            tiles, _ = look(image, f"seed-{seed}.jpg")
            placed = all(any(tile.holds(box.centre) for tile in tiles) for box in boxes)
            right += placed and len(tiles) == len(boxes)
            if not placed or len(tiles) != len(boxes):
                print(f"seed {seed}: {len(tiles)} tiles for {len(boxes)}")
        print(f"simulated windows: every tile found, and no other, in {right} of {windows}")


if __name__ == "__main__":
    typer.run(main)
