"""How people behave, and what the index must make of it."""

import cv2
import numpy as np
import pytest

from bench.simulator import actors, pixels
from bench.simulator.script import Act, attentive, steady
from meetbot.cues.cues import Sight
from meetbot.nudges.dips import find_dips
from meetbot.nudges.policy import GapPolicy
from meetbot.room.reading import Gap, Reading
from tests.support.rooms import (
    SMALL,
    cast,
    compressed,
    exact,
    face,
    level,
    noisy,
    nudge_times,
    scored,
    sights,
    watched,
)


@pytest.mark.parametrize("looks", ["sad", "angry", "contempt"])
def test_01_a_stern_resting_face_is_no_dip(looks):
    readings = exact(400, 5, lambda t, p: face(looks=looks if t > 200 or p == 0 else "neutral"))
    assert level(readings, 300, 400) == pytest.approx(level(exact(9, 5, lambda t, p: face()), 0, 9))
    assert not find_dips(readings, "high")


@pytest.mark.parametrize(
    "reaction",
    [face(eye_gap=0.08, mouth_width=0.7, looks="happy"), face(eye_gap=0.21, looks="angry")],
    ids=["laughing with eyes screwed up", "frowning"],
)
def test_02_laughing_or_frowning_does_not_lower_the_index(reaction):
    readings = exact(330, 6, lambda t, p: reaction if t >= 200 else face())
    assert min(reading.index for reading in readings[200:]) >= readings[199].index - 0.01


@pytest.mark.parametrize("act", [Act.LAUGHING, Act.FROWNING])
def test_02_on_filmed_faces(data, rng, act):
    script = attentive(45, 3)
    script[30:] = act
    people = [actors.filmed(rng, {Act.FROWNING}, 200) for _ in range(3)]
    readings = scored(watched(pixels.gallery(SMALL, people, script), 3), 3)
    assert level(readings, 99, 135) > level(readings, 30, 90) - 5


