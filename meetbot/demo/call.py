"""A scripted call. Only its pixels are scripted: they go through the real pipeline."""

from collections.abc import Generator
from pathlib import Path
from threading import Event

import numpy as np

from meetbot.demo.gallery import Style
from meetbot.demo.portrait import Portrait, Pose
from meetbot.geometry import Box
from meetbot.meeting import Meeting
from meetbot.sources.source import Frame, Source, prepared_ahead, region_of
from meetbot.words.attach import attach_words

LISTENERS = 7
DRIFT = (200.0, 285.0)
JOKE = (95.0, 110.0)
# How the first few listeners drift: the yaw that they turn to, or None for dozing.
DRIFTERS = (45.0, None, -45.0, 42.0, -48.0)


def _pose(listener: int, t: float, rng: np.random.Generator) -> Pose:
    yaw, pitch, x, y = rng.normal(0, (3, 2, 1.2, 0.8)).tolist()
    if listener < len(DRIFTERS) and DRIFT[0] <= t - 3 * listener < DRIFT[1]:
        turn = DRIFTERS[listener]
        return Pose(yaw + (turn or 0), pitch, eyes=float(turn is not None), sway=(x, y))
    glancing = (t + 37 * listener) % 131 < 5
    return Pose(yaw + 40 * glancing, pitch, smile=float(JOKE[0] <= t < JOKE[1]), sway=(x, y))


class DemoCall(Source):
    """Nine tiles: seven listeners, five of whom drift off, a photo and a camera that is off."""

    title = "Demo call (simulated)"
    duration: float = 360.0

    def describe(self, meeting: Meeting) -> None:
        attach_words(meeting, Path(__file__).with_suffix(".vtt"), None, None)

    def frames(self, every: float, region: Box | None, stop: Event) -> Generator[Frame]:
        return prepared_ahead(self._frames(every, region), stop)

    def _frames(self, every: float, region: Box | None) -> Generator[Frame]:
        rng, style = np.random.default_rng(7), Style()
        listeners = [Portrait.random(rng) for _ in range(LISTENERS)]
        photo = Portrait.random(rng).draw(Pose(smile=1))[:, 84:300]
        for t in np.arange(0, self.duration, every).tolist():
            pictures = [one.draw(_pose(n, t, rng)) for n, one in enumerate(listeners)]
            image = style.draw([*pictures, photo, None])
            yield Frame(t, region_of(Box.of(image), region).crop(image))
