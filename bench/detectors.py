"""The three face detectors on the real Zoom and Meet screenshots, which none was trained on.

"Alone" runs a detector once on each tile that the default pipeline finds, and checks it against the
faces that the mesh confirms there. "In meetbot" is the whole pipeline with that detector, against
the screenshots' model-labelled counts.
"""

import time
from pathlib import Path
from typing import get_args

import typer

from bench.galleries import screenshots
from meetbot.choices import DetectorName
from meetbot.faces.reader import FaceReader
from meetbot.settings import Settings
from meetbot.vision import Vision


def main(detector_model: Path | None = None) -> None:
    shots = list(screenshots(("zoom", "meet"), fit_1080p=False))
    with Vision(Settings(signals="behaviour")) as vision:
        tiles = [
            (view.tile.crop(image), view) for _, image in shots for view in vision.inspect(image)
        ]
    known = [
        (picture, view.face.box) for picture, view in tiles if view.face and view.sighting.cues
    ]

    for name in get_args(DetectorName):
        reader = FaceReader(name, detector_model)
        started = time.perf_counter()
        found = [reader.detect(picture) for picture, _ in tiles]
        each = 1000 * (time.perf_counter() - started) / len(tiles)
        hits = sum(any(d.box.holds(box.centre) for d in reader.detect(p)) for p, box in known)
        false = sum(
            not reader.confirm(picture, one._replace(confidence=1))
            for (picture, _), detections in zip(tiles, found, strict=True)
            for one in detections
        )
        settings = Settings(signals="behaviour", detector=name, detector_model=detector_model)
        with Vision(settings) as vision:
            counts = [
                (
                    sum(bool(view.sighting.cues) for view in vision.inspect(image)),
                    int(truth["live_faces"]),
                )
                for truth, image in shots
            ]
        print(
            f"{name}: alone {hits} of {len(known)}, {false} unconfirmed, {each:.1f} ms a tile; "
            f"in meetbot {sum(map(min, counts))} of {sum(live for _, live in counts)}, "
            f"{sum(max(0, seen - live) for seen, live in counts)} too many",
            flush=True,
        )


if __name__ == "__main__":
    typer.run(main)
