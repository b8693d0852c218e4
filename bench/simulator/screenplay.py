"""Plays a scenario as the frames that a host's screen would show, one a second."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from bench.simulator import actors, clients, slides
from bench.simulator.scenario import Scenario
from bench.simulator.script import Act
from meetbot.geometry import Image

TAKES = 13  # pictures of each act, drawn once; fewer would be quicker, and repeat more often
LOWERED_LIDS = 0.65
SLIDE_SECONDS = 45


def _rehearsed(rng: np.random.Generator) -> Callable[[Act, int, float], Image]:
    return cache(actors.drawn(rng))


def frames(scenario: Scenario, rng: np.random.Generator) -> Iterator[Image | None]:
    """None in a hole. The people are drawn, as no filmed person does all that a script asks."""
    seconds, people = scenario.script.shape
    client = clients.random_client(rng, (1920, 1080) if people > 12 else (1280, 720))
    cast, stranger = [_rehearsed(rng) for _ in range(people)], actors.drawn(rng)
    photos = [actor(Act.PHOTO, 0, 1.0) if rng.random() < 0.3 else None for actor in cast]
    guests = [clients.guest(rng, photo) for photo in photos]
    place, seats = str(rng.choice(clients.PLACES)), rng.permutation(people)
    reshuffles = rng.integers(seconds, size=2)
    lids = np.where(scenario.blinks, 0.0, np.where(scenario.lowered, LOWERED_LIDS, 1.0))

    def picture(t: int, person: int) -> Image | None:
        act, take = Act(scenario.script[t, person]), int(rng.integers(TAKES))
        return None if act is Act.OFF else cast[person](act, take, float(lids[t, person]))

    content, kind = None, ""
    for t in range(seconds):
        if t in reshuffles:
            seats = rng.permutation(people)
        if t % SLIDE_SECONDS == 0:
            kind = str(rng.choice(slides.KINDS))
            content = slides.slide(kind, rng, lambda: actors.drawn(rng)(Act.FACING, 0))
        if not scenario.recorded[t]:
            yield None
            continue
        shown = seats[scenario.shown[t, seats]].tolist()
        if scenario.sharing[t]:
            arrangement = client.sharing(len(shown), place, shrink=True)
            if kind == "video":
                content = stranger(Act.FACING, t)
        else:
            arrangement = client.gallery(len(shown))
        pictures = [picture(t, person) for person in shown]
        yield client.draw(arrangement, [guests[person] for person in shown], pictures, content)
