"""An invitation as people paste it: a link, an id or a whole email."""

from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import SplitResult

from meetbot.calls.links import links_in
from meetbot.calls.markup import plain_text
from meetbot.errors import MeetbotError

MOST_CHARACTERS = 20_000


@dataclass(frozen=True)
class Invitation:
    text: str = field(repr=False)
    passcode: str | None = field(default=None, repr=False)
    browser: bool = False
    """Use the platform's web client even if there is a better route."""

    def __post_init__(self) -> None:
        if len(self.text) > MOST_CHARACTERS:
            raise MeetbotError("That invitation is over 20,000 characters. Give only its link.")

    @cached_property
    def plain(self) -> str:
        """The text without mail's encodings, a calendar's escapes, HTML or Markdown."""
        return plain_text(self.text)

    @property
    def links(self) -> list[SplitResult]:
        """Each with its host in lower case, and out of any wrapper."""
        return links_in(self.plain)
