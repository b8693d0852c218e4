"""What followed each nudge and dip. It is a sequence, and no proof of a cause.

Nothing is claimed past the point at which the readings stop, whether at a gap or at the end.
"""

from statistics import fmean, median_high, median_low
from typing import TYPE_CHECKING, Literal, NamedTuple

from meetbot.nudges.dips import RECOVERY_SECONDS, Dip
from meetbot.nudges.nudge import Nudge
from meetbot.nudges.wording import span
from meetbot.room.reading import Gap, Reading
from meetbot.text import clock

if TYPE_CHECKING:
    from meetbot.report.report import Report

SOON = 300.0
NEAR_USUAL = 0.15  # of the usual level; less would deny a small room its recovery for one glance
CLEAR_RISE = 25.0  # index points; less is within the swing of a dip
STILL_DRIFTING = 0.7  # of the share at the nudge; with more than this, nobody has come back
_UNHEARD = (Gap.HOLE, Gap.PAUSED, Gap.REJOINING, Gap.UNANNOUNCED)


class Outcome(NamedTuple):
    state: Literal["recovered", "late", "not_recovered", "unknown"]
    """As of five minutes later. "late" is "not_recovered" with a recovery seen after that."""
    after: float | None
    text: str

    @property
    def recovered(self) -> bool:
        """Whether things were seen to come right within five minutes."""
        return self.state == "recovered"


def _came_right(what: str, after: float, detail: str = "") -> Outcome:
    if after <= SOON:
        return Outcome("recovered", after, f"{what} {span(after)} later{detail}.")
    return Outcome("late", after, f"{what} only {span(after)} later{detail}.")


def _still_wrong(text: str, followed_for: float) -> Outcome:
    return Outcome("not_recovered" if followed_for >= SOON else "unknown", None, text)


def _stop_in_words(t: float, gap: Gap | None) -> str:
    cause = f" {gap.cause}." if gap else ""
    return f"when the readings stop, at {clock(t)}.{cause}"


def _cut_short(low: Reading, since: float, report: "Report") -> Outcome:
    stop, gap = report.stop_after(since)
    last = next(reversed(report.measured_between(since, stop)), low)
    level, when = f"{last.index:.0f}", _stop_in_words(stop, gap)
    if (last.index or 0) - (low.index or 0) >= CLEAR_RISE:
        text = f"The index was back up to {level} {when} Whether that lasted is unknown."
        return Outcome("unknown", None, text)
    text = f"The index was still at {level} {when} What followed is unknown."
    return _still_wrong(text, last.t - since)


def _dip_end(t: float, report: "Report") -> float | None:
    """When the dip under way at `t` was seen to end, or any further fall that took it over."""
    stop, _ = report.stop_after(t)
    dips = [dip for dip in report.dips if dip.end >= t and dip.start < stop]
    if not dips or dips[0].start > t:
        return None
    ends = (dip.recovered_at for dip in dips if dip.recovered_at is not None)
    return next((end for end in ends if end < stop), None)


def _recovery(low: Reading, report: "Report") -> tuple[float, list[Reading]] | None:
    """When the room came back, and the readings that show it.

    A dip also ends when those who left have been gone too long to count, which is no recovery.
    """
    if (ended := _dip_end(low.t, report)) is None:
        return None
    stop, _ = report.stop_after(low.t)
    rest = [reading for reading in report.measured_between(ended, stop) if reading.t > ended]
    for first in rest:
        later = report.measured_between(first.t, min(stop, first.t + RECOVERY_SECONDS))
        drifting = median_high(reading.drifting / reading.scored for reading in later)
        if drifting <= STILL_DRIFTING * low.drifting / low.scored:
            if first is rest[0]:
                return ended, later
            if first.t + RECOVERY_SECONDS < stop and first.drifting < low.drifting:
                return first.t, later
    return None


def _after_a_drop(nudge: Nudge, report: "Report") -> Outcome:
    before = report.measured_between(0, nudge.t)
    if not before:
        return Outcome("unknown", None, "What followed is unknown.")
    low = before[-1]
    if not (recovery := _recovery(low, report)):
        return _cut_short(low, nudge.t, report)
    t, later = recovery
    after, scored = t - nudge.t, median_low(reading.scored for reading in later)
    # The index also rises when those who were drifting turn their cameras off.
    if low.scored - scored >= max(2, low.drifting / 2):
        text = (
            f"The dip ended {span(after)} later, but with {scored} people in view instead of "
            f"{low.scored}. Whether the others came back is unknown."
        )
        return Outcome("unknown", None, text)
    drops = [reading.drop for reading in later if reading.drop is not None]
    if nudge.kind == "drop" and drops and median_low(drops) < NEAR_USUAL:
        return _came_right("The room was back to its usual level", after)
    level = fmean(reading.index or 0 for reading in later)
    what = "The dip eased" if nudge.kind == "drop" else "The room came round"
    return _came_right(what, after, f", with the index at {level:.0f}")


def _unknown_from(t: float, gap: Gap | None, what: str, nudge: Nudge) -> Outcome:
    text = f"{what} {_stop_in_words(t, gap)} What followed is unknown."
    return _still_wrong(text, t - nudge.t)


def _after_a_monologue(nudge: Nudge, report: "Report") -> Outcome:
    stop, gap = report.stop_after(nudge.t, _UNHEARD)
    for reading in report.readings:
        if nudge.t < reading.t < stop and reading.t - reading.monologue > nudge.t:
            return _came_right("The monologue ended", reading.t - nudge.t)
    return _unknown_from(stop, gap, "It had not ended", nudge)


def _after_heads_down(nudge: Nudge, report: "Report") -> Outcome:
    stop, gap = report.stop_after(nudge.t, [gap for gap in Gap if gap is not Gap.HEADS_DOWN])
    if later := report.measured_between(nudge.t, stop):
        return _came_right("Heads came up", later[0].t - nudge.t)
    return _unknown_from(stop, gap, "Heads were still down", nudge)


def _after_a_gap(nudge: Nudge, report: "Report") -> Outcome:
    if later := report.measured_between(nudge.t, report.meeting.duration):
        return _came_right("Readings came back", later[0].t - nudge.t)
    return Outcome("not_recovered", None, "There was no index after that.")


def outcome(nudge: Nudge, report: "Report") -> Outcome:
    if nudge.kind == "monologue":
        return _after_a_monologue(nudge, report)
    if nudge.kind == "heads_down":
        return _after_heads_down(nudge, report)
    if nudge.kind == "gap":
        return _after_a_gap(nudge, report)
    return _after_a_drop(nudge, report)


def open_end(dip: Dip, report: "Report") -> str:
    """For a dip that the readings stop in, how things stood then."""
    stop, _ = report.stop_after(dip.end)
    if dip.recovered_at is not None or any(dip.end <= d.start < stop for d in report.dips):
        return ""
    return _cut_short(dip.worst, dip.end, report).text
