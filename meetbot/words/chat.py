"""Zoom's cloud and local chat files, and Meet's SBV. Only what is plainly public comes out."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from meetbot.errors import MeetbotError
from meetbot.text import counted
from meetbot.textfile import read_text
from meetbot.words.cues import parse_cues
from meetbot.words.headers import Header, names_in, read_header, read_loose_header, stray_header_in
from meetbot.words.lines import DAY, MOST_MEGABYTES, Line, Parsed
from meetbot.words.replies import Thread

LATEST_CLOUD_OPENING = 8 * 3600  # a cloud file that opens later than this is timed by the clock
CHARACTERS_TO_TELL_BY = 100_000
_UNSEEN = dict.fromkeys(map(ord, "\ufeff\u200e\u200f\u202a\u202b\u202c\u2066\u2068\u2069"))
_STAMP = re.compile(
    r"(?P<indent>\s*+)(?:(?P<date>[\d./-]{8,10}),?[ T])?"
    r"(?P<hour>\d{1,2})[:.](?P<minute>\d\d)[:.](?P<second>\d\d)(?:\s?(?P<half>[AP])M)?(?P<rest>\s.*)",
    re.IGNORECASE,
)
_ODD_STAMP = re.compile(
    r" ?[^\w\s]{0,3}(?:[\d./-]{6,10},?[ T])?\d{1,3}:\d\d"
    r"(?::\d\d.{1,300}?:(?:\s|$)|\D.{0,300}?(?: : |:$))"  # without seconds, it may be an agenda
)


class _Message(NamedTuple):
    number: int
    stamp: re.Match[str] | None
    """None where the header is damaged, or was pasted into another message."""
    header: Header | None
    rest: str
    rows: list[str]


def _resembles_a_header(rest: str) -> bool:
    return rest.endswith(":") or " : " in rest or (rest.startswith("  ") and ":  " in rest)


def _messages(text: str) -> Iterator[_Message]:
    """Whatever might be a header opens one, so that no private row joins a public message."""
    rows: list[str] = []
    margin = None
    for number, raw in enumerate(text.translate(_UNSEEN).split("\n"), 1):
        if not (row := raw.rstrip()):
            continue
        if stamp := _STAMP.fullmatch(row):
            indent = len(stamp["indent"].expandtabs())
            margin = indent if margin is None else min(margin, indent)
            is_inside, rest = indent > margin + 1, stamp["rest"]
            header = read_header(rest)
            if not is_inside or header or _resembles_a_header(rest):
                rows = []
                yield _Message(number, None if is_inside else stamp, header, rest, rows)
                continue
        stray = 0 if _ODD_STAMP.match(row) else stray_header_in(row)
        rows.append(row[:stray])
        if stray is not None:
            rows, rest = [], " " + row[stray:].lstrip("0123456789:.,/-[] \t")
            yield _Message(number, None, read_header(rest), rest, rows)


def is_zoom_chat(text: str) -> bool:
    """Also for one whose headers are not understood."""
    if text.lstrip().startswith("WEBVTT"):
        return False
    stamped = [one for one in _messages(text[:CHARACTERS_TO_TELL_BY]) if one.stamp]
    if stamped and stamped[0].header:
        return True
    headers = sum(bool(one.header) or _resembles_a_header(one.rest) for one in stamped)
    return bool(stamped) and 2 * headers >= len(stamped)


def _day(stamp: re.Match[str]) -> int:
    """The date's ordinal, or 0 unless it begins with the year."""
    with suppress(ValueError):
        return date.fromisoformat(re.sub("[./]", "-", stamp["date"] or "")).toordinal()
    return 0


def _time(stamp: re.Match[str]) -> int:
    hour = int(stamp["hour"])
    if stamp["half"]:
        hour = hour % 12 + 12 if stamp["half"].upper() == "P" else hour % 12
    return 3600 * hour + 60 * int(stamp["minute"]) + int(stamp["second"])


def _parse(messages: list[_Message], path: Path) -> Parsed:
    is_local = any(one.stamp and one.header and one.header.is_local for one in messages)
    has_tabs = any(one.stamp and one.header for one in messages)
    is_dated = all(_day(one.stamp) for one in messages if one.stamp)
    thread, lines, names, unclear = Thread(), [], set[str](), []
    for number, stamp, header, rest, rows in messages:
        if not (header or is_local):
            header = read_loose_header(rest, has_tabs)
        names.update(header.names if header else names_in(rest))
        if not (stamp and header):
            unclear.append(number)
            continue
        t = _time(stamp) + (DAY * _day(stamp) if is_dated else 0)
        text = ""  # a private message keeps only its time, which helps to tell sessions apart
        if header.text is not None:
            first = f"\t{header.text}"
            cut = stray_header_in(first)
            text = thread.typed([first, *rows] if cut is None else [first[:cut]])
        lines.append(Line(t, t, header.names[0] if text else "", text))
    if not lines:
        raise MeetbotError(
            f"{path}, line {unclear[0]}: meetbot cannot tell whether this is private. "
            "Give the chat as Zoom saved it, or the one from its cloud recording."
        )
    problems = []
    if unclear:
        problems.append(
            f"The chat has {counted(len(unclear), 'message')} left out for a header that is not "
            f"understood and may be private, from line {unclear[0]}."
        )
    if not any(line.text for line in lines):
        problems.append("The chat has no public message.")
    return Parsed(
        lines,
        frozenset(names | thread.reactors) - {""},
        may_be_by_clock=is_local or lines[0].start >= LATEST_CLOUD_OPENING,
        counts_from_session=True,
        is_dated=is_dated,
        problems=problems,
    )


def read_chat(path: Path) -> Parsed:
    text = read_text(path, "chat file", MOST_MEGABYTES)
    if not is_zoom_chat(text) and (cues := parse_cues(text, path, "chat")):
        return cues
    messages = list(_messages(text))
    if any(one.stamp for one in messages):
        return _parse(messages, path)
    if text.strip():
        raise MeetbotError(f"{path} has no timed lines. Give Zoom's chat file, or Meet's SBV.")
    return Parsed([], frozenset())
