"""Drawn people, lifelike enough for the real face networks. None depicts anybody."""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from meetbot.geometry import Floats, Image

Colour = tuple[float, float, float]
WIDTH, HEIGHT = 384, 216
SUBPIXEL_BITS = 4

SKINS = [(178, 200, 236), (140, 172, 218), (108, 146, 196), (84, 118, 166), (66, 94, 140)]
HAIRS = [(28, 26, 30), (34, 48, 78), (52, 84, 132), (96, 150, 190), (150, 150, 155)]


def _shade(colour: Colour, factor: float) -> Colour:
    blue, green, red = (min(255.0, channel * factor) for channel in colour)
    return blue, green, red


@dataclass(frozen=True)
class Pose:
    yaw: float = 0.0
    pitch: float = 0.0
    eyes: float = 1.0
    smile: float = 0.0
    sway: tuple[float, float] = (0.0, 0.0)


class _Head:
    """Paints on a head, in units of its half width, with z towards the camera."""

    def __init__(self, canvas: Image, x: float, y: float, size: float, pose: Pose) -> None:
        self._canvas, self._centre, self._size = canvas, np.array([x, y]), size
        turn, nod = math.radians(pose.yaw), math.radians(pose.pitch)
        sideways = np.array(
            [[math.cos(turn), 0, math.sin(turn)], [0, 1, 0], [-math.sin(turn), 0, math.cos(turn)]]
        )
        upwards = np.array([[1, 0, 0], [0, math.cos(nod), -math.sin(nod)]])
        self._view = upwards @ sideways

    def _pixels(self, points: Floats) -> Image:
        flat = self._centre + self._size * points @ self._view.T
        return np.asarray(flat * 2**SUBPIXEL_BITS, np.int32)

    def solid(self, points: Floats, colour: Colour) -> None:
        hull = cv2.convexHull(self._pixels(points))
        cv2.fillConvexPoly(self._canvas, hull, colour, cv2.LINE_AA, SUBPIXEL_BITS)

    def ball(
        self, centre: tuple[float, float, float], radii: tuple[float, float, float], colour: Colour
    ) -> None:
        self.solid(_SPHERE * radii + centre, colour)

    def spot(
        self,
        x: float,
        y: float,
        w: float,
        h: float,
        colour: Colour,
        bend: float = 0,
        lift: float = 0,
    ) -> None:
        """An oval on the skin, whose ends `bend` moves down."""
        xs, ys = x + w * _COS, y + h * _SIN + bend * _COS**2
        zs = lift + 1.05 * np.sqrt(np.maximum(0.05, 1 - 0.9 * xs**2 - (ys / 1.9) ** 2))
        outline = self._pixels(np.stack([xs, ys, zs], axis=1))
        cv2.fillPoly(self._canvas, [outline], colour, cv2.LINE_AA, SUBPIXEL_BITS)


_TURN = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_COS, _SIN = np.cos(_TURN), np.sin(_TURN)
_SPHERE = np.concatenate(
    [
        np.stack([_COS * math.cos(a), np.full(24, math.sin(a)), _SIN * math.cos(a)], 1)
        for a in np.linspace(-1.5, 1.5, 15)
    ]
)


