"""Rooms over time: what lasts, what is interrupted, and what is only known afterwards."""

import numpy as np
import pytest

from bench.simulator.script import Act, attentive, steady
from meetbot.cues.cues import Sight, Sighting
from meetbot.nudges.dips import find_dips
from meetbot.nudges.policy import Policy, rehearse
from meetbot.room.reading import Gap
from meetbot.room.scorer import Room
from tests.support.rooms import exact, face, noisy, nudge_times

ASLEEP = face(eye_gap=0.07)


def told_live(readings):
    policy = Policy("normal", "attention", live=True)
    return [nudge for reading in readings for nudge in policy.consider(reading)]


def spans(readings):
    return [(dip.start, dip.end) for dip in find_dips(readings, "normal")]


@pytest.mark.parametrize("lasting", [Act.SIDE, Act.GONE])
def test_each_dip_after_a_lasting_change_is_nudged_and_ends(rng, lasting):
    script, starts = steady(rng, 3000, 12), [700, 1500, 2400]
    script[300:, :3] = lasting
    for start in starts:
        script[start : start + 120, 6:] = Act.SHUT
    readings = noisy(script, rng)
    assert nudge_times(readings) == pytest.approx([start + 40 for start in starts], abs=20)
    assert np.ravel(spans(readings)) == pytest.approx(
        [t for start in starts for t in (start, start + 120)], abs=25
    )


@pytest.mark.parametrize(
    ("lasting", "drifting"), [(face(yaw=36), 0), (Sight.EMPTY, 1), (ASLEEP, 1)]
)
def test_only_a_posture_becomes_normal_when_it_lasts(lasting, drifting):
    readings = exact(1300, 4, lambda t, p: lasting if p == 0 and t >= 200 else face())
    assert (readings[600].drifting, readings[-1].drifting) == (1, drifting)


def test_a_further_fall_inside_a_dip_is_nudged():
    readings = exact(
        1000, 12, lambda t, p: ASLEEP if t >= (300 if p < 6 else 800) and p < 10 else face()
    )
    assert nudge_times(readings) == pytest.approx([340, 840], abs=10)


def test_a_dip_that_never_ends_is_nudged_once(rng):
    script = steady(rng, 2400, 10)
    script[300:, :4], script[300:, 4:7] = Act.SHUT, Act.AWAY
    assert len(nudge_times(noisy(script, rng))) == 1


def test_those_who_glance_down_and_leave_are_gone():
    def behaviour(t, person):
        if t < 200:
            return face()
        return face(pitch=-30) if t < 203 else Sight.HIDDEN if t < 207 else Sight.EMPTY

    readings = exact(2000, 6, behaviour)
    assert {(r.gap, r.index) for r in readings[212:]} == {(Gap.BREAK, None)}
    assert told_live(readings) == []


def test_a_class_that_carries_on_with_most_chairs_empty_is_read_again():
    readings = exact(800, 12, lambda t, p: Sight.EMPTY if t >= 200 and p < 8 else face())
    assert (readings[300].gap, readings[-1].gone, spans(readings)) == (Gap.BREAK, 8, [])


def test_chairs_that_stay_empty_after_a_break_do_not_turn_a_dip_into_another():
    def behaviour(t, person):
        if 200 <= t < 400 or (t >= 200 and person < 2):
            return Sight.EMPTY
        return ASLEEP if 450 <= t < 570 and person < 4 else face()

    readings = exact(700, 5, behaviour)
    assert {reading.gap for reading in readings[420:]} == {None}
    assert nudge_times(readings) == pytest.approx([495], abs=15)


def test_a_glance_beside_two_empty_chairs_is_no_break():
    def behaviour(t, person):
        if t >= 200 and person < 2:
            return Sight.EMPTY
        glance = face(yaw=45) if person == 2 else face(pitch=-30)
        return glance if 230 <= t < 238 and person < 4 else face()

    assert {reading.gap for reading in exact(300, 5, behaviour)} == {None}


