"""What a recording's name and neighbours say: its meeting, time, transcript and chat."""

import hashlib
import re
from collections import Counter, defaultdict
from pathlib import Path

from meetbot.errors import MeetbotError
from meetbot.sources.stamps import around_stamp
from meetbot.sources.stamps import time_in_name as time_in_name

VIDEOS = {".mp4", ".mkv", ".mov", ".webm", ".m4v", ".avi"}
MOST_FILES = 100_000
SAMPLE_BYTES = 1 << 20
# Zoom's cloud saves one meeting in several layouts. The best for faces comes first.
_LAYOUTS = ("_gvo", "_gallery", "", "_avo", "_as")
_LAYOUT = re.compile(r"(.+?)(_gvo|_gallery|_avo|_as)?_\d{3,4}x\d{3,4}(?: ?\(\d+\))?", re.IGNORECASE)
_TRANSCRIPT = r"trans[ck]ri[^\W\d_]*|trascrizione|(?:closed[ _-]?)?captions?|subtitles?|文字起こし"
# One of the endings by which the files of a meeting differ, such as a second download's "(1)".
_ENDING = re.compile(
    rf"[ ._-]*(?:{_TRANSCRIPT}|(?<![a-z])cc|(?:meeting[ _]saved[ _]?)?(?:new[ _]?)?chat"
    r"|meeting[ _]saved|recording|\(\d+\))$|\.[a-z]{2}$|[._-][a-z]{2}-[a-z]{2}$"
)
# Of several files, that with the most exact times is taken.
_SUFFIXES = (".vtt", ".srt", ".sbv", ".docx", ".txt", "")
_COPY = re.compile(r"\(\d+\)")
_UNTITLED = re.compile(r"|audio|transcript_[0-9a-f-]+")


def _meeting_and_rank(video: Path) -> tuple[str, int]:
    named = _LAYOUT.fullmatch(video.stem)
    if not named:
        return video.stem.casefold(), _LAYOUTS.index("")
    return named[1].casefold(), _LAYOUTS.index((named[2] or "").lower())


def _is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEOS and not path.name.startswith(".") and path.is_file()


def recordings_in(folder: Path) -> list[Path]:
    """One file for each meeting under a folder: the one most likely to show the gallery."""
    meetings = defaultdict(list)
    for count, path in enumerate(folder.rglob("*")):
        if count > MOST_FILES:
            raise MeetbotError(f"{folder} holds over 100,000 files. Give a folder inside it.")
        if _is_video(path):
            meeting, rank = _meeting_and_rank(path)
            meetings[path.parent, meeting].append((rank, -path.stat().st_size, path))
    if not meetings:
        raise MeetbotError(f"{folder} holds no video. Give the folder that has the recordings.")
    return sorted(min(layouts)[2] for layouts in meetings.values())


def _owner(stem: str) -> str:
    """What the names of one meeting's video, transcript and chat have in common."""
    name = layout[1] if (layout := _LAYOUT.fullmatch(stem)) else stem
    title, stamp, rest = around_stamp(name) or ("", "", "")
    if title and not title.endswith("GMT") and re.match(r"\)?[ _]?[-\u2013]", rest):
        # Meet and Teams go on in the organiser's language, and number a second recording.
        part = re.search(r"[ _]\d\d?$", rest)
        name = title + stamp + (part[0] if part else "")
    name = name.casefold()
    while ending := _ENDING.search(name):
        name = name[: ending.start()]
    return name.rstrip(")")


def _kind(path: Path, video: Path) -> str | None:
    # A title may have "chat" or "transcript" in it, so only what the video's name lacks counts.
    words = [re.findall(r"[^\W_]+", file.stem.casefold()) for file in (path, video)]
    added = " ".join((Counter(words[0]) - Counter(words[1])).elements())
    suffix = path.suffix.lower()
    if re.search(r"chat\b|チャット", added):
        return "chat" if suffix in (".txt", ".sbv", "") else None
    if suffix == ".sbv" and re.search(r" (GMT|UTC)[^()]*\)$", path.stem):  # Meet's older chat
        return "chat"
    if suffix in (".vtt", ".srt", ".sbv") or (suffix and re.search(_TRANSCRIPT, added)):
        return "transcript"
    if not re.fullmatch(r"([a-z]{2} [a-z]{2}|[\d ])*", added):  # more than "en US" or "1"
        return None
    if suffix == ".txt" and _owner(path.stem) == _owner(video.stem):
        # Zoom's cloud names a chat as its video. Read as a transcript, private lines could show.
        return "chat"
    return "transcript" if suffix == ".docx" else None


def _title(stem: str) -> str | None:
    return parts[0].casefold().rstrip(" -_(\u2013") if (parts := around_stamp(stem)) else None


def beside(video: Path) -> dict[str, Path]:
    """The meeting's "transcript" and "chat", where they lie next to its video."""
    neighbours = [path for path in video.parent.iterdir() if not path.name.startswith(".")]
    meeting, title = _meeting_and_rank(video)[0], _title(video.stem)
    others = [p for p in neighbours if _is_video(p) and _meeting_and_rank(p)[0] != meeting]
    owners = [_owner(video.stem)]
    # Teams names a transcript for the title alone, which tells nothing if several weeks share it.
    if title and title not in (_title(other.stem) for other in others):
        owners.append(title)

    if owners[0] in (_owner(other.stem) for other in others):  # "Class" and "Class (1)"
        copy = _COPY.findall(video.stem)
        neighbours = [path for path in neighbours if _COPY.findall(path.stem) == copy]

    ranked = []
    for path in neighbours:
        owner, suffix = _owner(path.stem), path.suffix.lower()
        is_untitled = bool(_UNTITLED.fullmatch(owner))
        is_its = path.stem == video.stem or (not others if is_untitled else owner in owners)
        if is_its and suffix in _SUFFIXES and path.is_file() and (kind := _kind(path, video)):
            is_marked = re.search("transcript|chat", path.name.casefold())
            fit = (owner != owners[0], _SUFFIXES.index(suffix), not is_marked)
            ranked.append((fit, not path.stem.startswith(video.stem), len(path.name), path, kind))
    return {kind: path for *_, path, kind in sorted(ranked, reverse=True)}


def fingerprint(video: Path) -> str:
    """The same for a copy of the file, wherever it is."""
    size = video.stat().st_size
    with video.open("rb") as file:
        head = file.read(SAMPLE_BYTES)
        file.seek(max(0, size - SAMPLE_BYTES))
        return hashlib.sha256(b"%d" % size + head + file.read()).hexdigest()[:32]
