"""A video file, decoded as a stream and timed by its presentation timestamps."""

import contextlib
import os
import re
from collections.abc import Generator
from datetime import UTC, datetime
from pathlib import Path
from threading import Event

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from meetbot.errors import MeetbotError
from meetbot.geometry import Box
from meetbot.meeting import Meeting
from meetbot.sources.decoding import Decoder
from meetbot.sources.folder import fingerprint, time_in_name
from meetbot.sources.source import MOST_PIXELS, Frame, Source, check_size, prepared_ahead, region_of
from meetbot.text import clock
from meetbot.words.attach import attach_words

GET_IT_AGAIN = "Download or export the recording again."
MISSING_TAIL = 3.0


class Recording(Source):
    def __init__(
        self,
        path: str | os.PathLike[str],
        skip_share: float = 0.0,
        *,
        transcript: str | os.PathLike[str] | None = None,
        chat: str | os.PathLike[str] | None = None,
        started: str | None = None,
        chat_offset: str | None = None,
        chat_session: int | None = None,
    ) -> None:
        """With `skip_share` (0-1), reading starts about that far through the file."""
        if re.match(r"https?:", os.fspath(path)):  # not quoted back, as it may hold a passcode
            raise MeetbotError(
                "That is a link, not a file. Download the recording, or for a live call run "
                "`meetbot join`."
            )
        self._path, self._skip_share = Path(path), skip_share
        self._words = transcript, chat, started, chat_offset, chat_session
        self.title = os.fsencode(self._path.name).decode(errors="replace")

    def describe(self, meeting: Meeting) -> None:
        path = self._path.resolve()
        if path.is_file():  # if not, `frames` says so
            modified = datetime.fromtimestamp(path.stat().st_mtime, UTC)
            meeting.held, meeting.fingerprint = time_in_name(path) or modified, fingerprint(path)
            meeting.files["recording"] = str(path)
            attach_words(meeting, *self._words)

    def frames(self, every: float, region: Box | None, stop: Event) -> Generator[Frame]:
        return prepared_ahead(self._frames(every, region, stop), stop)

    def _frames(self, every: float, region: Box | None, stop: Event) -> Generator[Frame]:
        with self._open() as container:
            stream = self._video_stream(container)
            self.duration = _promised_duration(container, stream)
            if self._skip_share and self.duration:
                skipped = round(self._skip_share * self.duration * av.time_base)
                with contextlib.suppress(av.FFmpegError):  # a file with no index starts at 0
                    container.seek((container.start_time or 0) + skipped)
            decoder, reformatter = Decoder(container, stream, every), VideoReformatter()
            for t, picture in decoder.pictures(stop):
                width, height = _as_shown(picture, float(stream.sample_aspect_ratio or 1))
                check_size(str(self._path), width, height)
                bgr = reformatter.reformat(picture, width, height, "bgr24").to_ndarray()
                image = np.ascontiguousarray(np.rot90(bgr, round(picture.rotation / 90)))
                yield Frame(t, region_of(Box.of(image), region).crop(image))
        if stop.is_set():
            return
        end, self.damage = decoder.end, decoder.damage
        if end is None:
            raise MeetbotError(f"{self._path} has no frame that can be decoded. {GET_IT_AGAIN}")
        if self.duration and self.duration - end > MISSING_TAIL:
            self.damage = f"the video stops at {clock(end)} of {clock(self.duration)}"
        self.duration = end

    def _open(self) -> InputContainer:
        if not self._path.is_file():
            cause = "is a folder, not a video" if self._path.is_dir() else "does not exist"
            raise MeetbotError(f"{self._path} {cause}. Check the path.")
        if self._path.stat().st_size == 0:
            raise MeetbotError(f"{self._path} is empty. {GET_IT_AGAIN}")
        try:
            # The whitelist keeps a playlist, whatever its name, from reaching the network.
            options = {"protocol_whitelist": "file", "max_pixels": str(MOST_PIXELS)}
            return av.open(f"file:{self._path}", options=options)
        except PermissionError:
            raise MeetbotError(f"{self._path} may not be read. Check its permissions.") from None
        except av.FFmpegError:
            with self._path.open("rb") as file:
                is_mp4 = file.read(8)[4:] == b"ftyp"
            cause = "was cut off before its index was written" if is_mp4 else "is not a video file"
            raise MeetbotError(f"{self._path} {cause}. {GET_IT_AGAIN}") from None

    def _video_stream(self, container: InputContainer) -> av.VideoStream:
        cover_art = av.stream.Disposition.attached_pic
        videos = [s for s in container.streams.video if cover_art not in s.disposition]
        if container.format.name == "tty" or not (videos or container.streams.audio):
            raise MeetbotError(f"{self._path} is not a video file. Give the meeting's recording.")
        if not videos:
            raise MeetbotError(
                f"{self._path} has only audio. Give the recording that has the video."
            )
        stream = videos[0]
        if (codec := stream.cctx) is None:
            raise MeetbotError(f"{self._path} uses an unknown codec. Export it again as H.264.")
        if codec.width:  # unknown until the first frame in some formats
            check_size(str(self._path), codec.width, codec.height)
        codec.thread_type = "AUTO"
        return stream


def _as_shown(picture: av.VideoFrame, aspect: float) -> tuple[int, int]:
    """The size with square pixels. It stretches and never shrinks, so that no detail is lost."""
    return round(picture.width * max(1, aspect)), round(picture.height / min(1, aspect))


def _promised_duration(container: InputContainer, stream: av.VideoStream) -> float | None:
    if stream.duration and stream.time_base:
        end = float(((stream.start_time or 0) + stream.duration) * stream.time_base)
    elif container.duration:
        end = container.duration / av.time_base  # Matroska's runs from zero
    else:
        return None
    return end - (container.start_time or 0) / av.time_base
