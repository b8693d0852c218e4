"""What a plugin provides so that meetbot can join a platform's calls."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from meetbot.calls.invitation import Invitation
from meetbot.errors import MeetbotError
from meetbot.geometry import Image
from meetbot.people import ChatLine, Person
from meetbot.room.reading import Gap


class Stage(Enum):
    CONNECTING = auto()
    LOBBY = auto()
    INSIDE = auto()


class Snapshot(NamedTuple):
    people: Sequence[Person] = ()
    """Everybody but the bot."""
    chat: Sequence[ChatLine] = ()
    """Others' lines since the last snapshot."""
    gallery: Image | None = None
    """For a route that cannot tell whose picture is whose."""
    heads: int | None = None
    """How many others there are, or None if that is unknown."""
    gap: Gap | None = None
    """Why there is no video, if the platform says."""


class Connection(ABC):
    """One attempt to be in a call. One thread makes every call to it.

    Any method may raise CallEnded, ConnectionLost or NotYet.
    """

    @abstractmethod
    def stage(self) -> Stage:
        """Take any step towards joining that is due, and say how far it has come."""

    @abstractmethod
    def snapshot(self, wanted: Collection[str] | None) -> Snapshot:
        """The call now, with pictures for the ids in `wanted`. None asks for no video at all."""

    @abstractmethod
    def say(self, text: str) -> None:
        """Post for everybody to read, or raise MeetbotError."""

    def whisper(self, text: str, person_id: str | None) -> None:
        """Message one person, or with None each host. Never falls back to the room."""
        raise MeetbotError("This route has no private chat.")

    @abstractmethod
    def close(self) -> None:
        """Leave, and end every process. This never raises."""


class Call(ABC):
    """A meeting that can be joined, and what the route to it can do."""

    title: str
    """It also tells one call from another, and is stored, so it must hold no passcode."""
    private_chat = False
    names = True
    """Whether each picture comes with its person."""
    hears_speakers = True
    most_streams: int | None = None
    caveat: str | None = None
    """Told to the host before joining."""

    def check(self) -> None:  # noqa: B027
        """Raise MeetbotError if this machine lacks something that joining needs."""

    @abstractmethod
    def connect(self, name: str) -> Connection:
        """Begin to join under this name."""


@dataclass(frozen=True)
class Destination:
    """What an invitation means, as `meetbot join --check` shows it."""

    platform: str
    meeting: str
    passcode: str | None = field(default=None, repr=False)

    @property
    def title(self) -> str:
        return f"{self.platform.capitalize()} meeting {self.meeting}"


class Route(ABC):
    """A platform's plugin."""

    name: str

    @abstractmethod
    def call(self, invitation: Invitation) -> Call | None:
        """The call, if the invitation is this platform's. This opens nothing."""

    def destination(self, invitation: Invitation) -> Destination | None:
        """The meeting and passcode, even where it cannot be joined from this machine.

        This is optional. Without it, `meetbot join --check` gives the call's title.
        """
        return None

    def sign_in(self, terminal: Callable[[str], None]) -> None:
        raise MeetbotError(f"{self.name} has no sign-in. Join with the link alone.")
