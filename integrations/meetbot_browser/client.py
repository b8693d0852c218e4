"""A web client's page, worked by the names in its table."""

import contextlib
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from playwright.sync_api import Error, Frame, JSHandle, Locator, Page
from playwright.sync_api import TimeoutError as PlaywrightTimeout

from meetbot import CallEnded, ConnectionLost, Ending, MeetbotError
from meetbot_browser.table import Missed, Table

STEP_MILLISECONDS = 4000
_OBSERVER = files("meetbot_browser").joinpath("observe.js").read_text("utf-8")
_READ = (
    "inside dialog users_text head_count tile tile_id tile_name own_tile speaking hand "
    "chat_text chat_row chat_id chat_group chat_sender"
)


class Navigating(Missed):
    """The page is between documents, and can be asked again shortly."""


class Client:
    def __init__(self, page: Page, table: Table) -> None:
        self.page, self.table = page, table
        self._observers: dict[Frame, JSHandle] = {}
        self._crashed = False
        page.set_default_timeout(STEP_MILLISECONDS)
        page.on("crash", lambda _: setattr(self, "_crashed", True))
        self._frame = page.main_frame

    @contextlib.contextmanager
    def plain_errors(self, key: str, purpose: str) -> Iterator[None]:
        """Playwright's own messages are never passed on, as they quote the link and passcode."""
        try:
            yield
        except Error as error:
            if self._crashed or "crashed" in error.message.partition("\n")[0]:
                raise ConnectionLost("The browser's page crashed.") from None
            if self.page.is_closed() or "has been closed" in error.message:
                raise CallEnded(Ending.CLOSED) from None
            if isinstance(error, PlaywrightTimeout):
                raise self.table.miss(key, purpose) from None
            if "selector" in error.message.partition("\n")[0]:
                raise MeetbotError(
                    f"A selector under [{self.table.owner}.table] is not valid. Correct it."
                ) from None
            self._observers.clear()
            raise Navigating(f"meetbot could not {purpose}, as the page was reloading.") from None

    def find_frame(self) -> None:
        """The client may sit in an iframe, which may come and go."""
        with self.plain_errors("frame", "find the meeting"):
            holder = self.page.query_selector(self.table.selector("frame"))
            self._frame = (holder and holder.content_frame()) or self.page.main_frame
            if holder:
                holder.dispose()

    def observe(self, what: str, argument: object = None) -> Any:
        with self.plain_errors(what, "read the page"):
            if self._frame not in self._observers:
                selectors = {key: self.table.selector(key) for key in _READ.split()}
                self._observers = {self._frame: self._frame.evaluate_handle(_OBSERVER, selectors)}
            return self._observers[self._frame].evaluate(f"(o, given) => o.{what}(given)", argument)

    def find(self, key: str) -> Locator:
        return self._frame.locator(self.table.selector(key)).filter(visible=True).first

    def shows(self, key: str) -> bool:
        with self.plain_errors(key, "read the page"):
            return self.find(key).count() > 0

    def click(self, key: str, purpose: str) -> None:
        with self.plain_errors(key, purpose):
            self.page.mouse.move(300, 300)  # toolbars hide from a mouse that is still
            self.page.mouse.move(320, 320)
            self.find(key).click()

    def fill(self, key: str, text: str, purpose: str) -> None:
        with self.plain_errors(key, purpose):
            if not self.find(key).is_editable():
                raise self.table.miss(key, purpose)
            self.find(key).fill(text)

    def press(self, key: str, button: str, purpose: str) -> None:
        with self.plain_errors(key, purpose):
            self.find(key).press(button)

    def click_if_shown(self, key: str) -> None:
        if self.shows(key):
            with contextlib.suppress(Missed):
                self.click(key, "close a dialog")
