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
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DATE = r"(?<!\d)(?:19|20)\d\d[-./ \uff0f]?[01]\d[-./ \uff0f]?[0-3]\d"
_TIME = r"(?:[ t-]| \w{1,3} (?:las )?)\d\d?(?:[.: h\uff1a-]?\d\d){1,2}(?:\s?[ap]m\b)?"
# Meet and Teams follow their stamp with "Recording" in the organiser's language.
_PLATFORM_ENDING = re.compile(
    rf"(?<=.)(?:(?:- |\(){_DATE}{_TIME} (?:gmt|utc|(?-i:[A-Z]{{2,5}}\b))"
    r"|-\d{8} \d{6}(?:utc)?-).*",
    re.IGNORECASE,
)
_OCCASION = re.compile(
    rf"gmt\d{{8}}-\d{{6}}|\bgmt[+-]?[\d:]*|{_DATE}(?:{_TIME})?"
    r"(?: ?(?-i:UTC|[A-Z]{1,2}[SDE]T)\b)?(?!\d)"
    r"|(?<!\d)\d{1,2}[-./]\d{1,2}[-./]\d{2,4}"
    rf"|\b(?:\d\d?(?:st|nd|rd|th)? {_MONTH}|{_MONTH} \d\d?(?:st|nd|rd|th)?\b)(?:,? \d{{4}})?"
    r"|\b(?:week|wk|w|session|lecture|lesson|day|part) ?\d+"
    r"|\b(?:gvo |gallery |avo |as )?\d{3,4}x\d{3,4}|\.cutfile\.\d+|\brecording\b"
    r"|\bvideo\d+\b|^video(?: gallery)?$|^zoom \d\b|\(\d+\)",
    re.IGNORECASE,
)
_ZOOM_FOLDER = re.compile(r"\d{4}-\d\d-\d\d \d\d\.\d\d\.\d\d (.*?)(?: ?\d{9,11})?")
# Folders that hold every kind of meeting.
_CATCH_ALL = re.compile(
    r".|downloads?|desktop|documents|videos?|movies|(?:(?:zoom|meet|teams|my) )?recordings?|zoom"
    r"|meetings|te?mp|data|uploads|media|mnt|my drive|onedrive.*|dropbox|new folder|untitled folder"
    r"|descargas|téléchargements|escritorio|bureau|documentos|dokumente",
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
    plain = title.replace("_", " ").replace("\u2013", "-")
    bare = _OCCASION.sub(" ", _PLATFORM_ENDING.sub("", plain))
    return " ".join(re.sub(r"[()]|(?<!\w)-|-(?!\w)", " ", bare).split()).strip(" ,.")


def _from_folders(recording: PurePath) -> str:
    """The nearest that is named for more than a date or a week."""
    for folder in recording.parents[:2]:
        local = _ZOOM_FOLDER.fullmatch(folder.name)
        name = _without_occasion(local[1] if local else folder.name)
        if _CATCH_ALL.fullmatch(name) or folder.parent.name in ("home", "Users"):
            return ""
        if name and not name.isdigit():
            return name
    return ""


def series_of(meeting: Meeting) -> str:
    """What its recurrences share: the title without dates, its folder, or the weekly slot."""
    path = PurePath(meeting.files.get("recording", ""))
    from_file = path.name == meeting.title
    name = _without_occasion(path.stem if from_file else meeting.title) or _from_folders(path)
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
