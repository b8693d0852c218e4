"""The papers' landmark features: distances and areas of the eyes, brows, nose and lips."""

import numpy as np

from meetbot.faces.mesh import OUTER_EYE_CORNERS
from meetbot.geometry import Floats

# Each measure is the mean over its two sides, so that a mirrored face gives the same values.
_DISTANCES = np.array(
    [
        [(159, 145), (386, 374)],  # lids
        [(33, 133), (263, 362)],  # eye corners
        [(468, 159), (469, 386)],  # iris to upper lid
        [(107, 133), (336, 362)],  # inner, middle and outer brow to eye
        [(105, 159), (334, 386)],
        [(70, 33), (300, 263)],
        [(107, 336), (55, 285)],  # between the brows
        [(98, 327), (64, 294)],  # nostrils
        [(98, 133), (327, 362)],  # nostril to eye
        [(2, 0), (2, 0)],  # nose to lip
        [(61, 291), (78, 308)],  # mouth corners
        [(13, 14), (13, 14)],  # between the lips
        [(0, 13), (0, 13)],
        [(14, 17), (14, 17)],
        [(61, 33), (291, 263)],  # mouth corner to eye
        [(61, 0), (291, 0)],
        [(61, 17), (291, 17)],
        [(2, 152), (2, 152)],  # nose to chin
    ]
)
_OUTLINES = np.array(
    [
        [(33, 160, 158, 133, 153, 144), (263, 387, 385, 362, 380, 373)],  # eye
        [(70, 105, 107, 133, 159, 33), (300, 334, 336, 362, 386, 263)],  # between brow and eye
        [(168, 122, 64, 2, 294, 351)] * 2,  # nose
        [(61, 37, 267, 291, 314, 84)] * 2,  # lips
        [(78, 82, 312, 308, 317, 87)] * 2,  # between the lips
    ]
)
FEATURES = len(_DISTANCES) + len(_OUTLINES)


def features(points: Floats) -> Floats:
    """In 3D and in units of the eyes' span, so that neither size nor turning matters."""
    left, right = points[list(OUTER_EYE_CORNERS)]
    points = (points - left) / np.linalg.norm(right - left)
    distances = np.linalg.norm(points[_DISTANCES[..., 0]] - points[_DISTANCES[..., 1]], axis=-1)
    corners = points[_OUTLINES]
    areas = np.linalg.norm(np.cross(corners, np.roll(corners, 1, axis=2)).sum(axis=2), axis=-1) / 2
    return np.asarray(np.vstack([distances, areas]).mean(axis=1), np.float32)
