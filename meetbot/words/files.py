"""Reads a meeting's transcript and chat, as the files are now."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from meetbot.errors import MeetbotError
from meetbot.meeting import Meeting
from meetbot.people import CHOICES, command_in
from meetbot.textfile import read_text
from meetbot.words.chat import is_zoom_chat, read_chat
from meetbot.words.lines import MOST_MEGABYTES, Line, Parsed
from meetbot.words.timing import Placed, Timing, is_by_clock, place
from meetbot.words.transcript import container_of, read_transcript

Kind = Literal["transcript", "chat"]
KINDS: tuple[Kind, ...] = ("transcript", "chat")
MEET_CHAT_SECONDS = 3  # for which Meet shows each message


class Contents(NamedTuple):
    spoken: Sequence[Line]
    typed: Sequence[Line]
    """The public lines within the video, and any `!optout` or `!optin` from outside it."""
    names: frozenset[str]
    """Everybody whom the files name as a speaker, a sender or a receiver."""
    problems: list[str]
    """What the report's reader should know, with none of the files' words in it."""


class StartUnknownError(MeetbotError):
    """The file is timed by the clock, and nothing says when the recording began."""

    def __init__(self, path: Path, parsed: Parsed) -> None:
        super().__init__(
            f"{path} is timed by the clock. Pass --started HH:MM:SS, when the recording began."
        )
        self.parsed = parsed


def read_either(path: Path) -> tuple[Kind, Parsed]:
    """A file that may be a transcript or a chat."""
    is_called_chat = path.stem.lower().endswith("chat") and path.suffix not in (".vtt", ".srt")
    if container_of(path) is None:
        text = read_text(path, "transcript or chat", MOST_MEGABYTES)
        if is_called_chat or is_zoom_chat(text):
            return "chat", read_chat(path)
    parsed = read_transcript(path)
    lengths = {round(line.end - line.start, 3) for line in parsed.lines}
    is_from_meet = path.suffix.lower() == ".sbv" and lengths == {MEET_CHAT_SECONDS}
    return "chat" if is_from_meet else "transcript", parsed


def read_lines(kind: Kind, path: Path, meeting: Meeting) -> Placed:
    """The lines that fall in the meeting, by its times."""
    files = meeting.files
    timing = Timing(
        started=files.get("started"),
        day=meeting.when.astimezone().date(),
        duration=meeting.duration or None,
    )
    if kind == "chat":
        timing = timing._replace(offset=files.get("chat_offset"), session=files.get("chat_session"))
    parsed = read_chat(path) if kind == "chat" else read_transcript(path)
    if timing.started is None and is_by_clock(parsed, None):
        raise StartUnknownError(path, parsed)
    return place(parsed, kind, timing)


def _read(kind: Kind, meeting: Meeting) -> Placed:
    if kind not in meeting.files:
        return Placed([], frozenset(), [])
    try:
        return read_lines(kind, Path(meeting.files[kind]), meeting)
    except StartUnknownError as error:
        # Its names and opt-outs still count for the other file.
        typed = error.parsed.lines if kind == "chat" else []
        choices = [
            Line(0, 0, name, text) for *_, name, text in typed if command_in(text) in CHOICES
        ]
        problem = f"The {kind} is timed by the clock, so it is not quoted without --started."
        return Placed(choices, error.parsed.names, [problem])
    except (MeetbotError, OSError):
        problem = f"The {kind} has moved or cannot be read, so it is not quoted."
        return Placed([], frozenset(), [problem])


def read_files(meeting: Meeting) -> Contents:
    spoken, typed = _read("transcript", meeting), _read("chat", meeting)
    return Contents(
        spoken.lines, typed.lines, spoken.names | typed.names, spoken.problems + typed.problems
    )