@pytest.mark.parametrize("expression", [True, False])
@pytest.mark.parametrize("mouth", [0.52, 0.68])
def test_a_room_asleep_from_the_first_frame_is_told_once(rng, mouth, expression):
    def behaviour(t, person):
        # Compression parts shut lids a little.
        cues = face(eye_gap=rng.normal(0.105, 0.016), mouth_width=mouth) if person < 6 else face()
        return cues if expression else cues._replace(expression=None)

    readings = exact(900, 9, behaviour)
    (nudge,) = rehearse(readings, "normal")
    assert nudge.t < 240
    assert "low from the start: 6 of 9 visible people have their eyes shut" in nudge.text
    assert np.median([reading.index for reading in readings]) < 40
    assert np.ravel(spans(readings)) == pytest.approx([0, 899], abs=40)


@pytest.mark.parametrize("drift", [ASLEEP, face(yaw=40)], ids=["eyes shut", "turned"])
def test_a_dip_in_the_first_minutes_is_reported_and_not_nudged(drift):
    readings = exact(500, 8, lambda t, p: drift if 20 <= t < 140 and p < 6 else face())
    assert np.ravel(spans(readings)) == pytest.approx([20, 140], abs=6)
    assert nudge_times(readings) == []


def test_late_joiners_who_drift_off_at_once_are_a_dip_in_the_report():
    def behaviour(t, person):
        if person < 3 or 300 <= t < 310 or t >= 450:
            return face()
        return Sight.OFF if t < 300 else ASLEEP

    assert np.ravel(spans(exact(600, 9, behaviour))) == pytest.approx([310, 450], abs=6)


@pytest.mark.parametrize("phones", [Act.DOWN, Act.AWAY])
@pytest.mark.parametrize("people", [6, 12, 30])
def test_cameras_off_empty_chairs_and_phones_are_a_break(rng, people, phones):
    script = steady(rng, 1000, people)
    for person in range(people):
        start, end = rng.integers(300, 330), rng.integers(620, 660)
        script[start:end, person] = (Act.OFF, Act.GONE, phones)[person % 3]
    readings = noisy(script, rng)
    assert {reading.gap for reading in readings[345:600]} == {Gap.BREAK}
    assert (told_live(readings), spans(readings), readings[720].gap) == ([], [], None)


def test_heads_down_for_long_are_told_once_for_what_they_are(rng):
    script = steady(rng, 1500, 9)
    script[200:620, :7] = script[900:1300, :7] = Act.DOWN
    readings = noisy(script, rng)
    (notice,) = told_live(readings)
    assert (notice.kind, notice.t) == ("heads_down", pytest.approx(445, abs=20))
    assert "notes or phones" in notice.text
    assert {reading.gap for reading in readings} == {None, Gap.HEADS_DOWN}


def test_blinks_and_reading_the_lower_screen_are_not_drifting(rng):
    readings = noisy(attentive(600, 25), rng)
    assert sum(r.drifting for r in readings) < 0.01 * sum(r.scored for r in readings)


def seen(*sights):
    return [Sighting(n, s, face() if s is Sight.FACE else None) for n, s in enumerate(sights)]


@pytest.mark.parametrize(
    ("sights", "sharing", "gap"),
    [
        ([Sight.PRESENTER, Sight.OFF, Sight.PHOTO, Sight.OFF], False, Gap.CAMERAS_OFF),
        ([Sight.FACE, Sight.FACELESS, Sight.MEETING_ROOM], False, Gap.TOO_FEW),
        ([Sight.FACE], True, Gap.SHARING),
        ([], True, Gap.NO_GALLERY),
    ],
)
def test_a_gap_names_its_own_cause(sights, sharing, gap):
    room = Room()
    assert [room.read(t, seen(*sights), sharing) for t in range(5)][-1].gap is gap


@pytest.mark.parametrize(
    ("off", "sharing", "size", "coverage"),
    [
        (2, False, None, "5 of 7 visible"),
        (44, False, None, "5 of 49 visible (under a third of the class)"),
        (0, True, None, "5 of 5 visible (only a strip in view)"),
        (0, True, 30, "5 of 30 visible (only a strip in view, under a third of the class)"),
        (0, True, 5, "5 of 5 visible"),
    ],
)
def test_coverage_says_how_much_of_the_class_is_seen(off, sharing, size, coverage):
    reading = Room().read(0, seen(*[Sight.FACE] * 5, *[Sight.OFF] * off), sharing)
    assert (reading.cameras, reading._replace(class_size=size).coverage) == (5, coverage)
