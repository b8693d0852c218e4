"""Transcripts with only a start: Zoom's saved captions, and Teams' and Meet's documents."""

import re
from collections.abc import Sequence
from itertools import pairwise

from meetbot.words.labels import LABEL, with_labels_as_speakers
from meetbot.words.lines import LATEST_FIRST_LINE, Line, Parsed, seconds, speakers, spread, squeezed

# Speech lasts until the next stamp, but no longer than this slow pace allows. At a slower one, a
# silence would count as talk; at a faster one, a slow speaker's share would shrink.
SECONDS_A_CHARACTER = 0.15
SHORTEST_SECONDS = 2.0
LONGEST_HEADING = 150
CLOSING_ROWS = 3  # Meet's row that gives the end, and its notice below
_FULL = r"\d{1,2}:[0-5]\d:[0-5]\d"
_ANY = r"(?:\d{1,2}:)?\d{1,2}:[0-5]\d"
_ALONE = re.compile(rf"\[?({_FULL})\]?(?: \{{#[\d:]+\}})?")
_LEADING = re.compile(rf"\[?({_FULL})\]?:?\s+([^\s{{].*)")
_HEADINGS = (  # the surest first
    re.compile(rf"\[(.*)\]\s*({_FULL})"),
    re.compile(rf"(\S(?:.*\S)?)(?:\s\s+|\t)({_ANY})"),
    re.compile(rf"(?!.*\d{{4}})(\S+(?: \S+){{0,7}})(?<![,:?!]) ({_ANY})"),
)
_ENDED = re.compile(rf"(?<![\d:])({_FULL})(?![\d:])")
_NOTICE = re.compile(r"(.{1,100}?) ?(?:started|stopped) transcription")
_ATTENDEES = {"attendees", "participants", "participantes", "asistentes", "teilnehmer"}


def _longest(text: str) -> float:
    return SHORTEST_SECONDS + SECONDS_A_CHARACTER * len(text)


def _with_ends(lines: list[Line]) -> list[Line]:
    ended = []
    for line, after in zip(lines, [*lines[1:], None], strict=True):
        end = line.start + _longest(line.text)
        if after and line.start <= after.start < end:
            end = after.start
        ended.append(Line(line.start, end, line.speaker, line.text))
    return ended


def _headed(rows: list[str], heading: re.Pattern[str]) -> Parsed | None:
    """A name and a time on one row, and the words below."""
    turns: list[tuple[str, str, list[str]]] = []
    named = set()
    for row in rows:
        if len(row) <= LONGEST_HEADING and (found := heading.fullmatch(row)):
            turns.append((squeezed(found[1]), found[2], []))
        elif turns and (found := _ALONE.fullmatch(row)):
            turns.append(("", found[1], []))
        elif notice := _NOTICE.fullmatch(row):
            named.add(squeezed(notice[1]))
        elif turns:
            turns[-1][2].append(row)
    lines = [
        Line(seconds(stamp), 0, name, squeezed(" ".join(words)))
        for name, stamp, words in turns
        if words
    ]
    if not lines:
        return None
    named |= {name for name, _, _ in turns} - {""}
    has_hours = turns[0][1].count(":") == 2
    return Parsed(_with_ends(lines), frozenset(named), may_be_by_clock=has_hours)


def _stamped(rows: list[str]) -> Parsed:
    """A time, and the words after it."""
    turns: list[tuple[float, list[str]]] = []
    for row in rows:
        if found := _LEADING.fullmatch(row):
            turns.append((seconds(found[1]), [found[2]]))
        elif turns and not _ALONE.fullmatch(row):
            turns[-1][1].append(row)
    lines = [Line(t, t, "", squeezed(" ".join(words))) for t, words in turns]
    lines = _with_ends(with_labels_as_speakers(lines))
    return Parsed(lines, speakers(lines), may_be_by_clock=True)


def _said(rows: Sequence[str]) -> list[tuple[str, str]]:
    said, speaker = [], ""
    for row in map(squeezed, rows):
        label = LABEL.fullmatch(row)
        speaker = label[1] if label else speaker
        said.append((speaker, label[2] if label else row))
    return said


def _sectioned(rows: list[str]) -> Parsed:
    """Meet's document: a time every few minutes, and between them rows of "Name: words"."""
    opening: list[str] = []
    sections: list[tuple[float, list[str]]] = []
    for number, row in enumerate(rows):
        may_end = sections and len(rows) - number <= CLOSING_ROWS and ": " not in row
        if found := _ALONE.fullmatch(row):
            sections.append((seconds(found[1]), []))
        elif may_end and (ended := _ENDED.search(row)):
            sections.append((seconds(ended[1]), []))
            break  # a notice follows
        else:
            (sections[-1][1] if sections else opening).append(row)
    stretches = [(start, _said(words)) for start, words in sections]
    voices = {speaker for _, said in stretches for speaker, _ in said} - {""}
    by_clock = sections[0][0] >= LATEST_FIRST_LINE
    if sections[0][0] >= 120 and not by_clock:  # the first stretch may have no time above it
        labelled = _said([row for row in opening if ": " in row])
        stretches.insert(0, (0, [(name, text) for name, text in labelled if name in voices]))
    lines = []
    for (start, said), (after, _) in pairwise([*stretches, (-1, [])]):
        longest = start + sum(_longest(text) for _, text in said)
        lines += spread(start, after if start <= after < longest else longest, said)
    listed = [row for title, row in pairwise(opening) if title.casefold() in _ATTENDEES]
    attendees = {squeezed(name) for row in listed for name in row.split(",")} - {""}
    problems = ["The transcript times only some of its lines. The times between are estimates."]
    return Parsed(
        lines,
        speakers(lines) | attendees,
        may_be_by_clock=by_clock,
        problems=problems if len(lines) > len(stretches) else [],
    )


def parse_turns(text: str) -> Parsed | None:
    """None for a text in none of these forms."""
    # A document that was saved as Markdown has its headings and names in bold.
    rows = [row.replace("**", "").lstrip("#").strip() for row in text.split("\n")]
    rows = [row for row in rows if row]
    short = [row for row in rows if len(row) <= LONGEST_HEADING and row[-1].isdigit()]
    alone = sum(bool(_ALONE.fullmatch(row)) for row in rows)
    leading = sum(bool(_LEADING.fullmatch(row)) for row in rows)
    for heading in _HEADINGS:
        if sum(bool(heading.fullmatch(row)) for row in short) > max(alone, leading):
            return _headed(rows, heading)
    if leading > alone:
        return _stamped(rows)
    return _sectioned(rows) if alone else None
