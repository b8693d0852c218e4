"""The end of every report: which models ran, what was kept and who was told."""

from datetime import timedelta
from typing import TYPE_CHECKING

from meetbot.meeting import Meeting
from meetbot.text import counted, listed

if TYPE_CHECKING:
    from meetbot.report.report import Report

_DETECTORS = {"blazeface": "BlazeFace", "haar": "Viola-Jones", "faster-rcnn": "Faster R-CNN"}


def _models(meeting: Meeting) -> str:
    if meeting.signals == "participation":
        return "No model ran, and no picture was read."
    detector = _DETECTORS.get(meeting.facts.get("detector", ""))
    models = [
        f"{detector} to find faces" if detector else "A face detector",
        "MediaPipe Face Mesh for head direction and eye opening",
        *[f"{meeting.facts.get('model', 'a ResNet-50')} for facial expression"]
        * (meeting.signals == "expression"),
        *["RapidOCR for the names on tiles"] * meeting.facts.get("read_labels", False),
    ]
    return f"{'; '.join(models)}. All ran on the machine that ran meetbot."


def _kept(report: "Report") -> str:
    meeting = report.meeting
    paths = [kind for kind in ("recording", "transcript", "chat") if kind in meeting.files]
    kept = [
        "The title",
        f"{len(report.readings):,} readings of the room as a whole",
        *[counted(len(meeting.nudges), "nudge")] * bool(meeting.nudges),
        *["talk shares without names"] * bool(meeting.talk),
        *["one average of how the presenter looked"] * bool(meeting.presenter),
        *[f"the path of the {listed(paths)}"] * bool(paths),
        *[f"scores, by name, for {len(report.people)} of the people"] * meeting.per_person,
        *[f"{counted(len(report.never_seen), 'name')} with no score"] * bool(report.never_seen),
    ]
    if meeting.left_out:
        kept.append("salted hashes of names to hide")
    never = "picture, sound or words"
    if not meeting.per_person:
        never = f"name, {never}, beyond what the title or a path holds"
    until = f"It stays until you run meetbot forget {meeting.id}"
    if report.keep_days:
        last_day = meeting.started + timedelta(report.keep_days)
        until = f"It is erased after {last_day.astimezone():%d %b %Y}"
    return f"{listed(kept)}. No {never}. {until}."


def _participants(meeting: Meeting) -> str:
    if not meeting.live:
        return "meetbot told nobody, as this was not live."
    if "notices" not in meeting.facts:
        return "meetbot was not in the call, so telling them was up to the host."
    if not (notices := meeting.facts["notices"]):
        return "meetbot could not post its notice, so it measured only after the host vouched."
    return f"meetbot sent its notice in the chat {counted(notices, 'time')}, with how to opt out."


def _host(meeting: Meeting) -> str:
    ways = sorted(set(meeting.deliveries.values()))
    nudges = f"Nudges were {listed(ways)}." if ways else "No nudge was sent."
    report_to = meeting.facts.get("report_to")
    return f"{nudges} The report was {f'handed to {report_to}' if report_to else 'sent nowhere'}."


def receipt(report: "Report") -> dict[str, str]:
    return {
        "Models that ran": _models(report.meeting),
        "What was kept": _kept(report),
        "Participants told": _participants(report.meeting),
        "Host told": _host(report.meeting),
    }
