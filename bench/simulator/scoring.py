"""Sets a meeting's nudges against what its scenario says happened."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from bench.simulator.scenario import Kind, Scenario
from meetbot.nudges.nudge import Nudge

GRACE = 10


class Score(NamedTuple):
    delays: list[float]
    """For each dip in turn, seconds from its start to its nudge; infinite if there was none."""
    false: list[Nudge]


def deadline(people: int) -> int:
    """The seconds within which a dip should be nudged."""
    return 100 if people < 5 else 60


def score(scenario: Scenario, nudges: Iterable[Nudge]) -> Score:
    """A dip earns one nudge and a long spell of lowered heads one notice. Any other is false.

    Notices that the room cannot be read are not judged.
    """
    unclaimed = [nudge for nudge in nudges if nudge.kind != "gap"]

    def claim(kind: Kind, nudge_kind: str) -> list[float]:
        delays = []
        for _, start, end in scenario.of(kind):
            due = (n for n in unclaimed if n.kind == nudge_kind and start <= n.t <= end + GRACE)
            if nudge := next(due, None):
                unclaimed.remove(nudge)
            delays.append(nudge.t - start if nudge else math.inf)
        return delays

    claim(Kind.HEADS_DOWN, "heads_down")
    return Score(claim(Kind.DIP, "drop"), unclaimed)
