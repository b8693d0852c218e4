"""What a plugin provides so that meetbot can reach the host through another service."""

from abc import ABC, abstractmethod

from meetbot.errors import MeetbotError
from meetbot.meeting import Meeting
from meetbot.nudges.nudge import Nudge


class ChannelBusy(MeetbotError):  # noqa: N818
    """A failure that may pass, so that sending is tried again. Any other error is final."""

    def __init__(self, message: str, retry_after: float = 0.0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Channel(ABC):
    name: str
    private = False
    """Whether the host alone can read it. No other channel is ever sent anything."""
    takes_files = False

    async def check(self) -> None:  # noqa: B027
        """Raise MeetbotError if sending cannot work. This must not message anybody."""

    @abstractmethod
    async def send(self, text: str) -> None:
        """Deliver one line, as plain text."""

    async def send_nudge(self, meeting: Meeting, nudge: Nudge) -> None:
        """For a channel that can offer more than the words, such as buttons."""
        await self.send(nudge.text)

    async def send_file(self, name: str, content: bytes, comment: str) -> None:
        """Deliver a report or its chart. Called only if `takes_files` is true."""
        raise NotImplementedError
