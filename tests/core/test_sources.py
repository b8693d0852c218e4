"""The contract that every source keeps."""

import itertools
import threading
from contextlib import closing

import numpy as np
import pytest

import meetbot
from meetbot.calls.visit import Visit
from meetbot.consent.gate import Gate
from meetbot.consent.optouts import OptOuts
from meetbot.demo.call import DemoCall
from meetbot.store.store import Store
from tests.support.calls.routes import LINKS
from tests.support.rooms import cast

EVERY = 0.2


@pytest.fixture(params=["recording", "screen", "demo", *LINKS])
def route(request):
    return request.param


@pytest.fixture
def source(route, request, rng):
    if route == "recording":
        yield meetbot.Recording(request.getfixturevalue("dip_video"))
    elif route == "screen":
        request.getfixturevalue("display").show(rng.integers(255, size=(480, 960, 3)))
        yield meetbot.Screen()
    elif route == "demo":
        yield DemoCall()
    else:
        room, bot = request.getfixturevalue("room"), meetbot.Bot()
        room.add("Guest 0", role="HOST")
        room.add("Guest 1", *cast(rng, 1))
        call = bot.find_call(meetbot.Invitation(room.link))
        with Store() as store:
            gate = Gate(call, bot.settings, OptOuts(store, call.title))
            yield Visit(call, bot.settings, gate, lambda line: None)


def pictures(frame):
    candidates = [frame.image, *(person.picture for person in frame.people or ())]
    return [picture for picture in candidates if picture is not None]


def test_a_source_gives_timed_pictures_until_it_is_stopped(source):
    stop, seen = threading.Event(), []
    for frame in itertools.islice(source.frames(EVERY, None, stop), 150):
        assert not stop.is_set()
        seen.append(frame)
        if sum(bool(pictures(one)) for one in seen) == 3:
            stop.set()
    assert stop.is_set()
    assert seen[0].t == pytest.approx(0, abs=EVERY)
    assert all(b.t > a.t for a, b in itertools.pairwise(seen))
    assert seen[-1].t >= 0.9 * EVERY * (len(seen) - 2)
    (picture,) = pictures(seen[-1])
    assert (picture.dtype, picture.shape[2], picture.std() > 5) == (np.uint8, 3, True)
    assert source.title.isprintable()
    assert source.damage is None


def test_a_source_that_is_closed_early_leaves_nothing_running(source):
    """The `room` fixture checks for processes."""
    before = set(threading.enumerate())
    with closing(source.frames(EVERY, None, threading.Event())) as frames:
        assert isinstance(next(frames), meetbot.Frame)
    assert not [one for one in set(threading.enumerate()) - before if "meetbot" in one.name]


def test_a_source_that_is_stopped_at_once_gives_nothing(source):
    stop = threading.Event()
    stop.set()
    assert list(source.frames(EVERY, None, stop)) == []
