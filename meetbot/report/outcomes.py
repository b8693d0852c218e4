"""What followed each nudge. It is a sequence, and no proof of a cause."""

from typing import TYPE_CHECKING, NamedTuple

from meetbot.nudges.nudge import Nudge
from meetbot.nudges.wording import span

if TYPE_CHECKING:
    from meetbot.report.report import Report

SOON = 300.0
_WORDS = {
    "drop": ("The room was back to its usual level", "The room did not come back"),
    "monologue": ("The monologue ended", "The monologue did not stop"),
    "gap": ("Readings came back", "Readings did not come back"),
}


class Outcome(NamedTuple):
    recovered: bool
    """Whether things came right within five minutes."""
    after: float | None
    text: str


def _came_right_at(nudge: Nudge, report: "Report") -> float | None:
    if nudge.kind == "drop":
        return next((d.recovered_at for d in report.dips if d.start <= nudge.t <= d.end), None)
    later = (reading for reading in report.readings if reading.t > nudge.t)
    if nudge.kind == "gap":
        return next((reading.t for reading in later if not reading.gap), None)
    return next((reading.t for reading in later if reading.t - reading.monologue > nudge.t), None)


def outcome(nudge: Nudge, report: "Report") -> Outcome:
    right, wrong = _WORDS[nudge.kind]
    if (t := _came_right_at(nudge, report)) is None:
        return Outcome(False, None, f"{wrong} before the end.")
    after = max(0.0, t - nudge.t)
    return Outcome(after <= SOON, after, f"{right} {'only ' * (after > SOON)}{span(after)} later.")
