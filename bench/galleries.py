"""Tiles and faces found in real screenshots, and in simulated windows."""

from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
import typer

from bench.data import scaled, table
from bench.simulator import actors, clients, pixels, slides
from bench.simulator.clients import Arrangement
from bench.simulator.script import Act
from bench.targets import target
from meetbot.choices import DetectorName
from meetbot.geometry import Image
from meetbot.inspection import overlay
from meetbot.settings import Settings
from meetbot.sources.picture import read_picture
from meetbot.vision import TileView, Vision
from meetbot_train.fer import data_folder

SCREENS = [(1280, 720), (1920, 1080), (1920, 1080), (2560, 1440), (3840, 2160)]
LEAST_EXACT = 0.98
KINDS = ("gallery", "share", "sparse")


def screenshots(
    platforms: tuple[str, ...], fit_1080p: bool
) -> Iterator[tuple[dict[str, str], Image]]:
    for truth in table("screens/truth.csv"):
        if truth["file"].startswith(platforms):
            image = read_picture(data_folder() / "screens" / truth["file"])
            factor = min(1920 / image.shape[1], 1080 / image.shape[0])
            yield truth, scaled(image, factor) if fit_1080p else image


def simulated(seed: int) -> tuple[Image, Arrangement, list[bool]]:
    """A window, alone or on a desktop, and where its parts are, and whose camera is on."""
    rng, kind = np.random.default_rng(seed), KINDS[seed % len(KINDS)]
    screen, count = SCREENS[rng.integers(len(SCREENS))], int(rng.uniform(1, 7.07) ** 2)
    scale = rng.uniform(0.7, 0.95) if screen[1] > 720 and rng.random() < 0.3 else 1
    client = clients.random_client(rng, (int(screen[0] * scale), int(screen[1] * scale)))

    def camera() -> Image:
        return actors.filmed(rng, {Act.FACING})(Act.FACING, 0)

    arrangement, content = client.gallery(max(count, 4) if kind == "sparse" else count), None
    if kind == "share":
        arrangement = client.sharing(int(rng.integers(1, 8)), str(rng.choice(clients.PLACES)))
        content = slides.slide(str(rng.choice(slides.KINDS)), rng, camera)
    count = len(arrangement.tiles)
    off = rng.random(count) < (
        rng.uniform(0.7, 1) if kind == "sparse" else rng.choice([0, 0.2, 0.5])
    )
    if kind != "sparse":
        off[rng.integers(count)] = False
    guests = [clients.guest(rng, camera() if rng.random() < 0.25 else None) for _ in off]
    pictures = [None if is_off else camera() for is_off in off]
    speaker = int(rng.integers(count)) if rng.random() < 0.5 else None
    window = client.draw(arrangement, guests, pictures, content, speaker)
    desktop, place = pixels.on_desktop(window, screen, rng)
    compressed = cv2.imencode(".jpg", desktop, [cv2.IMWRITE_JPEG_QUALITY, 80])[1]
    image = np.asarray(cv2.imdecode(compressed, cv2.IMREAD_COLOR))
    tiles, share = arrangement
    tiles = [box.moved(place.x, place.y) for box in tiles]
    return image, Arrangement(tiles, share and share.moved(place.x, place.y)), (~off).tolist()


def _simulated_windows(
    seeds: range, look: Callable[[Image, str], list[TileView]], vision: Vision
) -> None:
    exact, shares, kinds = 0, 0, []
    for seed in seeds:
        image, (boxes, share), cameras = simulated(seed)
        views = look(image, f"seed-{seed}.png")
        found = [next((v for v in views if v.tile.holds(box.centre)), None) for box in boxes]
        shares += bool(share) == bool(vision.share)
        pairs = zip(found, cameras, strict=True)
        kinds += [view.sighting.sight.is_camera == camera for view, camera in pairs if view]
        if all(found) and len(views) == len(boxes):
            exact += 1
        else:
            print(f"seed {seed}: {len(views)} tiles for {len(boxes)}")
    print(f"simulated windows: a share or none, rightly, in {shares} of {len(seeds)}")
    print(f"simulated windows: a camera or none, rightly, in {sum(kinds)} of {len(kinds)} tiles")
    target(
        exact >= LEAST_EXACT * len(seeds),
        f"simulated windows: every tile found, and no other, in {exact} of {len(seeds)}",
    )


def main(
    detector: DetectorName = "blazeface",
    windows: int = 100,
    first_seed: int = 1000,
    overlays: Path | None = None,
) -> None:
    """With --overlays FOLDER, also save what was seen: counts alone can hide errors that cancel."""
    with Vision(Settings(signals="behaviour", detector=detector)) as vision:

        def look(image: Image, name: str) -> list[TileView]:
            views = vision.inspect(image)
            if overlays:
                cv2.imwrite(str(overlays / name), overlay(image, views, "attention", vision.share))
            return views

        for platforms in (("zoom", "meet"), ("teams",)):
            for fit, size in ((False, "full"), (True, "1080p")):
                rows = []
                for truth, image in screenshots(platforms, fit):
                    tiles = look(image, f"{size}-{truth['file']}")
                    faces = sum(bool(view.sighting.cues) for view in tiles)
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

        _simulated_windows(range(first_seed, first_seed + windows), look, vision)


if __name__ == "__main__":
    typer.run(main)
