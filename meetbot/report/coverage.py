"""How much of a meeting its readings stand for."""

import itertools
from collections.abc import Sequence
from statistics import median_low

# A reading stands until the next, but not across a wait that is longer than both of these.
LONGEST_WAIT, MOST_STEPS = 10.0, 3


def reading_ends(times: Sequence[float], duration: float) -> list[float]:
    """Until when each reading stands. Time that no reading stands for is a hole."""
    steps = [later - t for t, later in itertools.pairwise(times)]
    ends = []
    for number, (t, following) in enumerate(itertools.pairwise([*times, duration])):
        if following - t > LONGEST_WAIT:
            # The pace is the local one, as a busy computer reads less often.
            near = steps[max(0, number - 3) : number + 4]
            pace = median_low(near) if near else LONGEST_WAIT
            if following - t > max(LONGEST_WAIT, MOST_STEPS * pace):
                following = t + pace
        ends.append(max(t, min(following, duration)))
    return ends


def measured_share(times: Sequence[float], has_index: Sequence[bool], duration: float) -> float:
    """The share of the meeting's time that had an index, from 0 to 1."""
    if duration <= 0:
        return float(any(has_index))
    spans = itertools.compress(zip(times, reading_ends(times, duration), strict=True), has_index)
    return min(1.0, sum(end - t for t, end in spans) / duration)


def percent(share: float) -> str:
    """Never rounded to none or to all."""
    share = round(share, 6)
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"
