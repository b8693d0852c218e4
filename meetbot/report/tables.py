"""A report as data: JSON and CSV."""

import csv
import io
import json
from collections import defaultdict
from typing import Any

from meetbot.cues.cues import EXPRESSIONS
from meetbot.report.moments import Moment
from meetbot.report.report import Report
from meetbot.room.reading import Reading

COLUMNS = [name for name in Reading._fields if name != "expression"]


def _rounded(values: dict[str, Any]) -> dict[str, Any]:
    return {name: round(v, 2) + 0.0 if isinstance(v, float) else v for name, v in values.items()}


def _row(reading: Reading) -> dict[str, Any]:
    return _rounded({name: getattr(reading, name) for name in COLUMNS})


def _moment(moment: Moment) -> dict[str, Any]:
    quotes = [_rounded(quote._asdict()) for quote in moment.quotes]
    return _rounded(moment._asdict()) | {"said": moment.said, "chat": moment.chat, "quotes": quotes}


def as_json(report: Report) -> str:
    meeting = report.meeting
    facts = {
        "id": meeting.id,
        "title": report.words.title(meeting),
        "started": meeting.started.isoformat(timespec="seconds"),
        "held": meeting.when.isoformat(timespec="seconds"),
        "duration": round(meeting.duration, 2),
        "partial": meeting.partial is not None,
        "partial_reason": meeting.partial,
        "measured": round(report.measured_share, 4),
        "summary": report.summary,
        "problems": report.words.problems,
        "settings": {key: getattr(meeting, key) for key in ("signals", "index", "sensitivity")},
        "nudges": [
            _rounded(nudge._asdict())
            | {"delivery": meeting.deliveries.get(nudge), "recovered": outcome.recovered}
            | {"outcome": outcome.state, "followed": outcome.text}
            | {"helpful": meeting.ratings.get(nudge.key)}
            for nudge, outcome in report.outcomes.items()
        ],
        "moments": [_moment(moment) for moment in report.moments],
        "best": report.best and _moment(report.best),
        "dips": [{"start": round(dip.start, 2), "end": round(dip.end, 2)} for dip in report.dips],
        "gaps": [
            {"start": round(a, 2), "end": round(b, 2), "gap": gap} for a, b, gap in report.gaps
        ],
        "shares": [{"start": round(a, 2), "end": round(b, 2)} for a, b in report.shares],
        "talk": [talker._asdict() for talker in report.talk],
        "receipt": report.receipt,
        "timeline": [_row(reading) for reading in report.readings],
    }
    if report.expression_mix:
        facts["expression_mix"] = {name: round(v, 3) for name, v in report.expression_mix.items()}
        facts |= _rounded({"understanding": report.understanding})
        facts["presenter_mix"] = report.presenter_mix or None
    if meeting.per_person:
        facts["people"] = [person._asdict() for person in report.people]
        facts["never_seen"] = report.never_seen
    return json.dumps(facts) + "\n"


def as_csv(report: Report) -> str:
    """A row for each reading. No cell holds a user's text, so none can be a formula."""
    nudges = defaultdict(list)
    for nudge in report.meeting.nudges:
        nudges[nudge.t].append(nudge.text)
    text = io.StringIO()
    writer = csv.DictWriter(text, [*COLUMNS, *report.expression_mix, "nudge"], lineterminator="\n")
    writer.writeheader()
    for reading in report.readings:
        mix = dict(zip(EXPRESSIONS, reading.expression or (), strict=False))
        writer.writerow(_row(reading) | mix | {"nudge": " ".join(nudges.get(reading.t, ()))})
    return text.getvalue()
