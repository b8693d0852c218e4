"""What a plugin provides so that hosts can invite the bot from another service."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, NamedTuple, Protocol

from meetbot.channels.channel import Channel

if TYPE_CHECKING:
    from meetbot.service.desk import Desk


class Host(NamedTuple):
    id: str | None = None
    """Such as "slack:U012AB3CD". None is the administrator, who runs meetbot."""
    name: str = "its administrator"


class Prompt(Protocol):
    def __call__(self, question: str, secret: bool = False) -> str: ...


class Frontend(ABC):
    name: str

    @abstractmethod
    def allows(self, user: str) -> bool: ...

    @abstractmethod
    def channel_to(self, user: str) -> Channel:
        """Where the nudges of that user's meetings go, and nobody else's."""

    @abstractmethod
    def listening(self, desk: "Desk") -> AbstractAsyncContextManager[bool]:
        """Takes commands while it is open. It gives False if it has not been set up to."""

    async def set_up(self, ask: Prompt, terminal: Callable[[str], None]) -> None:  # noqa: B027
        """Its part of `meetbot init`."""
