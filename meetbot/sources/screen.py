"""A monitor, or a part of one."""

import os
import sys
from collections.abc import Generator
from threading import Event

import cv2
import mss
import numpy as np
from mss.exception import ScreenShotError

from meetbot.clock import monotonic
from meetbot.errors import MeetbotError
from meetbot.geometry import Box
from meetbot.sources.source import Frame, Source, region_of

BLACK = 4


def _mac_allows_capture() -> bool:
    """Without the permission macOS reports no error, and shows a desktop with no windows."""
    import ctypes

    graphics = ctypes.CDLL("/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics")
    request = graphics.CGRequestScreenCaptureAccess  # also adds the app to the settings' list
    request.restype = ctypes.c_bool
    return bool(request())


def check_desktop(platform: str = sys.platform) -> None:
    if platform == "darwin" and not _mac_allows_capture():
        raise MeetbotError(
            "macOS has not allowed screen recording. Allow your terminal in System Settings > "
            "Privacy & Security > Screen Recording, then restart the terminal."
        )
    if platform != "linux":
        return
    if os.environ.get("XDG_SESSION_TYPE") == "wayland" or os.environ.get("WAYLAND_DISPLAY"):
        raise MeetbotError(
            "Wayland does not let meetbot capture the screen. Log in with an X11 (Xorg) session, "
            "or record the meeting and run `meetbot analyze`."
        )
    if not os.environ.get("DISPLAY"):
        raise MeetbotError(
            "There is no display to watch, as DISPLAY is not set. Run this on the desktop that "
            "shows the meeting, or run `meetbot analyze` on a recording."
        )


class Screen(Source):
    """Each frame is grabbed when it is wanted, so none is ever stale or queued."""

    live = True

    def __init__(self, monitor: int = 1) -> None:
        self._monitor = monitor
        self.title = f"Screen {monitor}"

    def frames(self, every: float, region: Box | None, stop: Event) -> Generator[Frame]:
        check_desktop()
        started: float | None = None
        try:
            with mss.MSS() as capture:
                area = region_of(self._bounds(capture), region)
                while not stop.is_set():
                    now = monotonic()
                    shot = capture.grab((area.x, area.y, area.right, area.bottom))
                    image = cv2.cvtColor(np.asarray(shot), cv2.COLOR_BGRA2BGR)
                    if started is None and image.max() <= BLACK:
                        raise MeetbotError(
                            f"{self.title} captures as black. Put the meeting on it and wake it, "
                            "choose another with --monitor, or allow screen recording."
                        )
                    started = now if started is None else started
                    yield Frame(now - started, image)
                    stop.wait(now + max(every, self.least_gap) - monotonic())
        except ScreenShotError:
            if started is None:
                raise MeetbotError(
                    "The display cannot be opened. Run this on the desktop that shows the "
                    "meeting, and check DISPLAY."
                ) from None
            self.damage = "the display went away"

    def _bounds(self, capture: mss.MSS) -> Box:
        monitors = capture.monitors
        if not 1 <= self._monitor < len(monitors):
            raise MeetbotError(
                f"There is no monitor {self._monitor}. "
                f"Choose --monitor from 1 to {len(monitors) - 1}."
            )
        chosen = monitors[self._monitor]
        return Box(chosen["left"], chosen["top"], chosen["width"], chosen["height"])
