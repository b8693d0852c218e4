"""A web client's chat panel, which everybody in the call can read."""

import contextlib

from meetbot import ChatLine, MeetbotError, Person
from meetbot_browser.client import Client
from meetbot_browser.table import Missed

ECHO_LOOKS, ECHO_MILLISECONDS = 40, 100


class Chat:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._lines: list[ChatLine] = []
        self._own: set[str] = set()
        self._broken: MeetbotError | None = None
        self._was_open = False

    def say(self, text: str) -> None:
        if self._broken:
            raise self._broken
        client, text = self._client, " ".join(text.split())
        self._open()
        client.fill("chat_box", text, "type in the chat, which the host may have turned off")
        self._own.add(text)
        client.press("chat_box", "Enter", "send a chat message")
        for _ in range(ECHO_LOOKS):
            if text in self._read():
                return
            with client.plain_errors("chat_text", "read the chat"):
                client.page.wait_for_timeout(ECHO_MILLISECONDS)
        # A bot that cannot see its own line would miss an opt-out. Trying again would be spam.
        self._broken = client.table.miss("chat_text", "read the chat")
        raise self._broken

    def take(self) -> list[ChatLine]:
        """Others' lines since the last time."""
        if self._was_open:
            with contextlib.suppress(Missed):
                self._open()  # a closed panel shows no opt-out
        self._read()
        lines, self._lines = self._lines, []
        return lines

    def _open(self) -> None:
        if not self._client.shows("chat_box"):
            self._client.click("chat_button", "open the chat")
        self._was_open = True

    def _read(self) -> set[str]:
        """Keeps others' new lines, and gives the bot's own."""
        lines = [(name, " ".join(text.split())) for name, text in self._client.observe("chat")]
        self._lines += [ChatLine(Person("", n), text) for n, text in lines if text not in self._own]
        return {text for _, text in lines} & self._own
