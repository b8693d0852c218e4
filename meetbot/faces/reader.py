"""Detection and landmarks together: a face counts only when the mesh confirms it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from meetbot.choices import DetectorName
from meetbot.cues.cues import Cues
from meetbot.faces.detect import Detection, detectors
from meetbot.faces.mesh import MARGIN, OUTER_EYE_CORNERS, FaceMesh, Window, bounds_of, tilt_of
from meetbot.faces.shape import measure
from meetbot.geometry import Box, Floats, Image

REFIT_SHIFT = 0.08
MOST_CANDIDATES = 4
HOPELESS, LEAST_PRESENCE = -12.0, 2.0
# A doubtful detection needs a mesh that is sure.
SURE_DETECTION, SURE_PRESENCE = 0.5, 10.0
_LIFT_SHADOWS = (255 * np.linspace(0, 1, 256) ** 0.6).astype(np.uint8)


@dataclass(frozen=True)
class Face:
    points: Floats
    presence: float

    box: Box
    window: Window
    cues: Cues

    @classmethod
    def of(cls, points: Floats, presence: float) -> Self:
        left, top, right, bottom = bounds = bounds_of(points)
        side, tilt = MARGIN * max(right - left, bottom - top), tilt_of(points, *OUTER_EYE_CORNERS)
        window = Window((left + right) / 2, (top + bottom) / 2, side, tilt)
        return cls(points, presence, Box.between(*bounds), window, measure(points))


class FaceReader:
    """Several threads may use one reader at once."""

    def __init__(
        self,
        detector: DetectorName = "blazeface",
        model: Path | None = None,
        device: str | None = None,
    ) -> None:
        self.detect, *self._spares = detectors(detector, model, device)
        self._mesh = FaceMesh()

    def follow(self, picture: Image, window: Window, fits: int = 3) -> Face | None:
        """The face in or near a window. The mesh is exact only when its window is."""
        for _ in range(fits):
            points, presence = self._mesh(picture, window)
            if not presence > HOPELESS:
                return None
            face = Face.of(points, presence)
            if not Box.of(picture).holds(face.box.centre):
                return None
            if face.presence >= LEAST_PRESENCE and face.window.shift_from(window) < REFIT_SHIFT:
                break
            window = face.window
        return face if face.presence >= LEAST_PRESENCE else None

    def confirm(self, picture: Image, found: Detection, fits: int = 3) -> Face | None:
        window = Window.of_detection(found)
        face = self.follow(picture, window, fits)
        if not face and fits > 1:
            # In profile the detector's box is narrow, and its tilt is a guess.
            face = self.follow(picture, window._replace(side=1.25 * window.side, tilt=0.0), fits)
        if face and (found.confidence >= SURE_DETECTION or face.presence >= SURE_PRESENCE):
            return face
        return None

    def search(self, picture: Image) -> list[Face]:
        """The faces in one tile, the main one first."""
        faces: list[Face] = []
        for detections in self._looks(picture):
            confirmed = (self.confirm(picture, found) for found in detections[:MOST_CANDIDATES])
            faces += filter(None, confirmed)
            if any(face.presence >= SURE_PRESENCE for face in faces):
                break
        return sorted(faces, key=lambda face: -face.box.h * min(face.presence, 2 * SURE_PRESENCE))

    def _looks(self, picture: Image) -> Iterator[list[Detection]]:
        """Detections from one way of looking after another."""
        yield self.detect(picture)
        height, width = picture.shape[:2]
        dx, dy = max(0, width - height) // 2, 0
        view = picture[:, dx : width - dx]
        for spare in self._spares:
            yield [found.moved(dx, dy) for found in spare(view)]
        if width < 1.3 * height:  # perhaps a tight portrait, best seen from further back
            dx, dy = -width // 2, -height // 2
            view = cv2.copyMakeBorder(picture, -dy, -dy, -dx, -dx, cv2.BORDER_REPLICATE)
        # Lifting the shadows finds a face that has a window behind it.
        yield [found.moved(dx, dy) for found in self.detect(cv2.LUT(view, _LIFT_SHADOWS))]
