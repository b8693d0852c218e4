"""The captions that Meet puts inside a recording."""

from pathlib import Path

import av
from av.container import InputContainer
from av.subtitles.stream import SubtitleStream
from av.subtitles.subtitle import AssSubtitle

from meetbot.errors import MeetbotError
from meetbot.sources.source import MOST_PIXELS
from meetbot.words.cues import Cue, lines_of
from meetbot.words.lines import MOST_MEGABYTES, Parsed, speakers

_TEXT_CODECS = {"mov_text", "srt", "subrip", "webvtt", "ass", "ssa", "text"}


def _open(video: Path) -> InputContainer:
    # The whitelist keeps a playlist, whatever its name, from reaching the network.
    options = {"protocol_whitelist": "file", "max_pixels": str(MOST_PIXELS)}
    return av.open(f"file:{video}", options=options)


def _track(container: InputContainer) -> SubtitleStream | None:
    known = (stream for stream in container.streams.subtitles if stream.codec_context)
    return next((stream for stream in known if stream.codec_context.name in _TEXT_CODECS), None)


def has_captions(video: Path) -> bool:
    try:
        with _open(video) as container:
            return _track(container) is not None
    except av.FFmpegError:
        return False  # reading its frames says what is wrong with it


def _cues(container: InputContainer, track: SubtitleStream, video: Path) -> list[Cue]:
    for stream in container.streams:
        if stream.index != track.index:
            stream.discard = av.stream.Discard.all  # so that the pictures are not even read
    cues, size, first = [], 0, (container.start_time or 0) / av.time_base
    for packet in container.demux(track):
        if (size := size + packet.size) > MOST_MEGABYTES * 1e6:
            raise MeetbotError(f"{video} has over {MOST_MEGABYTES} MB of captions. Check it.")
        if packet.pts is None:
            continue
        shown = [one.dialogue for one in track.decode(packet) if isinstance(one, AssSubtitle)]
        rows = b"\n".join(shown).decode(errors="replace").split("\n")
        start = max(0.0, float(packet.pts * packet.time_base) - first)
        end = start + float((packet.duration or 0) * packet.time_base)
        if words := [row.strip() for row in rows if row.strip()]:
            cues.append(Cue(start, end, words))
    return cues


def read_track(video: Path) -> Parsed:
    try:
        with _open(video) as container:
            track = _track(container)
            cues = _cues(container, track, video) if track else []
    except av.FFmpegError:
        raise MeetbotError(f"The captions in {video} are damaged. Download it again.") from None
    if not cues:
        raise MeetbotError(f"{video} holds no captions. Give a transcript file.")
    lines = lines_of(cues, set())
    return Parsed(lines, speakers(lines))
