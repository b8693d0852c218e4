"""How FER2013 frames a face, so that the crops made at run time can match the training crops."""

import numpy as np

from bench.data import padded
from meetbot.faces.expression import SIDE, centre_and_radius
from meetbot.faces.reader import FaceReader
from meetbot_train.sources import load_split

SAMPLE = 400


def framing(count: int = SAMPLE) -> tuple[float, float]:
    """The median side in mesh radii, and the mesh's centre below the middle, in sides."""
    reader = FaceReader()
    pictures = (
        padded(image, SIDE // 2, SIDE // 2) for image in load_split("Training").images[:count]
    )
    found = [centre_and_radius(faces[0].points) for faces in map(reader.search, pictures) if faces]
    side, below = np.median([(SIDE / radius, y / SIDE - 1) for _, y, radius in found], axis=0)
    return float(side), float(below)


if __name__ == "__main__":
    print("SIDE_IN_RADII = {:.2f}, CENTRE_BELOW_MIDDLE = {:.3f}".format(*framing()))
