"""The text of a Word document, as Teams and Google Docs save a transcript."""

import io
import zipfile
import zlib
from pathlib import Path
from xml.parsers import expat

from meetbot.errors import MeetbotError
from meetbot.textfile import read_bytes
from meetbot.words.lines import MOST_MEGABYTES

MOST_UNPACKED_MEGABYTES = 50  # Teams' markup is about ten times its text
_SPACING = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t"}
# What zipfile and expat raise for a damaged, encrypted or unknown file.
_DAMAGED = (zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, OverflowError)
_UNKNOWN = (LookupError, RuntimeError, ValueError)


def _text(document: bytes) -> str:
    parts: list[str] = []
    parser = expat.ParserCreate()

    def start(tag: str, _: object) -> None:
        name = tag.rpartition(":")[2]
        parser.CharacterDataHandler = parts.append if name == "t" else None
        if name in _SPACING:
            parts.append(_SPACING[name])

    def end(_: str) -> None:
        parser.CharacterDataHandler = None

    def refuse(*_: object) -> None:
        raise ValueError("Word declares no entities, and they could expand without end")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.StartDoctypeDeclHandler = refuse
    parser.Parse(document, True)
    return "".join(parts)


def read_docx(path: Path) -> str:
    packed = io.BytesIO(read_bytes(path, "transcript", MOST_MEGABYTES))
    try:
        with zipfile.ZipFile(packed) as archive:
            member = archive.getinfo("word/document.xml")
            if member.file_size > MOST_UNPACKED_MEGABYTES * 1e6:
                raise MeetbotError(
                    f"{path} unpacks to over {MOST_UNPACKED_MEGABYTES} MB, too large for a "
                    "transcript. Check it."
                )
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("Only these are unpacked no further than the stated size")
            with archive.open(member) as document:
                return _text(document.read(member.file_size))
    except (*_DAMAGED, *_UNKNOWN):
        raise MeetbotError(
            f"{path} is damaged, or is not a Word document. Download the transcript again."
        ) from None
