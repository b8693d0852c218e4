"""The ways in which a call ends, or never begins, for the bot."""

from enum import Enum

from meetbot.errors import MeetbotError


class Ending(Enum):
    """A cause and its usual remedy."""

    OVER = "the meeting has ended", "Check its time and link."
    ALONE = "nobody else is there", "Invite meetbot again when they are back."
    UNANSWERED = "nobody let meetbot in", "Ask the host to admit it, and join again."
    DENIED = "the host denied meetbot entry", "Ask them before inviting it again."
    REMOVED = "the host removed meetbot", "Ask them before inviting it again."
    PASSCODE = "the passcode is wrong or missing", "Give the whole link, or --passcode."
    SIGN_IN = "the meeting admits only those who are signed in", "Use `meetbot watch`."
    BAD_LINK = "there is no such meeting", "Copy the link from the invitation again."
    LOCKED = "the meeting is locked", "Ask the host to unlock it."
    FULL = "the meeting is full", "Use `meetbot watch`."
    NO_BOTS = "the meeting refuses bots", "Join it yourself and use `meetbot watch`."
    CLOSED = "meetbot's browser was closed", "Join again, and leave its window open."

    @property
    def cause(self) -> str:
        return self.value[0]


class CallEnded(MeetbotError):  # noqa: N818
    """The bot is out, and must not try again."""

    def __init__(self, ending: Ending, remedy: str | None = None) -> None:
        cause, usual = ending.value
        super().__init__(f"{cause[0].upper()}{cause[1:]}. {remedy or usual}")
        self.ending = ending


class ConnectionLost(MeetbotError):  # noqa: N818
    """A crash or a network fault, after which the bot may rejoin."""


class NotYet(MeetbotError):  # noqa: N818
    """The meeting cannot be joined until it starts, or until somebody arrives."""
