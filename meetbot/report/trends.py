"""A recurring meeting over the weeks, and the minute at which it usually sags."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta
from pathlib import PurePath
from statistics import median
from typing import NamedTuple

from meetbot.meeting import Meeting
from meetbot.nudges.dips import find_dips
from meetbot.room.reading import Reading

LEAST_MEETINGS = 2
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_OCCASION = re.compile(
    r"gmt\d{8}-\d{6}|gmt[+-]?[\d:]*|\d{4}[-./]?\d\d[-./]?\d\d(?:[ t-]\d\d(?:[.: -]?\d\d){1,2})?"
    rf"|\d{{1,2}}[-./]\d{{1,2}}[-./]\d{{2,4}}|\b\d{{1,2}} {_MONTH}(?: \d{{4}})?"
    r"|\b(?:week|wk|w|session|lecture|lesson|day|part) ?\d+"
    r"|\b(?:gvo |gallery |avo |as )?\d{3,4}x\d{3,4}|\brecording\b|\bvideo\d*\b|^zoom \d\b|\(\d+\)",
    re.IGNORECASE,
)


class Sag(NamedTuple):
    minute: int
    meetings: int
    """How many sagged then."""
    of: int
    """How many were being read then."""
    drop: float


def _without_occasion(title: str) -> str:
    bare = _OCCASION.sub(" ", title.replace("_", " "))
    return " ".join(re.sub(r"[()]|(?<!\w)-|-(?!\w)", " ", bare).split())


def series_of(meeting: Meeting) -> str:
    """What its recurrences share: the title without dates, or failing that the weekly slot."""
    path = PurePath(meeting.files.get("recording", ""))
    from_file = path.name == meeting.title
    name = _without_occasion(path.stem if from_file else meeting.title)
    if not name and re.match(r"\d{4}-\d\d-\d\d ", path.parent.name):  # Zoom's local folder
        name = _without_occasion(path.parent.name)
    if name and not re.fullmatch(r"Screen \d+", name):
        return name
    slot = (meeting.when + timedelta(minutes=20)).astimezone()
    return f"{slot:%A}s at about {slot:%H}:00"


def by_series(meetings: Iterable[Meeting]) -> dict[str, list[Meeting]]:
    """Each series in the order of time. A recording that was read twice counts once."""
    latest = {m.fingerprint or m.id: m for m in sorted(meetings, key=lambda m: m.started)}
    groups: dict[str, list[Meeting]] = defaultdict(list)
    for meeting in sorted(latest.values(), key=lambda m: m.when):
        groups[series_of(meeting).casefold()].append(meeting)
    return {series_of(group[-1]): group for group in groups.values()}


def drops_by_minute(readings: Sequence[Reading]) -> dict[int, float]:
    """Zero outside the dips, as every room has a poor minute here and there by chance."""
    dips, minutes = find_dips(readings, "high"), defaultdict(list)
    for reading in readings:
        if (drop := reading.drop) is not None:
            in_a_dip = any(dip.start <= reading.t <= dip.end for dip in dips)
            minutes[int(reading.t // 60)].append(drop * in_a_dip)
    return {minute: median(drops) for minute, drops in minutes.items()}


def usual_sag(meetings: Sequence[dict[int, float]]) -> Sag | None:
    """The minute at which most of them sag, give or take two, if there is one."""
    candidates = []
    for minute in sorted({minute for drops in meetings for minute in drops}):
        near = [[d[m] for m in range(minute - 2, minute + 3) if m in d] for d in meetings]
        worst = [max(drops) for drops in near if drops]
        sagging = [drop for drop in worst if drop > 0]
        if len(sagging) >= LEAST_MEETINGS and 2 * len(sagging) > len(worst):
            exactly = sum(drops.get(minute, 0) for drops in meetings)
            candidates.append((len(sagging), exactly, -minute, len(worst), median(sagging)))
    if not candidates:
        return None
    count, _, minute, read, drop = max(candidates)
    return Sag(-minute, count, read, round(drop, 2))
