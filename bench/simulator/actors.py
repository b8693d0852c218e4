"""The people in a simulated gallery: filmed clips, or drawn portraits that need no data."""

from collections.abc import Callable
from functools import cache

import cv2
import numpy as np

from bench.data import clip, clip_names
from bench.simulator.script import Act
from meetbot.demo.portrait import Portrait, Pose
from meetbot.geometry import Image

Actor = Callable[[Act, int], Image]
"""The camera's picture, for an act and a frame number."""

_POSES = {
    Act.AWAY: {"yaw": 46.0},
    Act.SIDE: {"yaw": 36.0},
    Act.SHUT: {"eyes": 0.0},
    Act.DOWN: {"pitch": -38.0, "eyes": 0.4},
    Act.LAUGHING: {"smile": 1.0, "eyes": 0.3},
}
_STATES = {
    Act.FACING: ("facing", "speaking", "smiling"),
    Act.AWAY: ("away", "shut"),
    Act.SHUT: ("shut", "away"),
    Act.DOWN: ("down",),
    Act.SIDE: ("side",),
    Act.LAUGHING: ("smiling",),
    Act.FROWNING: ("frowning",),
}


def drawn(rng: np.random.Generator, restless: float = 1.0) -> Callable[..., Image]:
    """An Actor that also takes `lids`, the share by which it opens its eyes."""
    portrait = Portrait.random(rng)

    def actor(act: Act, frame: int, lids: float = 1.0) -> Image:
        if act is Act.GONE:
            return portrait.room.copy()
        wobble = rng.normal(0, restless * (act is not Act.PHOTO), 4) * (2, 1.5, 1.2, 0.8)
        yaw, pitch, x, y = wobble.tolist()
        pose = {"yaw": 0.0, "pitch": 0.0} | _POSES.get(act, {})
        picture = portrait.draw(
            Pose(
                pose["yaw"] + yaw,
                pose["pitch"] + pitch,
                lids * pose.get("eyes", 1),
                pose.get("smile", 0),
                (x, y),
            )
        )
        if act is Act.HIDDEN:  # the back of the head
            centre = (
                round(picture.shape[1] / 2 + portrait.offset + x),
                round(0.45 * len(picture) + y),
            )
            radii = round(1.2 * portrait.size), round(1.5 * portrait.size)
            cv2.ellipse(picture, centre, radii, 0, 0, 360, portrait.hair, cv2.FILLED, cv2.LINE_AA)
        return picture

    return actor


def _clip_for(person: str, act: Act) -> str | None:
    names = (f"{person}-{state}" for state in _STATES[Act.FACING if act is Act.PHOTO else act])
    return next((name for name in names if name in _available()), None)


@cache
def _available() -> frozenset[str]:
    return frozenset(clip_names())


def filmed(rng: np.random.Generator, acts: set[Act], height: int | None = None) -> Actor:
    """Somebody from the clips who does all of `acts`, tinted and mirrored so as to look new."""
    people = sorted({name.partition("-")[0] for name in _available()})
    person = str(rng.choice([p for p in people if all(_clip_for(p, act) for act in acts)]))
    tint = np.diag(rng.uniform(0.75, 1.15, 3))
    mirrored, phase = rng.random() < 0.5, int(rng.integers(1000))

    def actor(act: Act, frame: int) -> Image:
        frames = clip(str(_clip_for(person, act)), height)
        # Back and forth, so that the clip never jumps from its end to its start.
        step = 0 if act is Act.PHOTO else (frame + phase) % (2 * len(frames) - 2)
        picture = cv2.transform(frames[min(step, 2 * len(frames) - 2 - step)], tint)
        return cv2.flip(picture, 1) if mirrored else picture

    return actor