@pytest.mark.parametrize(
    "yaw",
    [
        lambda t: 35,
        lambda t: -35,
        lambda t: 35 * (t // 20 % 2),
        lambda t: -35 * (t // 75 % 2),
        lambda t: 30 - 60 * (t // 30 % 2),
    ],
    ids=["right", "left", "switching often", "switching slowly", "one on each side"],
)
def test_03_a_second_monitor_scores_like_a_frontal_viewer(yaw):
    readings = exact(900, 3, lambda t, p: face(yaw(t) if p == 0 else 0))
    assert level(readings, 500, 900) == pytest.approx(90, abs=1)
    assert nudge_times(readings, "high") == []


def test_03_on_a_filmed_face(data, rng):
    script = np.full((30, 3), Act.SIDE)
    people = [actors.filmed(rng, {Act.SIDE}, 200) for _ in range(3)]
    assert level(scored(watched(pixels.gallery(SMALL, people, script), 3), 3), 45, 90) > 85


@pytest.mark.parametrize(
    ("drifting", "start"), [(face(eye_gap=0.09), 0), (face(yaw=65), 0), (face(yaw=40), 120)]
)
def test_04_no_norm_learns_dozing_or_turning_away(drifting, start):
    readings = exact(start + 700, 3, lambda t, p: drifting if p == 0 and t >= start else face())
    assert readings[-1].drifting == 1
    assert readings[-1].index == pytest.approx(60, abs=1)
    assert nudge_times(readings, "high") == []  # one person is not a room


@pytest.mark.parametrize("one_by_one", [True, False], ids=["one by one", "ever longer lapses"])
def test_04_a_slow_sag_nudges_once(rng, one_by_one):
    script = steady(rng, 2100, 20)
    share = 0.5 * np.clip((np.arange(2100) - 300) / 1200, 0, 1)[:, None]
    turn = (
        np.arange(20) / 20 if one_by_one else (np.arange(2100)[:, None] / 60 + rng.random(20)) % 1
    )
    script[turn < share] = Act.AWAY
    (when,) = nudge_times(noisy(script, rng))
    assert 600 < when < 1500


def test_05_writing_is_head_down_and_no_nudge(rng):
    script = steady(rng, 600, 8)
    script[240:420, :4] = Act.DOWN
    readings = noisy(script, rng)
    assert np.median([(r.down, r.shut) for r in readings[245:420]], axis=0).tolist() == [4, 0]
    assert nudge_times(readings, "high") == []


def test_05_a_face_lost_while_writing_is_still_head_down_and_later_unknown():
    def behaviour(t, person):
        if person > 2 or t < 200:
            return face()
        return face(pitch=-30, eye_gap=0.08) if t < 203 else Sight.HIDDEN

    readings = exact(500, 6, behaviour)
    assert (readings[370].down, readings[370].drifting, readings[499].scored) == (3, 0, 3)


def test_05_on_a_filmed_face(data, rng):
    script = attentive(60, 3)
    script[20:] = Act.DOWN
    people = [actors.filmed(rng, {Act.DOWN}, 200) for _ in range(3)]
    readings = scored(watched(pixels.gallery(SMALL, people, script), 3), 3)
    assert level(readings, 63, 180) > 80
    assert not any(reading.shut for reading in readings[22:])


@pytest.mark.parametrize(
    "behaviour",
    [lambda t, p: face(eye_gap=0.15), lambda t, p: face(eye_gap=0.03 if (t + p) % 4 == 0 else 0.3)],
    ids=["narrow eyes", "blinks"],
)
def test_06_narrow_eyes_and_blinks_cost_nothing(behaviour):
    assert level(exact(200, 4, behaviour), 60, 200) == pytest.approx(90, abs=1)


@pytest.mark.parametrize(
    ("top", "bottom", "colour"),
    [(0.5, 0.68, (220, 200, 170)), (0.53, 0.75, (120, 150, 200)), (0.4, 0.43, (255, 255, 255))],
    ids=["mask", "hand", "glare"],
)
def test_06_a_partly_covered_face_does_not_lower_the_index(rng, top, bottom, colour):
    def covered(actor):
        def act(what, frame):
            picture = actor(what, frame)
            if frame >= 15:
                cv2.rectangle(picture, (160, int(216 * top)), (224, int(216 * bottom)), colour, -1)
            return picture

        return act

    frames = pixels.gallery(SMALL, [*map(covered, cast(rng, 3)), *cast(rng, 3)], attentive(25, 6))
    assert level(scored(watched(frames, 5), 5), 80, 125) > 85


def backlit(picture):
    shade = np.ones(picture.shape, np.float32)
    shade[:, 120:264] = 0.06
    return (picture * shade).astype(np.uint8)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda p: p // 4,
        lambda p: p // 30,
        backlit,
        lambda p: cv2.resize(cv2.resize(p, (48, 27), interpolation=cv2.INTER_AREA), (384, 216)),
    ],
    ids=["dim", "dark", "backlit", "tiny feed"],
)
def test_07_a_poor_picture_costs_coverage_and_not_index(rng, spoil):
    def spoiled(actor):
        return lambda act, frame: spoil(actor(act, frame)) if frame >= 15 else actor(act, frame)

    frames = pixels.gallery(SMALL, [*map(spoiled, cast(rng, 3)), *cast(rng, 3)], attentive(25, 6))
    assert level(scored(watched(frames, 5), 5), 80, 125) > 85


@pytest.mark.parametrize(("act", "sight"), [(Act.HIDDEN, Sight.HIDDEN), (Act.GONE, Sight.EMPTY)])
def test_08_a_face_lost_from_a_lit_picture_is_away(rng, act, sight, tmp_path):
    script = attentive(24, 4)
    script[8:19, 1] = act
    seen = watched(compressed(pixels.gallery(SMALL, cast(rng, 4), script), tmp_path))
    assert {frame[1][:2] for frame in seen[14:19]} == {(seen[7][1].person, sight)}
    assert seen[23][1][:2] == (seen[7][1].person, Sight.FACE)
    assert (scored(seen)[18].scored, scored(seen)[18].drifting) == (4, 1)


def test_08_most_chairs_emptying_is_a_break(rng):
    script = steady(rng, 900, 10)
    for person in range(9):
        script[240 + 7 * person : 600 + 15 * person, person] = Act.GONE
    readings = noisy(script, rng)
    assert {reading.gap for reading in readings[320:640]} == {Gap.BREAK}
    assert readings[-1].index
    assert nudge_times(readings) == []


@pytest.mark.parametrize("colour", [(89, 217, 35), (246, 157, 102)], ids=["Zoom", "Meet"])
def test_09_the_host_and_the_speaker_are_left_out(rng, colour):
    seatings = {4: [4, 3, 2, 1, 0]}
    frames = list(pixels.gallery(SMALL, cast(rng, 5), attentive(8, 5), seatings=seatings))
    for frame in frames:
        cv2.rectangle(frame, SMALL.boxes(5)[2], colour, 3)
    seen = watched(frames, me=1)
    left_out = [[n for n, sight in enumerate(sights(s)) if sight is Sight.PRESENTER] for s in seen]
    assert (left_out[3], left_out[7]) == ([0, 2], [2, 4])


def test_09_too_small_an_audience_is_told_at_the_start():
    readings = exact(200, 3, lambda t, p: face() if p else Sight.PRESENTER)
    (notice,) = filter(None, map(GapPolicy().consider, readings))
    assert notice.t <= 30
    assert "Fewer than 3 listeners" in notice.text
    expected = Reading(0, 3, 2, Gap.TOO_FEW, cameras=3, sharing=False)
    assert all(reading == expected._replace(t=reading.t) for reading in readings)
