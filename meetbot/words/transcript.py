"""Reads a transcript in whichever form it has, whatever the file is called."""

from pathlib import Path
from typing import Literal

from meetbot.errors import MeetbotError
from meetbot.textfile import read_text
from meetbot.words.chat import is_zoom_chat
from meetbot.words.cues import parse_cues
from meetbot.words.docx import read_docx
from meetbot.words.lines import MOST_MEGABYTES, Parsed
from meetbot.words.turns import parse_turns

_MATROSKA = b"\x1a\x45\xdf\xa3"


def container_of(path: Path) -> Literal["docx", "video"] | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        head = file.read(8)
    if head.startswith(b"PK\x03\x04"):
        return "docx"
    return "video" if head[4:] == b"ftyp" or head.startswith(_MATROSKA) else None


def read_transcript(path: Path) -> Parsed:
    container = container_of(path)
    if container == "video":
        from meetbot.words.track import read_track  # FFmpeg is slow to load

        return read_track(path)
    text = read_docx(path) if container else read_text(path, "transcript", MOST_MEGABYTES)
    if is_zoom_chat(text):  # as captions, its private lines would be quoted
        raise MeetbotError(f"{path} is a chat file, not a transcript. Give it with --chat.")
    parsed = parse_cues(text, path, "transcript") or parse_turns(text)
    if not (parsed and parsed.lines):
        raise MeetbotError(
            f"{path} has no timed lines. Give a WebVTT, SRT or SBV file, Zoom's saved captions, "
            "or the document from Teams or Meet."
        )
    return parsed
