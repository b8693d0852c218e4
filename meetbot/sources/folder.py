"""What a recording's name and neighbours say: its meeting, time, transcript and chat."""

import hashlib
import re
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path

from meetbot.errors import MeetbotError

VIDEOS = {".mp4", ".mkv", ".mov", ".webm", ".m4v", ".avi"}
MOST_FILES = 100_000
SAMPLE_BYTES = 1 << 20
# Zoom's cloud saves one meeting in several layouts. The best for faces comes first.
_LAYOUTS = ("_gvo", "_gallery", "", "_avo", "_as")
_LAYOUT = re.compile(r"(.+?)(_gvo|_gallery|_avo|_as)?_\d{3,4}x\d{3,4}", re.IGNORECASE)
_SIDECAR = re.compile(
    r"([ ._-]*(transcript|captions?|cc|(new)?chat|recording)|\.[a-z]{2}(-[a-z]{2})?)*$"
)
_SHARED_NAMES = {"", "meeting_saved", "meeting_saved_new", "audio", "closed"}
_CLOUD_TIME = re.compile(r"GMT(\d{8}-\d{6})")
_LOCAL_TIME = re.compile(r"(\d{4})-(\d\d)-(\d\d)[ _T](\d\d)[.:_-](\d\d)(?:[.:_-](\d\d))?")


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


def beside(video: Path) -> dict[str, Path]:
    """The meeting's "transcript" and "chat", where they lie next to its video."""
    neighbours = sorted(video.parent.iterdir(), key=lambda p: ("transcript" not in p.name, p.name))
    meeting = _meeting_and_rank(video)[0]
    is_alone = {_meeting_and_rank(path)[0] for path in neighbours if _is_video(path)} <= {meeting}
    stem, found = _SIDECAR.sub("", meeting), dict[str, Path]()
    for path in neighbours:
        name, suffix = path.stem.casefold(), path.suffix.lower()
        owner = _SIDECAR.sub("", name)
        if name == video.stem.casefold() or owner == stem or (is_alone and owner in _SHARED_NAMES):
            if name.endswith("chat") and name != meeting and suffix in (".txt", ".sbv"):
                found.setdefault("chat", path)
            elif suffix in (".vtt", ".srt", ".sbv"):
                found.setdefault("transcript", path)
    return found


def time_in_name(video: Path) -> datetime | None:
    """When the meeting began, if Zoom or Meet wrote that into the file's or its folder's name."""
    try:
        if cloud := _CLOUD_TIME.match(video.name):
            return datetime.strptime(cloud[1], "%Y%m%d-%H%M%S").replace(tzinfo=UTC)
        if local := _LOCAL_TIME.search(video.name) or _LOCAL_TIME.search(video.parent.name):
            year, month, day, hour, minute, second = (int(part or 0) for part in local.groups())
            return datetime(year, month, day, hour, minute, second).astimezone(UTC)
    except (ValueError, OverflowError):
        pass
    return None


def fingerprint(video: Path) -> str:
    """The same for a copy of the file, wherever it is."""
    size = video.stat().st_size
    with video.open("rb") as file:
        head = file.read(SAMPLE_BYTES)
        file.seek(max(0, size - SAMPLE_BYTES))
        return hashlib.sha256(b"%d" % size + head + file.read()).hexdigest()[:32]
