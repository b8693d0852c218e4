"""Reads a meeting's transcript and chat, as the files are now."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from meetbot.errors import MeetbotError
from meetbot.meeting import Meeting
from meetbot.words.chat import read_chat
from meetbot.words.transcript import Line, read_transcript

KINDS: tuple[Literal["transcript", "chat"], ...] = ("transcript", "chat")


class Contents(NamedTuple):
    spoken: Sequence[Line]
    typed: Sequence[Line]
    """Only the public lines."""
    names: frozenset[str]
    """Everybody whom the files name as a speaker, a sender or a receiver."""
    problems: list[str]
    """What the report's reader should know, with none of the files' words in it."""


def read_lines(kind: str, path: Path, started: float | None) -> list[Line]:
    return read_chat(path, started) if kind == "chat" else read_transcript(path)


def read_files(meeting: Meeting) -> Contents:
    files, problems = meeting.files, []
    read: dict[str, list[Line]] = {"transcript": [], "chat": []}
    for kind in KINDS:
        try:
            if kind in files:
                read[kind] = read_lines(kind, Path(files[kind]), files.get("started"))
        except (MeetbotError, OSError):
            problems.append(f"The {kind} has moved or cannot be read, so it is not quoted.")
    names = {line.speaker for lines in read.values() for line in lines} - {""}
    return Contents(read["transcript"], read["chat"], frozenset(names), problems)