@dataclass(frozen=True)
class Portrait:
    room: Image
    skin: Colour
    hair: Colour
    shirt: Colour
    size: float
    offset: float
    long_hair: bool

    @classmethod
    def random(cls, rng: np.random.Generator) -> Self:
        def colour(low: int, high: int) -> Colour:
            blue, green, red = (rng.uniform(low, high) + rng.uniform(-30, 30, 3)).tolist()
            return blue, green, red

        corners = np.array(colour(110, 200)) * rng.uniform(0.7, 1.1, (2, 3, 1))
        room = cv2.resize(
            corners.clip(0, 255).astype(np.uint8), (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC
        )
        for x in (rng.integers(20, 80), rng.integers(300, 360)):
            frame = (
                (float(x), rng.uniform(40, 130)),
                tuple(rng.uniform(35, 80, 2)),
                rng.uniform(-6, 6),
            )
            cv2.fillConvexPoly(
                room, cv2.boxPoints(frame).astype(np.int32), colour(60, 210), cv2.LINE_AA
            )
        return cls(
            room=room,
            skin=SKINS[rng.integers(len(SKINS))],
            hair=HAIRS[rng.integers(len(HAIRS))],
            shirt=colour(50, 170),
            size=rng.uniform(37, 43),
            offset=rng.uniform(-20, 20),
            long_hair=bool(rng.integers(2)),
        )

    def draw(self, pose: Pose) -> Image:
        canvas = self.room.copy()
        x, y = WIDTH / 2 + self.offset + pose.sway[0], 0.45 * HEIGHT + pose.sway[1]
        body, head = _Head(canvas, x, y, self.size, Pose()), _Head(canvas, x, y, self.size, pose)
        head.ball(
            (0, 0 if self.long_hair else -0.5, -0.25),
            (1.16, 1.6 if self.long_hair else 1.05, 1.15),
            self.hair,
        )
        body.ball((0, 3.0, 0), (2.3, 1.4, 1), self.shirt)
        body.ball((0, 1.2, 0), (0.55, 0.85, 0.5), _shade(self.skin, 0.72))
        self._skull(head, pose)
        # Blurring the broad shapes first gives the soft shading that the networks expect.
        area = canvas[:, max(0, int(x - 2 * self.size)) : int(x + 2 * self.size)]
        area[:] = cv2.GaussianBlur(area, (0, 0), 1.6)
        self._features(head, pose)
        return canvas

    def _skull(self, head: _Head, pose: Pose) -> None:
        near_sides = [side for side in (-1, 1) if side * pose.yaw < 12]
        for side in near_sides:
            head.ball((side * 0.98, 0.05, -0.05), (0.12, 0.26, 0.16), _shade(self.skin, 0.85))
        for shrink, light in ((1.0, 0.86), (0.92, 0.94), (0.8, 1.0)):
            brow = _SPHERE * (0.95, 0.95, 0.95) + (0, -0.15, 0.12)
            jaw = _SPHERE * (0.62, 0.55, 0.55) + (0, 0.8, 0.42)
            head.solid(
                np.concatenate([brow, jaw]) * (shrink, 0.5 + shrink / 2, 1),
                _shade(self.skin, light),
            )
        for side in (-1, 1):
            head.spot(side * 0.4, -0.14, 0.27, 0.17, _shade(self.skin, 0.82))
        nose = np.array([[0, -0.15, 1.05], [-0.2, 0.42, 1.03], [0.2, 0.42, 1.03], [0, 0.38, 1.4]])
        head.solid(nose, _shade(self.skin, 0.84))
        head.solid(nose * (0.45, 0.9, 1), _shade(self.skin, 1.08))

    def _features(self, head: _Head, pose: Pose) -> None:
        dark = (30.0, 28.0, 36.0)
        for side in (-1, 1):
            x, gap = side * 0.41, 0.075 * pose.eyes
            head.spot(x * 1.05, -0.38, 0.24, 0.03, _shade(self.hair, 0.6), bend=0.05)
            if pose.eyes < 0.2:
                head.spot(x, -0.04, 0.2, 0.012, dark, bend=-0.05)
            else:
                head.spot(x, -0.125, 0.2, gap + 0.012, dark, bend=0.02)
                head.spot(x, -0.105, 0.175, gap - 0.008, (220, 222, 226), bend=0.01)
                head.spot(x, -0.11, 0.08, gap, (40, 48, 66))
            head.spot(side * 0.11, 0.44, 0.055, 0.022, _shade(self.skin, 0.4), lift=0.1)
        lips = (self.skin[0] * 0.68, self.skin[1] * 0.62, self.skin[2] * 0.85)
        width, bend = 0.33 + 0.12 * pose.smile, -0.02 - 0.12 * pose.smile
        head.spot(0, 0.79, width, 0.085 + 0.05 * pose.smile, lips, bend)
        inside = (225.0, 228.0, 232.0) if pose.smile > 0.5 else _shade(lips, 0.45)
        head.spot(0, 0.78, 0.92 * width, 0.006 + 0.05 * pose.smile, inside, bend)
