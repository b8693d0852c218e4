"""Who is in a call, and what they type. These values stay in memory."""

import unicodedata
from typing import NamedTuple

from meetbot.geometry import Image

CHOICES = ("optout", "optin")


def command_in(text: str) -> str | None:
    """The word after the "!" that opens a line such as "!Opt-Out please", in lower case."""
    words = unicodedata.normalize("NFKC", text).casefold().split()
    if not (words and words[0].startswith("!")):
        return None
    word, after = words[0][1:].rstrip(".,!").replace("-", ""), "".join(words[1:2]).rstrip(".,!")
    return word + after if word + after in CHOICES else word  # as in "!opt out"


def plain_name(name: str) -> str:
    """A name as it is compared, whatever its case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


class Person(NamedTuple):
    id: str
    """Unique while they stay. Empty for a chat line's sender who is known only by name."""
    name: str
    key: str = ""
    """An id that outlasts rejoining, if the platform has one."""
    host: bool = False
    """True only on the platform's word, never on that of a name."""
    presenting: bool = False
    speaking: bool = False
    hand: bool = False
    camera: bool = False
    picture: Image | None = None
    ignored: bool = False
    """Set by meetbot for those who have opted out, are excluded or have not yet been told."""
    opted_out: bool = False
    only_hosting: bool = False
    """Set by meetbot for a host whom it counts as presenting, though they share nothing."""

    @property
    def sharing(self) -> bool:
        return self.presenting and not self.only_hosting


class ChatLine(NamedTuple):
    sender: Person
    text: str
    private: bool = False

    @property
    def command(self) -> str | None:
        return command_in(self.text)
