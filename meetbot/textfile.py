"""Reading a text file that a user hands over."""

from pathlib import Path

from meetbot.errors import MeetbotError


def read_text(path: Path, kind: str, most_megabytes: int) -> str:
    if not path.is_file():
        raise MeetbotError(f"{path} is not a file. Check the path of the {kind}.")
    if path.stat().st_size > most_megabytes * 1e6:
        raise MeetbotError(f"{path} is over {most_megabytes} MB, too large for a {kind}. Check it.")
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise MeetbotError(f"{path} is not UTF-8 text. Save it again as UTF-8.")
    return text
