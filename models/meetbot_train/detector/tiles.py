"""Composes training tiles: a few faces at gallery sizes, on clutter, dimmed and compressed."""

from collections.abc import Sequence

import cv2
import numpy as np

from meetbot.faces.rcnn import SIDE
from meetbot.geometry import Box, Floats, Image
from meetbot.sources.picture import read_picture
from meetbot_train.degrade import compressed
from meetbot_train.detector.examples import Example

WIDTH, HEIGHT = SIDE, SIDE * 9 // 16
FACE_SIDES = (15, 125)
LEAST_IN_VIEW = 0.6


def _ground(examples: Sequence[Example], rng: np.random.Generator) -> Image:
    """Part of a picture with its faces painted out, or a wash of colour, under some furniture."""
    path, boxes = examples[int(rng.integers(len(examples)))]
    picture = read_picture(path).copy()
    for left, top, right, bottom in boxes.tolist():
        Box.between(left, top, right, bottom).crop(picture)[:] = rng.integers(0, 255, 3)
    picture = np.roll(np.rot90(picture, int(rng.integers(4))), rng.integers(200, size=2), (0, 1))
    wash = rng.integers(0, 255, (2, 3, 3), np.uint8)
    ground = cv2.resize(picture if rng.random() < 0.7 else wash, (WIDTH, HEIGHT))
    for _ in range(rng.integers(6)):
        x, y, w, h = (rng.random(4) * (WIDTH, HEIGHT, WIDTH / 2, HEIGHT)).astype(int).tolist()
        colour, width = rng.integers(0, 255, 3).tolist(), int(rng.choice([cv2.FILLED, 1, 3]))
        cv2.rectangle(ground, (x, y, w, h), colour, width)
    return ground


def _paste(tile: Image, example: Example, rng: np.random.Generator) -> tuple[Floats, Image]:
    """Gives the boxes, and where the picture now covers the tile."""
    picture, boxes = read_picture(example.path), example.boxes
    chosen = boxes[rng.integers(len(boxes))]
    scale = np.exp(rng.uniform(*np.log(FACE_SIDES))) / (chosen[2:] - chosen[:2]).max()
    if scale < 0.5:  # a warp alone would alias
        picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        boxes, chosen, scale = boxes * scale, chosen * scale, 1.0
    centre = (chosen[:2] + chosen[2:]) / 2
    transform = cv2.getRotationMatrix2D(centre.tolist(), rng.normal(0, 9), scale)
    transform[0] *= rng.choice([-1, 1])
    transform[:, 2] += rng.uniform(0.12, 0.88, 2) * (WIDTH, HEIGHT) - transform @ [*centre, 1]
    pasted = cv2.warpAffine(picture, transform, (WIDTH, HEIGHT))
    cover = cv2.warpAffine(np.ones(picture.shape[:2], np.float32), transform, (WIDTH, HEIGHT))
    blend = (cv2.GaussianBlur(cover, (0, 0), rng.uniform(0.3, 5)) * 2 - 1).clip(0) * cover
    tile[:] = cv2.blendLinear(pasted, tile, blend, 1 - blend)
    centres = ((boxes[:, :2] + boxes[:, 2:]) / 2) @ transform[:, :2].T + transform[:, 2]
    halves = (boxes[:, 2:] - boxes[:, :2]) * scale / 2
    return np.hstack([centres - halves, centres + halves]), blend


def compose(examples: Sequence[Example], rng: np.random.Generator) -> tuple[Image, Floats]:
    tile, boxes = _ground(examples, rng), np.zeros((0, 4))
    for _ in range(rng.choice([0, 1, 1, 2, 3, 3, 4])):
        new, cover = _paste(tile, examples[int(rng.integers(len(examples)))], rng)
        hidden = [
            Box.between(*box).crop(cover).mean() > 1 - LEAST_IN_VIEW for box in boxes.tolist()
        ]
        inside = new.clip(0, (WIDTH, HEIGHT) * 2)
        areas, whole = ((part[:, 2:] - part[:, :2]).prod(axis=1) for part in (inside, new))
        usable = (areas > LEAST_IN_VIEW * whole) & (areas > FACE_SIDES[0] ** 2 / 2)
        boxes = np.vstack([boxes[np.logical_not(hidden)], inside[usable]])

    if rng.random() < 0.5:
        cv2.putText(tile, f"Guest {rng.integers(99)}", (4, HEIGHT - 5), 0, 0.35, (240, 240, 240))
    light = rng.uniform(0.7, 1.15, 3) * np.exp(min(0, rng.normal(0, 0.6)))
    tile = np.asarray(
        (255 * (tile / 255) ** np.exp(rng.normal(0, 0.3)) * light).clip(0, 255), np.uint8
    )
    tile = cv2.GaussianBlur(tile, (0, 0), rng.uniform(0.1, 1.1))
    return compressed(tile, int(rng.integers(30, 95))), boxes
