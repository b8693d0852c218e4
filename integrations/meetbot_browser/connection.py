"""One visit to a call through its web client."""

import contextlib
import logging
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from time import monotonic

from playwright.sync_api import Error

from meetbot import CallEnded, Connection, ConnectionLost, Ending, MeetbotError, Snapshot, Stage
from meetbot_browser import pictures
from meetbot_browser.chat import Chat
from meetbot_browser.client import Client, Navigating
from meetbot_browser.launch import open_page
from meetbot_browser.table import Missed, Table

log = logging.getLogger(__name__)

LOAD_MILLISECONDS = 60_000
LONGEST_UNKNOWN = 45.0
# In this order, as a lobby's words linger after a refusal, and a bot wall also says "sign in".
_ENDINGS = (
    Ending.DENIED,
    Ending.UNANSWERED,
    Ending.REMOVED,
    Ending.NO_BOTS,
    Ending.PASSCODE,
    Ending.BAD_LINK,
    Ending.LOCKED,
    Ending.FULL,
    Ending.OVER,
    Ending.SIGN_IN,
)


@dataclass(frozen=True)
class Site:
    url: str = field(repr=False)
    table: Table
    remedies: Mapping[Ending, str]
    """Where this platform has a better one than the usual."""
    passcode: str | None = field(default=None, repr=False)


class BrowserConnection(Connection):
    def __init__(self, site: Site, name: str) -> None:
        self._site, self._table, self._name = site, site.table, name
        self._asked = self._was_inside = self._arranged = self._is_out = False
        with contextlib.ExitStack() as stack:
            self._client = Client(stack.enter_context(open_page(site.table.owner)), site.table)
            try:
                self._client.page.goto(site.url, wait_until="commit", timeout=LOAD_MILLISECONDS)
            except Error:
                raise ConnectionLost("The meeting's page did not load.") from None
            self._browser = stack.pop_all()
        self._chat, self._known_at = Chat(self._client), monotonic()

    def stage(self) -> Stage:
        try:
            stage = self._look()
        except Navigating:
            stage = None
        if stage:
            self._known_at = monotonic()
        elif monotonic() - self._known_at > LONGEST_UNKNOWN:
            # Not a reason to rejoin: this may be a removal in words that the table lacks.
            if self._asked:
                raise self._table.miss("inside", "tell whether it is in the call")
            raise self._table.miss("join_button", "ask to join")
        return stage or Stage.CONNECTING

    def _look(self) -> Stage | None:
        client = self._client
        client.find_frame()
        state = client.observe("state", self._was_inside)
        for ending in _ENDINGS:
            if self._table.says(ending.name.lower(), state["text"]):
                turned_away = ending is Ending.REMOVED and not self._was_inside
                raise self._ended(Ending.DENIED if turned_away else ending)
        if not state["inside"] and client.shows("captcha"):
            raise self._ended(Ending.NO_BOTS)
        client.click_if_shown("dismiss")
        if self._table.says("waiting", state["text"]):
            self._asked, self._arranged = True, False
            return Stage.LOBBY
        if not self._asked:
            return self._ask_to_join() if client.shows("join_button") else None
        client.click_if_shown("join_again")
        if not state["inside"]:
            return None
        self._was_inside = True
        if not self._arranged:
            self._arrange()
        return Stage.INSIDE

    def _ended(self, ending: Ending) -> CallEnded:
        self._is_out = True
        return CallEnded(ending, self._site.remedies.get(ending))

    def _ask_to_join(self) -> Stage:
        client = self._client
        if client.shows("name_box"):  # absent when signed in
            client.fill("name_box", self._name, "give its name")
        if client.shows("passcode_box"):
            if not self._site.passcode:
                raise self._ended(Ending.PASSCODE)
            client.fill("passcode_box", self._site.passcode, "give the passcode")
        client.click_if_shown("microphone_off")
        client.click_if_shown("camera_off")
        client.click("join_button", "ask to join")
        self._asked = True
        return Stage.CONNECTING

    def _arrange(self) -> None:
        """Show as many tiles as there can be, since only those shown are delivered."""
        self._arranged, client, purpose = True, self._client, "choose the view with most tiles"
        try:
            for key in self._table.entries:
                if key == "view_slider":
                    client.press(key, "End", purpose)
                elif key.startswith("view_") and self._table.entries[key]:
                    client.click(key, purpose)
        except Missed as miss:
            log.warning("%s", miss)
            with client.plain_errors("view_close", purpose):
                client.page.keyboard.press("Escape")

    def snapshot(self, wanted: Collection[str] | None) -> Snapshot:
        client = self._client
        try:
            if "tile" in self._table.entries:
                people = pictures.people(client, wanted or (), self._name)
                return Snapshot(people, self._chat.take(), heads=len(people))
            gallery = None if wanted is None else pictures.screenshot(client)
            count = client.observe("heads")
            heads = int(count) - 1 if count.isdecimal() else None
            return Snapshot((), self._chat.take(), gallery, heads)
        except Missed:  # the next look at the stage will say what has happened
            return Snapshot()

    def say(self, text: str) -> None:
        self._chat.say(text)

    def close(self) -> None:
        with contextlib.suppress(MeetbotError):
            if self._client.observe("state")["inside"] and not self._is_out:
                self._client.click("leave_button", "leave")
                self._client.click_if_shown("leave_confirm")
        self._browser.close()
