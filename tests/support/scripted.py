"""Meetings that go through the real pipeline and store, with sightings in place of pixels."""

import numpy as np

from meetbot import Meeting
from meetbot.cues.cues import Sight, Sighting
from meetbot.geometry import Box
from meetbot.nudges.policy import Policy
from meetbot.pipeline import _Reader
from meetbot.report.report import Report
from meetbot.settings import Settings
from meetbot.sources.source import Frame
from meetbot.store.recorder import Recorder
from meetbot.store.store import Store
from meetbot.tiles.feeds import Feeds
from meetbot.vision import TileView
from tests.support.rooms import Scripted, face

FACING, AWAY, SHUT, DOWN = face(), face(yaw=55), face(eye_gap=0.04), face(pitch=-35)
NAMES = [
    f"{kind} {colour}"
    for kind in ("Quokka", "Wombat")
    for colour in ("Red", "Blue", "Grey", "Pink", "Teal", "Lime")
]
SLIDES = "slides"


class _Eyes:
    def __init__(self, people, behaviour, expressions):
        self._people, self._behaviour, self._expressions = people, behaviour, expressions
        self.t, self.share, self.feeds = 0.0, None, Feeds()

    def see(self, image, t):
        seen = [self._behaviour(self.t, person) for person in range(self._people)]
        self.share = Box(0, 0, 9, 9) if SLIDES in seen else None
        return [self._view(*one) for one in enumerate(seen) if one[1] != SLIDES]

    def _view(self, person, seen):
        if isinstance(seen, Sight):
            sighting = Sighting(person, seen)
        else:
            cues = seen if self._expressions else seen._replace(expression=None)
            sighting = Sighting(person, Sight.FACE, cues)
        return TileView(Box(0, 0, 1, 1), sighting, None, NAMES[person])


def played(duration, people, behaviour, *, holes=(), files=None, live=False, **options):
    """`behaviour(t, person)` gives Cues, a Sight with none, or SLIDES for no tile at all."""
    settings = Settings(**{"signals": "behaviour", "every": 2} | options)
    eyes = _Eyes(people, behaviour, settings.signals == "expression")
    read = _Reader(Scripted([], settings.every, live), settings, eyes)
    meeting = Meeting.read_with(settings, "Weekly", live)
    policy, image = Policy(settings.sensitivity, settings.index, live), np.zeros((1, 1, 3))
    with Store() as store:
        recorder = Recorder(meeting, store)
        for eyes.t in np.arange(0.0, duration, settings.every).tolist():
            if any(start <= eyes.t < end for start, end in holes):
                continue
            for step in read(Frame(eyes.t, image)):
                recorder.add(step)
                meeting.nudges += policy.consider(step.reading)
        meeting.duration, meeting.partial, meeting.files = duration, None, files or {}
        recorder.save()
        return Report.of(store, meeting)
