"""What every transcript and chat file is read into."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

MOST_MEGABYTES = 10
DAY = 86400
LATEST_FIRST_LINE = 2 * 3600  # a first line later than this is timed by the clock on the wall


class Line(NamedTuple):
    start: float
    end: float
    speaker: str
    text: str


@dataclass(frozen=True)
class Parsed:
    lines: Sequence[Line]
    """By the file's times. Where it gives dates, they count from the calendar's first day."""
    names: frozenset[str]
    may_be_by_clock: bool = False
    counts_from_session: bool = False
    """Unless they are by the clock, the times count from the session's start, not the video's."""
    is_dated: bool = False
    problems: Sequence[str] = ()


def speakers(lines: Iterable[Line]) -> frozenset[str]:
    return frozenset(line.speaker for line in lines) - {""}


def seconds(stamp: str) -> float:
    """Of "6:05", "1:06:05" or "01:06:05,250"."""
    total = 0.0
    for part in stamp.replace(",", ".").split(":"):
        total = 60 * total + float(part)
    return total


def squeezed(text: str) -> str:
    return " ".join(text.split())


def spread(start: float, end: float, said: Sequence[tuple[str, str]]) -> list[Line]:
    """Lines for (speaker, text) pairs that share a stretch, each as long as its text."""
    total, done, lines = sum(len(text) for _, text in said), 0, []
    for speaker, text in said:
        begins, done = start + (end - start) * done / total, done + len(text)
        ends = end if done == total else start + (end - start) * done / total
        lines.append(Line(begins, ends, speaker, text))
    return lines
