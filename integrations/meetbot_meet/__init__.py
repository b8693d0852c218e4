"""Google Meet for meetbot, through its web page."""

import re
from collections.abc import Callable

from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

import meetbot
from meetbot import Call, Connection, Ending, Invitation, Route
from meetbot_browser.launch import check_browser, sign_in
from meetbot_browser.table import Entries, Table

_CODE = r"([a-z]{3})-?([a-z]{4})-?([a-z]{3})"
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


def meeting_path(invitation: Invitation) -> str | None:
    """Rebuilt from its checked parts, so that nothing else of a link is ever opened."""
    paths = [link.path.strip("/") for link in invitation.links if link.netloc == "meet.google.com"]
    bare = invitation.text.strip()
    for path in [*paths, *[bare] * (bare.count("-") == 2 and "/" not in bare)]:
        if code := re.fullmatch(_CODE, path.lower()):
            return "-".join(code.groups())
        if re.fullmatch(r"lookup/[\w-]{1,60}", path, re.ASCII):
            return path
    return None


class Meet(Route):
    name = "meet"

    def __init__(self) -> None:
        self._settings = meetbot.load_plugin_settings("meet", MeetSettings)

    def call(self, invitation: Invitation) -> Call | None:
        path = meeting_path(invitation)
        return MeetCall(path, self._settings) if path else None

    def sign_in(self, terminal: Callable[[str], None]) -> None:
        sign_in("meet", self._settings.url, terminal)


def setup(bot: meetbot.Bot) -> None:
    bot.add_route(Meet())
