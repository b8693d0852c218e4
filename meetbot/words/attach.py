"""Gives a meeting its transcript and chat: those that the user names, or those beside the video."""

import logging
import os
from pathlib import Path

from meetbot.errors import MeetbotError
from meetbot.meeting import Meeting
from meetbot.sources.folder import beside, time_in_name
from meetbot.words.files import KINDS, Kind, read_files, read_lines
from meetbot.words.timing import parse_offset, parse_started
from meetbot.words.words import Words, note_people

log = logging.getLogger(__name__)

_Given = str | os.PathLike[str] | None


def _found(video: Path | None, meeting: Meeting) -> dict[str, Path]:
    """What lies beside the video or in it, of the kinds that the meeting still lacks."""
    if not (video and video.is_file()):
        return {}
    files, found = meeting.files, beside(video)
    if "transcript" not in files and "transcript" not in found:
        from meetbot.words.track import has_captions  # FFmpeg is slow to load

        if has_captions(video):
            found["transcript"] = video
    has = {kind for kind in KINDS if kind in files and files[kind] != str(video)}
    return {kind: path for kind, path in found.items() if kind not in has}


def _attach(meeting: Meeting, kind: Kind, path: Path, must_be_read: bool) -> None:
    try:
        read_lines(kind, path, meeting)
    except (MeetbotError, OSError) as error:
        if must_be_read:
            raise
        cause = f"{path}: {error.strerror}." if isinstance(error, OSError) else error
        log.warning("%s It is left out.", cause)
    meeting.files[kind] = str(path.resolve())  # if it cannot be read, the report says that too


def attach_words(
    meeting: Meeting,
    transcript: _Given,
    chat: _Given,
    started: str | None,
    chat_offset: str | None = None,
    chat_session: int | None = None,
) -> None:
    """A file that was named must be readable. One that was only found may be passed over."""
    files, before = meeting.files, meeting.files.copy()
    video = Path(files["recording"]) if "recording" in files else None
    began = meeting.started if meeting.live else video and time_in_name(video)
    if started:
        files["started"] = parse_started(started)
    elif began and "started" not in files:
        files["started"] = parse_started(f"{began.astimezone():%H:%M:%S}")
    if chat and str(Path(chat).resolve()) != files.get("chat"):
        files.pop("chat_offset", None)  # these were given for another file
        files.pop("chat_session", None)
    if chat_offset:
        files["chat_offset"] = parse_offset(chat_offset)
    if chat_session:
        files["chat_session"] = chat_session
        chat = chat or files.get("chat")  # to check that it has that many

    found = _found(video, meeting)
    for kind, given in zip(KINDS, (transcript, chat), strict=True):
        if path := given or found.get(kind):
            _attach(meeting, kind, Path(path), must_be_read=bool(given))
    if (chat_offset or chat_session) and "chat" not in files:
        raise MeetbotError("--chat-offset and --chat-session need a chat. Give it with --chat.")
    contents = read_files(meeting)
    note_people(meeting, contents)
    is_new = transcript or files.get("transcript") != before.get("transcript")
    if not meeting.live and (is_new or files.get("started") != before.get("started")):
        words = Words.of(meeting, contents)
        if is_new or words.spoken:  # the shares outlast a transcript that has only moved
            meeting.talk = words.talk
