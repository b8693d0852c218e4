"""A report in a line, for the terminal and for channels. None of the user's own text is in it."""

from typing import TYPE_CHECKING

from meetbot.report.coverage import percent
from meetbot.report.gaps import commonest_cause
from meetbot.report.lows import lowest_level
from meetbot.room.reading import Gap
from meetbot.text import clock, counted

if TYPE_CHECKING:
    from meetbot.report.report import Report

MOSTLY = 0.5  # below this share measured, the reason stands beside the figures


def why_unmeasured(report: "Report") -> str:
    """Empty if most of the meeting was measured."""
    if report.measured_share >= MOSTLY or not report.gaps:
        return ""
    gap = commonest_cause(report.gaps)
    return f"The rest is unknown. {gap.cause}. {gap.remedy}"


def _without_an_index(report: "Report", length: str) -> str:
    gap = commonest_cause(report.gaps)
    if report.people:
        return f"{length}, with no index. Scores are kept for {len(report.people)} by name."
    if gap is Gap.NO_FACES:
        return f"{length}, with no faces read. {report.talk_summary}".strip()
    return f"{length}, with no index. {gap.cause} ({report.coverage}). {gap.remedy}"


def summary(report: "Report") -> str:
    length = f"{clock(report.meeting.duration)} read"
    if report.mean_index is None:
        return _without_an_index(report, length)
    level = f"mean index {report.mean_index:.0f} with {report.coverage}"
    dips = counted(len(report.dips), "dip") if report.could_show_a_dip else "dips unknown"
    nudges = counted(len(report.meeting.nudges), "nudge")
    parts = [
        f"{length}, {percent(report.measured_share)} of it measured: {level}; {dips}, {nudges}."
    ]
    if not report.dips and (falls := [fall.worst for fall in report.slips + report.lows]):
        worst = min(falls, key=lambda reading: reading.index or 0)
        parts.append(f"The index was down to {worst.index:.0f} at {clock(worst.t)}.")
    return " ".join([*parts, why_unmeasured(report)]).strip()


def without_moments(report: "Report") -> str:
    """What can be said of a meeting in which no moment was found."""
    if not report.measured:
        return summary(report)
    measured = f"the {percent(report.measured_share)} of the meeting that was measured"
    if not (report.could_show_a_dip and (lowest := lowest_level(report))):
        return (
            f"Whether attention dipped is unknown: {measured} has no stretch long enough to tell."
        )
    t, level = lowest
    return (
        f"Nothing stood out in {measured}. The index averaged {level:.0f} in the lowest half "
        f"minute, from {clock(t)}."
    )
