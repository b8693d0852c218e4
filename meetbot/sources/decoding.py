"""The first picture of each interval of a video, with as little decoding as that allows."""

import math
from collections import deque
from collections.abc import Iterator
from threading import Event

import av
from av.container import InputContainer

EARLY = 1e-3  # timestamps are rounded to the file's time base
MOST_REORDERED = 16


class Decoder:
    def __init__(self, container: InputContainer, stream: av.VideoStream, every: float) -> None:
        self._container, self._stream, self._every = container, stream, every
        self._origin = (container.start_time or 0) / av.time_base
        self._recent: deque[float] = deque(maxlen=MOST_REORDERED)
        self.damage: str | None = None
        self.end: float | None = None
        """The time up to which pictures have been decoded."""

    def pictures(self, stop: Event) -> Iterator[tuple[float, av.VideoFrame]]:
        """Each with the time that a player would show for it."""
        t, last_interval = 0.0, -1
        for picture in self._decoded():
            if stop.is_set():
                return
            if (shown := picture.time) is None:  # a bare stream with no container
                t += 1 / float(self._stream.guessed_rate or 25)
            else:
                if shown - self._origin < t - 1:  # two files joined end to end
                    self._origin = shown - t
                t = max(t, shown - self._origin)
            self.end = t + float((picture.duration or 0) * (picture.time_base or 0))
            if self._interval(t) > last_interval:
                last_interval = self._interval(t)
                yield t, picture

    def _interval(self, t: float) -> int:
        return math.floor((t + EARLY) / self._every)

    def _is_unwanted(self, packet: "av.Packet[av.VideoStream]") -> bool:
        """Packets come out of order, so one is unwanted only once an earlier one has been seen."""
        if packet.pts is None or not packet.time_base:
            return False
        t = float(packet.pts * packet.time_base) - self._origin
        start = self._interval(t) * self._every - EARLY
        unwanted = any(start <= other < t for other in self._recent)
        self._recent.append(t)
        return unwanted

    def _decoded(self) -> Iterator[av.VideoFrame]:
        codec = self._stream.cctx
        try:
            for packet in self._container.demux(self._stream):
                if codec.name == "h264":  # where a picture's header says if others need it
                    codec.skip_frame = "NONREF" if self._is_unwanted(packet) else "DEFAULT"
                try:
                    yield from packet.decode()
                except av.FFmpegError:
                    self.damage = "some frames are damaged and were skipped"
        except av.FFmpegError:
            self.damage = "the end of the file cannot be read"
