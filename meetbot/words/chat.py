"""Zoom's cloud and local chat files, and Meet's SBV. Only what is plainly public comes out."""

import re
from pathlib import Path

from meetbot.errors import MeetbotError
from meetbot.textfile import read_text
from meetbot.words.transcript import MOST_MEGABYTES, Line, parse_cues

DAY = 86400
LATEST_FIRST_LINE = 2 * 3600  # a first line later than this is timed by the clock on the wall
_STAMP = re.compile(r"(?:[\d./-]{8,10},?[ T])?(\d{1,2}):(\d\d):(\d\d)(?:\s?([AP])M)?(\s.*)", re.I)
_PRIVATE = re.compile(r"\((direct message|privately|private)\)\s*:", re.IGNORECASE)
_LOCAL = re.compile(r"\s+From\s+([^:]{1,200}):(.*)", re.IGNORECASE)
_TO = re.compile(r"\sto\s", re.IGNORECASE)
_CLOUD = re.compile(r"\t([^\t]{1,200}):(?:\t(.*))?")
_EVERYBODY = ("everyone", "meeting group chat")
_ABOUT_ANOTHER = re.compile(r'(Reacted to ".*" with|Removed a \S+ reaction from ").*', re.DOTALL)
_QUOTING = re.compile(r'^Replying to ".{0,80}?":?\s*')


def _public_local(header: str, text: str) -> tuple[str, str] | None:
    *sender, receiver = _TO.split(header)
    if sender:
        return (" to ".join(sender), text) if receiver.strip().casefold() in _EVERYBODY else None
    # Old clients name no receiver for a public line, and put a space before the colon.
    return (header, text) if header.endswith(" ") else None


def _messages(text: str, path: Path) -> tuple[list[Line], bool]:
    """The public lines, and whether the file is a local one."""
    found: list[tuple[float, str, list[str]]] = []
    rows: list[str] = []
    is_local = is_chat = False
    for number, row in enumerate(text.split("\n"), 1):
        if not (stamp := _STAMP.fullmatch(row.rstrip())):
            rows.append(row)  # after a private line, this list is one that nobody keeps
            continue
        hour, minute, second = map(int, stamp.groups()[:3])
        hour = hour % 12 + 12 * (stamp[4].upper() == "P") if stamp[4] else hour
        if local := _LOCAL.fullmatch(stamp[5]):
            public, is_local = _public_local(local[1], local[2]), True
        elif cloud := _CLOUD.fullmatch(stamp[5]):
            public = cloud[1], cloud[2] or ""
        else:
            raise MeetbotError(
                f"{path}, line {number}: meetbot cannot tell whether this is private. "
                "Give the chat as an English Zoom client saved it, tabs included."
            )
        rows, is_chat = [], True
        if public and not _PRIVATE.search(row):
            rows.append(public[1])
            found.append((3600 * hour + 60 * minute + second, " ".join(public[0].split()), rows))
    if not is_chat and not (cues := parse_cues(text, path)) and text.strip():
        raise MeetbotError(f"{path} has no timed lines. Give Zoom's chat file, or Meet's SBV.")
    if not is_chat:
        return cues, False
    lines = (Line(t, t, name, " ".join(" ".join(parts).split())) for t, name, parts in found)
    said = (line for line in lines if not _ABOUT_ANOTHER.fullmatch(line.text))
    return [line._replace(text=_QUOTING.sub("", line.text)) for line in said], is_local


def read_chat(path: Path, started: float | None = None) -> list[Line]:
    """`started` is the time of day, in seconds, at which the meeting's recording began."""
    lines, is_local = _messages(read_text(path, "chat file", MOST_MEGABYTES), path)
    if not (is_local and lines):
        return lines
    first = lines[0].start
    near_start = started is not None and (first - started + 3600) % DAY < 4 * 3600
    if first < LATEST_FIRST_LINE and not near_start:
        return lines
    if started is None:
        raise MeetbotError(
            f"{path} is timed by the clock. Pass --started HH:MM:SS, when the recording began."
        )
    times = ((line.start - started + DAY / 4) % DAY - DAY / 4 for line in lines)
    return [line._replace(start=t, end=t) for t, line in zip(times, lines, strict=True) if t >= 0]
