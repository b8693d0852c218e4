"""Profile photos, as far as a single picture gives them away."""

import numpy as np

from meetbot.geometry import Box, Image
from meetbot.tiles.look import PLAIN_TOLERANCE, Look, plain_share
from meetbot.tiles.surface import LIGHTEST_GROUND

_ANGLES = np.linspace(0, 2 * np.pi, 64, endpoint=False)


def _floats_on_plain_ground(picture: Image, face: Box) -> bool:
    """A live head stands on shoulders; a round avatar has the same colour all around it."""
    for radius in np.array([0.8, 1.1, 1.5, 2.0, 2.6]) * face.h:
        x = (face.centre[0] + radius * np.cos(_ANGLES)).astype(int)
        y = (face.centre[1] + radius * np.sin(_ANGLES)).astype(int)
        if all(map(Box.of(picture).holds, zip(x, y, strict=True))):
            ring = picture[y, x]
            # Black may be an unlit room, and white a wall.
            if plain_share(ring) > 0.95 and 12 < ring.mean() < LIGHTEST_GROUND:
                return True
    return False


def _square_between_bars(picture: Image) -> bool:
    """Zoom shows a photo as a square of the tile's height. No camera is square."""
    height, width = picture.shape[:2]
    rows = picture[height // 5 : 4 * height // 5 : max(1, height // 30)].astype(np.int16)
    ground = rows[0, width // 20]
    differs = np.abs(rows - ground).max(axis=2) > 2 * PLAIN_TOLERANCE
    margin = max(0, round(width / 2 - 0.62 * height))
    filled = np.flatnonzero(differs.mean(axis=0)[margin : width - margin] > 0.3)
    if width < 1.3 * height or ground.max() >= 80 or len(filled) < 0.7 * height:
        return False
    return bool(abs((np.ptp(filled) + 1) / height - 1) < 0.07)


def is_avatar(picture: Image, face: Box | None) -> bool:
    """With no face, such as for an initial or a logo, the tile's middle stands in for one."""
    middle = face or Box.of(picture).part(0.4, 0.35, 0.6, 0.65)
    return (
        Look(picture).is_blank
        or _square_between_bars(picture)
        or _floats_on_plain_ground(picture, middle)
    )
