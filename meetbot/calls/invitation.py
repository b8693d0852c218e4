"""An invitation as people paste it: a link, an id or a whole email."""

import re
from dataclasses import dataclass, field
from urllib.parse import SplitResult, parse_qs, urlsplit

from meetbot.errors import MeetbotError

MOST_CHARACTERS = 20_000
# Calendars and mail filters wrap a link in one of their own. These are read, never opened.
_WRAPPERS = re.compile(r"(www\.)?google\.com|[\w.-]+\.safelinks\.protection\.outlook\.com")


def _link(word: str) -> SplitResult | None:
    try:
        parts = urlsplit(word if "://" in word.partition("?")[0] else f"https://{word}")
    except ValueError:
        return None
    # A user, a port or a backslash can make a browser go elsewhere than the host suggests.
    return parts if re.fullmatch(r"[a-zA-Z0-9.-]+", parts.netloc) else None


@dataclass(frozen=True)
class Invitation:
    text: str = field(repr=False)
    passcode: str | None = field(default=None, repr=False)
    browser: bool = False
    """Use the platform's web client even if there is a better route."""

    def __post_init__(self) -> None:
        if len(self.text) > MOST_CHARACTERS:
            raise MeetbotError("That invitation is over 20,000 characters. Give only its link.")

    @property
    def links(self) -> list[SplitResult]:
        found = []
        for word in re.split(r"[\s<>|\"'()\[\]\u200b]+", self.text.replace("&amp;", "&")):
            link = _link(word.rstrip(".,;")) if "/" in word else None
            if link and _WRAPPERS.fullmatch(link.netloc.lower()):
                query = parse_qs(link.query)
                link = _link((query.get("q") or query.get("url") or [""])[0])
            if link:
                found.append(link._replace(netloc=link.netloc.lower()))
        return found
