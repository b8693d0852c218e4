"""Captions with a start and an end: WebVTT, SRT, SBV, and Teams' older documents."""

import html
import re
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from meetbot.errors import MeetbotError
from meetbot.text import counted
from meetbot.words.labels import with_labels_as_speakers
from meetbot.words.lines import Line, Parsed, seconds, speakers, spread, squeezed

ROLLING_SHARE = 0.25  # with fewer cues that begin as the last one ended, somebody said it twice
MOST_ROLLED_ROWS = 3
NAMELIKE_SHARE = 0.8  # of first rows; a few people write their name in lower case
_TIME = r"((?:\d{1,3}:)?\d{1,2}:\d{1,2}(?:[.,]\d{1,7})?)"
_ARROW = re.compile(rf"{_TIME}\s*-->\s*{_TIME}(?!\S)")  # WebVTT ignores a bad setting after it
_PAIR = re.compile(rf"{_TIME} *[,;\t]\s*{_TIME}")
_BAD_TIMING = re.compile(r"-?\d[\d:.,-]{0,20}:[^>]{0,20}-->")
_DOTTED = re.compile(r"\.\d{1,7} ?-->")  # SRT has a comma
_UNPADDED = re.compile(r"^\d:\d:\d{1,2}\.\d+ -->", re.MULTILINE)
_CUE_ID = re.compile(r"\d+|[\da-f-]{20,}(/\d+-\d+)?", re.IGNORECASE)
_VOICE = re.compile(r"<v(?:\.[^\s>]{0,40})?\s([^<>]{1,120})>", re.IGNORECASE)
_MARKUP = re.compile(r"</?(?:[vcbiu]|font|lang|ruby|rt|\d\d?:)\b[^<>]{0,130}>|\{\\an\d\}", re.I)
_ENTITY = re.compile(r"&#?\w{1,30};")
_BRACKETED = re.compile(r"\(((?:[^()]|\([^()]{0,40}\)){0,100})\)")


class Cue(NamedTuple):
    start: float
    end: float
    rows: list[str]


def _blocks(text: str) -> tuple[list[Cue], list[int]]:
    """The cues, and the numbers of the rows whose times cannot be read."""
    cues: list[Cue] = []
    rows: list[str] = []
    bad: list[int] = []
    in_note = after_blank = opens_a_block = has_ids = False
    for number, raw in enumerate(text.split("\n"), 1):
        row = raw.strip()
        timing = _ARROW.match(row) or _PAIR.fullmatch(row)
        is_timing = bool(timing or _BAD_TIMING.match(row))
        if is_timing:
            # The row before the times may be the cue's id, and not the last cue's words.
            looks_like_id = bool(rows and _CUE_ID.fullmatch(rows[-1]))
            has_ids = has_ids if cues else looks_like_id
            if "-->" in row and ((has_ids and looks_like_id) or opens_a_block):
                del rows[-1:]
            rows, in_note = [], False
            if timing:
                start = seconds(timing[1])
                cues.append(Cue(start, max(start, seconds(timing[2])), rows))
            else:
                bad.append(number)
        elif row:
            in_note = in_note or (after_blank and row.split(maxsplit=1)[0] == "NOTE")
            if not in_note:
                rows.append(row)
        opens_a_block = bool(row) and after_blank and not is_timing and not in_note
        after_blank = not row
    return cues, bad


def _plain(text: str) -> str:
    return squeezed(_ENTITY.sub(lambda found: html.unescape(found[0]), _MARKUP.sub("", text)))


def _unrolled(cues: list[Cue]) -> list[Cue]:
    """Rolling captions show each row again, above the next one."""
    shown = [[_plain(row) for row in cue.rows] for cue in cues]
    repeated = [0] + [
        next((n for n in range(MOST_ROLLED_ROWS, 0, -1) if now[:n] == before[-n:]), 0)
        for before, now in pairwise(shown)
    ]
    rolled = sum(0 < count < len(cue.rows) for count, cue in zip(repeated, cues, strict=True))
    if rolled < ROLLING_SHARE * len(cues):
        return cues
    return [cue._replace(rows=cue.rows[n:]) for n, cue in zip(repeated, cues, strict=True)]


def _is_name(row: str) -> bool:
    words = row.split()
    is_phrase = words[0].islower() or words[-1].islower() or row[-1] in ",?!" or ": " in row
    return len(row) <= 80 and not is_phrase and not row.startswith(("<", "("))


def _names_above(cues: list[Cue], text: str) -> set[str]:
    """Teams' documents give the speaker a row, with nothing to set it apart from the words."""
    heads = [cue.rows[0] for cue in cues if len(cue.rows) > 1]
    is_document = "WEBVTT" not in text[:200] and _DOTTED.search(text) and not _VOICE.search(text)
    if not is_document or 2 * len(heads) <= len(cues):
        return set()
    if _UNPADDED.search(text):
        return set(heads)
    named = sum(map(_is_name, heads)) >= NAMELIKE_SHARE * len(heads)
    recur = 3 * len(set(heads)) <= len(heads) and not any(map(_BRACKETED.fullmatch, heads))
    return set(heads) if named or recur else set()


def _names_in_brackets(cues: list[Cue]) -> dict[str, str]:
    """Meet's rows that name a speaker. One opens the cue or follows a dash; "()" is unknown."""
    rows = {
        row
        for cue in cues
        for before, row in pairwise(["-", *cue.rows[:-1]])
        if before == "-" and _BRACKETED.fullmatch(row)
    }
    if rows:  # then a capital tells a name from a sound such as "(laughs)", wherever it stands
        everywhere = (row for cue in cues for row in cue.rows if row[1:2].isupper())
        rows.update(filter(_BRACKETED.fullmatch, everywhere))
    return {row: _plain(row[1:-1]) for row in rows | {"()"}}


def _voices(rows: list[str], speaker: str, names: dict[str, str]) -> list[tuple[str, list[str]]]:
    """A cue's words, parted wherever a row or a tag names a speaker."""
    voices: list[tuple[str, list[str]]] = [(speaker, [])]
    for row in rows:
        if row in names:
            voices.append((names[row], []))
        elif row != "-":
            before, *tagged = _VOICE.split(row)
            voices[-1][1].append(before)
            for name, words in zip(tagged[::2], tagged[1::2], strict=True):
                voices.append((_plain(name), [words]))
    return voices


def lines_of(cues: list[Cue], names_above: set[str]) -> list[Line]:
    bracketed = _names_in_brackets(cues)
    names = bracketed | {row: squeezed(row) for row in names_above}
    lines, speaker = [], ""
    for start, end, rows in cues if len(names) > 1 else _unrolled(cues):
        voices = _voices(rows, speaker, names)
        if len(bracketed) > 1:  # Meet names a speaker only when the speaker changes
            speaker = voices[-1][0]
        said = [(name, _plain(" ".join(words))) for name, words in voices]
        lines += spread(start, end, [(name, words) for name, words in said if words])
    return sorted(with_labels_as_speakers(lines), key=lambda line: line.start)


def parse_cues(text: str, path: Path, kind: str) -> Parsed | None:
    """None for a text that has no cues."""
    cues, bad = _blocks(text)
    if bad and not cues:
        raise MeetbotError(f"{path}, line {bad[0]}: the times cannot be read. Correct them.")
    if not cues:
        return None
    lines, problems = lines_of(cues, _names_above(cues, text)), []
    if bad:
        problems.append(
            f"The {kind} has {counted(len(bad), 'cue')} left out for times that cannot be read, "
            f"from line {bad[0]}."
        )
    return Parsed(lines, speakers(lines), problems=problems)
