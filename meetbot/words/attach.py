"""Gives a meeting its transcript and chat: those that the user names, or those beside the video."""

import logging
import os
import re
from pathlib import Path

from meetbot.errors import MeetbotError
from meetbot.meeting import Meeting
from meetbot.sources.folder import beside, time_in_name
from meetbot.words.files import KINDS, read_files, read_lines
from meetbot.words.words import Words, note_opt_outs

log = logging.getLogger(__name__)

_Given = str | os.PathLike[str] | None


def _time_of_day(text: str) -> float:
    if not (
        found := re.fullmatch(r"([01]?\d|2[0-3])[:.]([0-5]\d)(?:[:.]([0-5]\d))?", text.strip())
    ):
        raise MeetbotError("Write --started as a time on a 24-hour clock, such as 14:05:30.")
    return 3600 * int(found[1]) + 60 * int(found[2]) + int(found[3] or 0)


def attach_words(meeting: Meeting, transcript: _Given, chat: _Given, started: str | None) -> None:
    """A file that was named must be readable. One that was only found may be passed over."""
    files = meeting.files
    video = Path(files["recording"]) if "recording" in files else None
    began = meeting.started if meeting.live else video and time_in_name(video)
    if started:
        files["started"] = _time_of_day(started)
    elif began and "started" not in files:
        files["started"] = _time_of_day(f"{began.astimezone():%H:%M:%S}")

    before = files.get("transcript")
    found = beside(video) if video and video.is_file() else {}
    for kind, given in zip(KINDS, (transcript, chat), strict=True):
        path = Path(given) if given else None if kind in files else found.get(kind)
        try:
            if path:
                read_lines(kind, path, files.get("started"))
                files[kind] = str(path.resolve())
        except MeetbotError as error:
            if given:
                raise
            log.warning("%s It is left out.", error)
    note_opt_outs(meeting, read_files(meeting))
    if not meeting.live and files.get("transcript") != before:
        meeting.talk = Words.of(meeting).talk or meeting.talk
