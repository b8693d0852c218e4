"""Moves a file's lines from its own times to the video's, and says what that assumed."""

import math
import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from meetbot.errors import MeetbotError
from meetbot.people import CHOICES, command_in
from meetbot.text import clock, counted
from meetbot.words.lines import DAY, LATEST_FIRST_LINE, Line, Parsed, seconds

HOUR = 3600
LONGEST_SILENCE = 6 * HOUR  # a longer one parts two sessions
DISORDER = 120  # a line may be this much earlier than the one above it, in one session
USUAL_LENGTH = 2 * HOUR  # of a video that has not been read yet
PAST_THE_END = 5  # captions run on a little after the last picture


class Timing(NamedTuple):
    started: float | None = None
    """The time of day at which the recording began."""
    offset: float | None = None
    """How long the session had run by then."""
    session: int | None = None
    """Which of the file's sessions to use, from 1."""
    day: date | None = None
    duration: float | None = None


class Placed(NamedTuple):
    lines: list[Line]
    names: frozenset[str]
    problems: list[str]


def parse_started(text: str) -> float:
    if not (
        found := re.fullmatch(r"([01]?\d|2[0-3])[:.]([0-5]\d)(?:[:.]([0-5]\d))?", text.strip())
    ):
        raise MeetbotError("Write --started as a time on a 24-hour clock, such as 14:05:30.")
    return HOUR * int(found[1]) + 60 * int(found[2]) + int(found[3] or 0)


def parse_offset(text: str) -> float:
    if not (found := re.fullmatch(r"([+-]?)(0|\d{1,3}(?::[0-5]\d){1,2})", text.strip())):
        raise MeetbotError("Write --chat-offset as minutes and seconds, such as 14:30.")
    return -seconds(found[2]) if found[1] == "-" else seconds(found[2])


def _time_of_day(t: float) -> str:
    minutes, second = divmod(int(t % DAY), 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{second:02}"


def is_by_clock(parsed: Parsed, started: float | None) -> bool:
    if not (parsed.may_be_by_clock and parsed.lines):
        return False
    first = parsed.lines[0].start
    near_start = started is not None and (first - started + HOUR) % DAY < 4 * HOUR
    return parsed.is_dated or first >= LATEST_FIRST_LINE or near_start


def _sessions(parsed: Parsed, by_clock: bool) -> list[list[Line]]:
    """Zoom adds to the file when a meeting's folder or id is used again."""
    sessions: list[list[Line]] = []
    latest = 0.0
    for line in parsed.lines:
        step = line.start - latest
        if parsed.is_dated:
            is_new = abs(step) > LONGEST_SILENCE
        elif by_clock:
            is_new = (step + DISORDER) % DAY > LONGEST_SILENCE
        else:
            is_new = step < -DISORDER
        if is_new or not sessions:
            sessions.append([])
        if line.text:
            sessions[-1].append(line)
        latest = line.start
    return [session for session in sessions if session]


def _zero(session: Sequence[Line], by_clock: bool, timing: Timing) -> float:
    """The video's start in the file's times, but for whole days."""
    if not by_clock:
        return timing.offset or 0
    return session[0].start if timing.started is None else timing.started


def _moved(session: Sequence[Line], by_clock: bool, timing: Timing) -> list[Line]:
    zero, moved = _zero(session, by_clock, timing), []
    for start, end, speaker, text in session:
        t = (start - zero + DAY / 2) % DAY - DAY / 2 if by_clock else start - zero
        moved.append(Line(t, t + (end - start) if zero else end, speaker, text))
    return sorted(moved, key=lambda line: line.start)


def _chosen(sessions: list[list[Line]], days: list[float], kind: str, timing: Timing) -> int:
    """The one asked for, or of the meeting's day, or the latest with most lines in the video."""
    if timing.session:
        if timing.session > len(sessions):
            held = counted(len(sessions), "session")
            raise MeetbotError(f"The {kind} holds {held}. Give a lower --chat-session.")
        return timing.session - 1
    length = timing.duration or USUAL_LENGTH
    inside = [sum(0 <= line.start <= length for line in session) for session in sessions]
    day = timing.day and timing.day.toordinal()
    return max(range(len(sessions)), key=lambda n: (days[n] == day, inside[n], n))


def _outside(lines: list[Line], kind: str, timing: Timing, remedy: str) -> list[str]:
    end = timing.duration + PAST_THE_END if timing.duration else float("inf")
    early = sum(line.end < 0 for line in lines)
    late = sum(line.start > end for line in lines)
    where = [f"{count} {side} it" for count, side in ((early, "before"), (late, "after")) if count]
    if not where:
        return []
    return [
        f"The {kind} has {early + late} of {counted(len(lines), 'line')} outside the video "
        f"({', '.join(where)}), and none of those is quoted. {remedy}"
    ]


def _within(line: Line, end: float) -> Line:
    """A long cue also loses the words that fall outside, or the rest would seem spoken sooner."""
    start, stop = (min(max(0, t), end) for t in (line.start, line.end))
    length, text = line.end - line.start, line.text
    if start < stop and length - (stop - start) > PAST_THE_END:
        words = text.split()
        first, last = (len(words) * (t - line.start) / length for t in (start, stop))
        text = " ".join(words[math.floor(first) : math.ceil(last)])
    return Line(start, stop, line.speaker, text)


def place(parsed: Parsed, kind: str, timing: Timing) -> Placed:
    """A file that is timed by the clock counts from its first line if the start is unknown."""
    by_clock, problems = is_by_clock(parsed, timing.started), list(parsed.problems)
    if not (sessions := _sessions(parsed, by_clock)):
        return Placed([], parsed.names, problems)
    moved = [_moved(session, by_clock, timing) for session in sessions]
    chosen = _chosen(moved, [session[0].start // DAY for session in sessions], kind, timing)
    if len(sessions) > 1:
        first, last = (_time_of_day(sessions[chosen][n].start) for n in (0, -1))
        problems.append(
            f"The {kind} holds {len(sessions)} sessions. Only session {chosen + 1} is used, from "
            f"{first} to {last}." + (" --chat-session chooses another." if kind == "chat" else "")
        )

    remedy = "Check that it belongs to this video."
    if by_clock:
        began = _time_of_day(_zero(sessions[chosen], by_clock, timing))
        remedy = f"If the recording did not begin at {began}, give --started."
        if timing.offset:
            problems.append("The chat is timed by the clock, so --chat-offset is not used.")
        if timing.started is None:
            problems.append(
                f"The {kind} is timed by the clock, so times count from its first line, at "
                f"{began}. --started gives the recording's start."
            )
    elif parsed.counts_from_session:
        if timing.offset is None:
            remedy = "The session may have begun earlier."
            problems.append(
                "The chat's offset from the video is assumed to be none. Give --chat-offset if "
                "the session began before the recording."
            )
        else:
            remedy = f"Check the --chat-offset of {clock(abs(timing.offset))}."
    problems += _outside(moved[chosen], kind, timing, remedy)
    end = timing.duration or float("inf")
    lines = [
        _within(line, end)
        for line in moved[chosen]
        # An opt-out holds though it was typed before the recording began.
        if (line.end >= 0 and line.start <= end) or command_in(line.text) in CHOICES
    ]
    return Placed(lines, parsed.names, problems)
