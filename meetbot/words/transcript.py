"""WebVTT from Zoom and Teams, SRT, and SBV from Meet."""

import html
import re
from pathlib import Path
from typing import NamedTuple

from meetbot.errors import MeetbotError
from meetbot.textfile import read_text

MOST_MEGABYTES = 10
NAMED_SHARE = 0.3  # with fewer, a colon is punctuation, as in "Question: why?"
_TIME = r"(?:(\d{1,3}):)?(\d{1,2}):(\d{1,2})(?:[.,](\d{1,3}))?"
_TIMING = re.compile(rf"{_TIME}\s*(-->|[,;\t])\s*{_TIME}(?:\s+\S+:\S+)*")
_CUE_ID = re.compile(r"\d+|[\da-f-]{20,}(/\d+-\d+)?", re.IGNORECASE)
_VOICE = re.compile(r"<v(?:\.[^\s>]{0,40})?\s([^>]{1,120})>", re.IGNORECASE)
_BRACKETED = re.compile(r"\(([^()]{1,80})\)")
_LABEL = re.compile(r"(?:>>|-)?\s*([^:?!]{1,80}?)\s?:\s+(.*)")
_MARKUP = re.compile(r"</?(?:[vcbiu]|font|lang|ruby|rt|\d[\d:.]+)\b[^<>]{0,130}>|\{\\an\d\}", re.I)


class Line(NamedTuple):
    start: float
    end: float
    speaker: str
    text: str


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return 3600 * int(hours or 0) + 60 * int(minutes) + float(f"{seconds}.{fraction or 0}")


def _cues(text: str, path: Path) -> list[tuple[float, float, list[str]]]:
    cues: list[tuple[float, float, list[str]]] = []
    rows: list[str] = []
    in_note = after_blank = opens_a_block = False
    for number, raw in enumerate(text.split("\n"), 1):
        row = raw.strip()
        if timing := _TIMING.fullmatch(row):
            # The row before the times may be the cue's id, and not the last cue's words.
            looks_like_id = len(rows) > 1 and _CUE_ID.fullmatch(rows[-1])
            if timing[5] == "-->" and (looks_like_id or opens_a_block):
                del rows[-1:]
            rows, in_note = [], False
            cues.append((_seconds(*timing.groups()[:4]), _seconds(*timing.groups()[5:]), rows))
        elif "-->" in row and row[0].isdigit():
            raise MeetbotError(f"{path}, line {number}: the times cannot be read. Correct them.")
        elif row:
            in_note = in_note or (after_blank and row.split()[0] == "NOTE")
            if not in_note:
                rows.append(row)
        opens_a_block = bool(row) and after_blank and not timing and not in_note
        after_blank = not row
    return cues


def _plain(text: str) -> str:
    return " ".join(html.unescape(_MARKUP.sub("", text)).split())


def parse_cues(text: str, path: Path) -> list[Line]:
    lines, bracketed = [], ""
    for start, end, rows in _cues(text, path):
        # Meet names a speaker on a row of its own, and only when the speaker changes.
        if len(rows) > 1 and (named := _BRACKETED.fullmatch(rows[0])):
            bracketed, rows = named[1], rows[1:]
        voice = _VOICE.search(" ".join(rows))
        if words := _plain(" ".join(rows)):
            lines.append(
                Line(start, max(start, end), _plain(voice[1] if voice else bracketed), words)
            )
    labels = [None if line.speaker else _LABEL.fullmatch(line.text) for line in lines]
    if sum(map(bool, labels)) >= NAMED_SHARE * len(lines):
        lines = [
            line._replace(speaker=label[1], text=label[2]) if label else line
            for line, label in zip(lines, labels, strict=True)
        ]
    return sorted(lines, key=lambda line: line.start)


def read_transcript(path: Path) -> list[Line]:
    if lines := parse_cues(read_text(path, "transcript", MOST_MEGABYTES), path):
        return lines
    raise MeetbotError(f"{path} has no timed lines. Give a WebVTT, SRT or SBV transcript.")
