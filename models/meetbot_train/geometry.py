"""The landmarks' geometry for faces that come as tight crops."""

from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np

from meetbot.faces.expression import SIDE
from meetbot.faces.landmarks import FEATURES, features
from meetbot.faces.mesh import Window
from meetbot.faces.reader import FaceReader
from meetbot.geometry import Floats, Image


def geometry_of(images: Image) -> Floats:
    """Zeros where the mesh finds no face."""
    reader, window = FaceReader(), Window(SIDE / 2, SIDE / 2, 1.4 * SIDE, 0)

    def measure(image: Image) -> Floats:
        face = reader.follow(cv2.cvtColor(image, cv2.COLOR_GRAY2BGR), window)
        return features(face.points) if face else np.zeros(FEATURES, np.float32)

    with ThreadPoolExecutor(4) as pool:
        return np.array(list(pool.map(measure, images)))
