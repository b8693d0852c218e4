"""Google Meet for meetbot, through its web page."""

import re
from collections.abc import Callable

from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

import meetbot
from meetbot import Call, Connection, Destination, Ending, Invitation, MeetbotError, Route
from meetbot_browser.launch import check_browser, sign_in
from meetbot_browser.table import Entries, Table

_CODE = r"([a-z]{3})-?([a-z]{4})-?([a-z]{3})"
_WRITTEN_CODE = re.compile(
    r"(?:\A(?=.{12}\Z)|\bmeet(?:ing)?(?: code| id)?: ?)"
    r"([a-z]{3}-[a-z]{4}-[a-z]{3})(?![\w./-]\w|\w)",
    re.IGNORECASE | re.ASCII,
)
_SIGN_IN = "Run `meetbot sign-in meet` and invite that account, or use `meetbot watch`."
_REMEDIES = {
    Ending.SIGN_IN: _SIGN_IN,
    Ending.NO_BOTS: _SIGN_IN,
    Ending.UNANSWERED: "Meet lists bots apart: the host must admit it from the People panel.",
}


class MeetSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="MEETBOT_MEET_", env_ignore_empty=True)

    table: Entries = Field({}, description="Selectors and phrases that replace the shipped ones")
    url: str = Field("https://meet.google.com", description="Where Meet is")


class MeetCall(Call):
    caveat = "Meet has no private chat."

    def __init__(self, path: str, settings: MeetSettings) -> None:
        self.title = f"Google Meet {path.removeprefix('lookup/')}"
        self._url, self._table = f"{settings.url}/{path}?hl=en", Table.load("meet", settings.table)

    def check(self) -> None:
        check_browser()

    def connect(self, name: str) -> Connection:
        from meetbot_browser.connection import BrowserConnection, Site

        return BrowserConnection(Site(self._url, self._table, _REMEDIES), name)


def _checked(path: str) -> str | None:
    if code := re.fullmatch(_CODE, path.lower().removeprefix("_meet/")):
        return "-".join(code.groups())
    return path if re.fullmatch(r"lookup/[\w-]{1,60}", path, re.ASCII) else None


def meeting_path(invitation: Invitation) -> str | None:
    """Rebuilt from its checked parts, so that nothing else of a link is ever opened."""
    paths = []
    for link in invitation.links:
        if link.netloc == "meet.google.com":
            paths.append(link.path.strip("/"))
        elif link.netloc == "g.co" and link.path.startswith("/meet/"):
            paths.append(f"lookup/{link.path.removeprefix('/meet/')}")
    if not paths:
        paths = _WRITTEN_CODE.findall(invitation.plain.strip())
    found = list(dict.fromkeys(filter(None, map(_checked, paths))))
    if len(found) > 1:
        raise MeetbotError(
            f"That invitation has both Meet {found[0]} and Meet {found[1]}. "
            "Give only the link to join."
        )
    return found[0] if found else None


class Meet(Route):
    name = "meet"

    def __init__(self) -> None:
        self._settings = meetbot.load_plugin_settings("meet", MeetSettings)

    def call(self, invitation: Invitation) -> Call | None:
        path = meeting_path(invitation)
        return MeetCall(path, self._settings) if path else None

    def destination(self, invitation: Invitation) -> Destination | None:
        path = meeting_path(invitation)
        return Destination(self.name, path.removeprefix("lookup/")) if path else None

    def sign_in(self, terminal: Callable[[str], None]) -> None:
        sign_in("meet", self._settings.url, terminal)


def setup(bot: meetbot.Bot) -> None:
    bot.add_route(Meet())
