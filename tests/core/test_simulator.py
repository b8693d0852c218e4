import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bench.simulator.scenario import Kind, mixed
from bench.simulator.scoring import score
from bench.simulator.script import Act
from meetbot.nudges.nudge import Nudge


@given(st.integers(0, 10**6), st.integers(1, 2000), st.integers(1, 49))
def test_in_every_dip_about_half_of_those_in_view_or_more_are_drifting(seed, seconds, people):
    scenario = mixed(np.random.default_rng(seed), seconds, people)
    for _, start, end in scenario.of(Kind.DIP):
        span = slice(start + 10, end - 10)
        acts = scenario.script[span][scenario.shown[span]]
        seated = acts[(acts != Act.OFF) & (acts != Act.GONE)]
        assert np.isin(seated, [Act.AWAY, Act.SHUT, Act.HIDDEN]).mean() > 0.4
        assert scenario.recorded[start:end].all()


def test_a_day_of_meetings_holds_every_kind_of_event(rng):
    kinds = {event.kind for _ in range(24) for event in mixed(rng, 3600, 8).events}
    assert kinds == set(Kind)


def test_a_dip_earns_one_nudge_and_any_other_is_false(rng):
    scenario = mixed(rng, 3600, 8, dips=2)
    start = scenario.of(Kind.DIP)[0].start
    early, due, again = (Nudge(start + wait, "drop", "") for wait in (-5, 40, 90))
    assert score(scenario, [early, due, again]) == ([40, math.inf], [early, again])
