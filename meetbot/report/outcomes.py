"""What followed each nudge. It is a sequence, and no proof of a cause."""

from typing import TYPE_CHECKING, NamedTuple

from meetbot.nudges.nudge import Nudge
from meetbot.nudges.wording import span
from meetbot.room.reading import Gap

if TYPE_CHECKING:
    from meetbot.report.report import Report

SOON = 300.0
_WORDS = {
    "drop": ("The room was back to its usual level", "The room did not come back"),
    "low": ("The room was attending", "The room did not come round"),
    "heads_down": ("Heads came up", "Heads did not come up"),
    "monologue": ("The monologue ended", "The monologue did not stop"),
    "gap": ("Readings came back", "Readings did not come back"),
}


class Outcome(NamedTuple):
    recovered: bool
    """Whether things came right within five minutes."""
    after: float | None
    text: str


def _came_right_at(nudge: Nudge, report: "Report") -> float | None:
    later = (reading for reading in report.readings if reading.t > nudge.t)
    if nudge.kind == "monologue":
        return next((r.t for r in later if r.t - r.monologue > nudge.t), None)
    if nudge.kind in ("gap", "heads_down"):
        return next((reading.t for reading in later if not reading.gap), None)
    # A dip that a further fall took over ends when that one does.
    dips = (dip for dip in report.dips if dip.end >= nudge.t)
    return next((dip.recovered_at for dip in dips if dip.recovered_at is not None), None)


def _gap_that_cut_in(nudge: Nudge, report: "Report", until: float) -> Gap | None:
    if nudge.kind not in ("drop", "low"):
        return None
    return next((span.gap for span in report.gaps if nudge.t <= span.start < until), None)


def outcome(nudge: Nudge, report: "Report") -> Outcome:
    right, wrong = _WORDS[nudge.kind]
    t = _came_right_at(nudge, report)
    if gap := _gap_that_cut_in(nudge, report, report.meeting.duration if t is None else t):
        return Outcome(False, None, f"What followed is unknown. {gap.cause}.")
    if t is None:
        return Outcome(False, None, f"{wrong} before the end.")
    after = max(0.0, t - nudge.t)
    return Outcome(after <= SOON, after, f"{right} {'only ' * (after > SOON)}{span(after)} later.")
