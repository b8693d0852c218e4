import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench import nudges as simulated
from meetbot.cues.cues import Sight, Sighting
from meetbot.nudges.dips import find_dips
from meetbot.nudges.policy import SILENT_START, rehearse
from meetbot.nudges.thresholds import SENSITIVITIES
from meetbot.room.reading import Gap, Reading
from meetbot.room.scorer import SEATS, Room
from tests.support.rooms import exact, face, nudge_times


def room(*spells, people=10, every=1):
    """Readings for spells of (seconds, people drifting), where None is a gap."""
    drifting = [count for seconds, count in spells for _ in range(seconds)]
    return [
        Reading(float(t), people, 0, Gap.TOO_FEW)
        if n is None
        else Reading(
            float(t), people, people, None, 90 - 90 * n / people, 5.0, -90 * n / people, people, n
        )
        for t, n in list(enumerate(drifting))[::every]
    ]


@pytest.mark.parametrize(
    ("spells", "expected"),
    [
        ([(300, 0), (120, 7)], [338]),
        ([(300, 0), (25, 10), (200, 0)], []),
        ([(300, 0), (3000, 1)], []),
        ([(300, 0), (3000, 7)], [338]),
        ([(300, 0), (60, 7), (10, 0), (900, 7)], [338]),
        ([(300, 0), (60, 7), (60, 0), (60, 7), (400, 0)], [338]),
        ([(300, 0), (60, 7), (400, 0), (60, 7)], [338, 798]),
        ([(300, 0), (30, 7), (90, None), (30, 7), (90, 0)], []),
    ],
    ids=[
        "dip",
        "glance",
        "one person",
        "no nagging",
        "hysteresis",
        "cooldown",
        "second dip",
        "gap",
    ],
)
def test_when_the_host_is_nudged(spells, expected):
    assert nudge_times(room(*spells)) == expected


@pytest.mark.parametrize("every", [2, 5, 20])
def test_slower_sampling_gives_the_same_nudge(every):
    (when,) = nudge_times(room((300, 0), (120, 7), (200, 0), every=every))
    assert 338 <= when <= 338 + every


def test_a_nudge_is_one_line_with_a_reason_and_something_to_try():
    (nudge,) = rehearse(room((300, 0), (120, 7)), "low")
    assert (
        nudge.text
        == "Attention has been down for a minute: 7 of 10 visible people are looking away. "
        "Try a question."
    )


def test_a_dip_is_reported_from_its_start_to_its_end():
    (dip,) = find_dips(room((300, 0), (60, 5), (60, 8), (200, 0)), "normal")
    assert (dip.start, dip.end, dip.worst.drifting) == (300, 419, 8)


@given(
    st.lists(
        st.tuples(st.integers(1, 300), st.none() | st.integers(0, 10)), min_size=1, max_size=12
    ),
    st.sampled_from(list(SENSITIVITIES)),
)
def test_no_nudge_comes_early_in_a_gap_or_within_the_cooldown(spells, sensitivity):
    readings = room(*spells)
    times = nudge_times(readings, sensitivity)
    assert all(t >= SILENT_START and readings[int(t)].drifting >= 2 for t in times)
    assert (np.diff(times) >= SENSITIVITIES[sensitivity].cooldown).all()


@pytest.mark.parametrize("people", simulated.ROOM_SIZES)
def test_simulated_rooms_are_left_alone_when_steady_and_nudged_when_not(people):
    results = simulated.scores(people, hours=12, seed=3)  # the targets need `bench.nudges`
    assert simulated.false_per_hour(results) < 0.3
    assert simulated.caught(simulated.delays(results), people) >= 0.85


def test_the_papers_index_scores_expression_alone():
    readings = exact(
        300, 4, lambda t, p: face(yaw=60, looks="sad" if t > 200 else "neutral"), "paper"
    )
    assert (readings[100].index, readings[-1].index) == pytest.approx((90, 30))
    assert (
        "4 of 4 visible people score as disengaged" in rehearse(readings, "normal", "paper")[0].text
    )


cues = st.builds(face, st.floats(-90, 90), st.floats(-90, 90), st.floats(0, 0.6), st.floats(0.2, 1))
unseen = st.sampled_from([sight for sight in Sight if sight is not Sight.FACE])


@given(st.lists(st.tuples(st.floats(0.01, 200), st.lists(cues | unseen, max_size=6)), max_size=15))
def test_any_sightings_give_a_sound_reading(moments):
    scorer, t = Room(), 0.0
    for elapsed, seen in moments:
        t += elapsed
        sightings = [
            Sighting(n, s) if isinstance(s, Sight) else Sighting(n, Sight.FACE, s)
            for n, s in enumerate(seen)
        ]
        reading = scorer.read(t, sightings)
        assert reading.shut + reading.gone <= reading.drifting <= reading.scored <= reading.tiles
        assert (reading.index is None) == (reading.gap is not None)
        assert reading.index is None or (reading.scored >= 3 and 0 <= reading.index <= 100)


def test_a_reused_seat_keeps_nothing_of_its_last_person():
    scorer = Room()
    for t in range(70):
        scorer.read(t, [Sighting(person, Sight.FACE, face()) for person in range(SEATS)])
    newcomers = [Sighting(SEATS + n, Sight.FACE, face()) for n in range(3)]
    assert scorer.read(70, newcomers).compared == 0
