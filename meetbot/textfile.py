"""Reading a text file that a user hands over."""

import io
from pathlib import Path

from charset_normalizer import from_bytes

from meetbot.errors import MeetbotError

# Each further code page would be chosen for some short Western files, and garble their names.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252"]


def read_bytes(path: Path, kind: str, most_megabytes: int) -> bytes:
    if not path.is_file():
        raise MeetbotError(f"{path} is not a file. Check the path of the {kind}.")
    if path.stat().st_size > most_megabytes * 1e6:
        raise MeetbotError(f"{path} is over {most_megabytes} MB, too large for a {kind}. Check it.")
    return path.read_bytes()


def read_text(path: Path, kind: str, most_megabytes: int) -> str:
    """The file's text, with every line ending in a line feed."""
    data = read_bytes(path, kind, most_megabytes)
    decoded = from_bytes(data, cp_isolation=ENCODINGS, preemptive_behaviour=False).best()
    if decoded is None or "\0" in str(decoded):
        raise MeetbotError(f"{path} is not text that meetbot can read. Save it again as UTF-8.")
    return io.StringIO(str(decoded), newline=None).read()
