"""Small builders for meetings, as cues and as pixels."""

import av
import numpy as np

from bench.simulator import actors, cues, pixels
from bench.simulator.scenario import plain
from meetbot.cues.cues import EXPRESSIONS, Cues, Sight, Sighting
from meetbot.demo.gallery import Style
from meetbot.nudges.policy import rehearse
from meetbot.room.scorer import Room
from meetbot.settings import Settings
from meetbot.sources.source import Frame, Source
from meetbot.vision import Vision

SMALL = Style((960, 480))


def face(yaw=0.0, pitch=3.0, eye_gap=0.3, mouth_width=0.55, looks="neutral"):
    expression = tuple(float(name == looks) for name in EXPRESSIONS)
    return Cues(yaw, pitch, 0.0, eye_gap, 0.0, mouth_width, expression)


def exact(seconds, people, behaviour, index="attention"):
    """Readings of a room in which `behaviour(t, person)` gives Cues, or a Sight with none."""
    room = Room(index)

    def sighting(t, person):
        seen = behaviour(t, person)
        return (
            Sighting(person, seen)
            if isinstance(seen, Sight)
            else Sighting(person, Sight.FACE, seen)
        )

    return [room.read(float(t), [sighting(t, p) for p in range(people)]) for t in range(seconds)]


def noisy(script, rng):
    """Readings of a script, with the noise that the pipeline has on real faces."""
    return [second[0] for second in cues.readings([plain(script, rng)], rng)]


def nudge_times(readings, sensitivity="normal"):
    return [nudge.t for nudge in rehearse(readings, sensitivity)]


def level(readings, start, end):
    indexes = np.array([r.index for r in readings if start <= r.t < end], float)
    assert np.isfinite(indexes).mean() > 0.7
    return np.nanmean(indexes)


def cast(rng, count, **options):
    return [actors.drawn(rng, **options) for _ in range(count)]


def watched(frames, every=1.0, **settings):
    """The sightings of each frame."""
    with Vision(Settings(signals="behaviour", **settings)) as vision:
        return [[view.sighting for view in vision.see(f, n * every)] for n, f in enumerate(frames)]


def sights(sightings):
    return [sighting.sight for sighting in sightings]


def scored(sightings_by_frame, every=1.0):
    room = Room()
    return [room.read(n * every, sightings) for n, sightings in enumerate(sightings_by_frame)]


class Scripted(Source):
    """Plays ready frames, as a live meeting if asked to."""

    title = "Scripted"

    def __init__(self, images, every, live=False):
        self._images, self._every, self.live = images, every, live

    def frames(self, every, region, stop):
        for number, image in enumerate(self._images):
            if stop.is_set():
                return
            yield Frame(number * self._every, image)


def compressed(frames, folder):
    with av.open(pixels.write_video(folder / "clip.mp4", frames, crf=30)) as container:
        return [frame.to_ndarray(format="bgr24") for frame in container.decode(video=0)]
