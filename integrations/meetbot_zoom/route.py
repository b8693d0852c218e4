"""Chooses between Zoom's SDK and its web client."""

import asyncio
from collections.abc import Callable
from importlib.util import find_spec
from urllib.parse import urlencode

import meetbot
from meetbot import Call, Connection, Destination, Ending, Invitation, MeetbotError, Route
from meetbot_browser.launch import check_browser
from meetbot_browser.table import Table
from meetbot_zoom.links import ZoomMeeting, read_invitation
from meetbot_zoom.settings import ZoomSettings

_USE_THE_SDK = "Join it yourself and use `meetbot watch`, or set up a Zoom app on Linux."


class SdkCall(Call):
    private_chat = True

    def __init__(self, meeting: ZoomMeeting, settings: ZoomSettings) -> None:
        self.title, self.most_streams = meeting.title, settings.streams
        self._meeting, self._settings = meeting, settings

    def check(self) -> None:
        if not (find_spec("zoom_meeting_sdk") and find_spec("jwt")):
            raise MeetbotError(
                "Zoom's SDK is not installed. On x86-64 Linux, install meetbot with the extra "
                '"zoom". Elsewhere, pass --browser.'
            )

    def connect(self, name: str) -> Connection:
        from meetbot_zoom.connection import SdkConnection

        return SdkConnection(self._meeting, self._settings, name)


class WebCall(Call):
    names = hears_speakers = False
    caveat = "Joining through Zoom's web client is experimental, and gives no private chat."

    def __init__(self, meeting: ZoomMeeting, settings: ZoomSettings) -> None:
        if not meeting.number:
            raise MeetbotError("The web client cannot take a personal link. Give the meeting's ID.")
        self.title, self._meeting = meeting.title, meeting
        secrets = {"pwd": meeting.passcode, "tk": meeting.registration}
        query = urlencode(
            {key: value for key, value in secrets.items() if value} | {"lang": "en-US"}
        )
        self._url = f"{settings.web_url}/wc/{meeting.number}/join?{query}"
        self._table = Table.load("zoom", settings.table)

    def check(self) -> None:
        check_browser()

    def connect(self, name: str) -> Connection:
        from meetbot_browser.connection import BrowserConnection, Site

        remedies = dict.fromkeys((Ending.NO_BOTS, Ending.SIGN_IN), _USE_THE_SDK)
        return BrowserConnection(
            Site(self._url, self._table, remedies, self._meeting.passcode), name
        )


class Zoom(Route):
    name = "zoom"

    def __init__(self) -> None:
        self._settings = meetbot.load_plugin_settings("zoom", ZoomSettings)

    def call(self, invitation: Invitation) -> Call | None:
        if not (meeting := read_invitation(invitation)):
            return None
        kind = SdkCall if self._settings.client_id and not invitation.browser else WebCall
        return kind(meeting, self._settings)

    def destination(self, invitation: Invitation) -> Destination | None:
        if not (meeting := read_invitation(invitation)):
            return None
        name = str(meeting.number or meeting.personal_name)
        return Destination(self.name, name, meeting.passcode or None)

    def sign_in(self, terminal: Callable[[str], None]) -> None:
        if not self._settings.client_id:
            raise MeetbotError("No Zoom app is set up. Set zoom.client_id and zoom.client_secret.")
        from meetbot_zoom.sign_in import sign_in

        asyncio.run(sign_in(self._settings, terminal))
