"""Finding and starting the browser."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import meetbot
from meetbot.home import has_desktop, home, private_file
from meetbot_browser.settings import BrowserSettings

if TYPE_CHECKING:
    from playwright.sync_api import Page

_PROGRAMS = (
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    *(
        rf"${folder}\Google\Chrome\Application\chrome.exe"
        for folder in ("ProgramFiles", "{ProgramFiles(x86)}", "LocalAppData")
    ),
)
# The bot gets no camera or microphone, and makes no sound that the host's microphone would catch.
_SILENT = (
    "--deny-permission-prompts",
    "--mute-audio",
    "--autoplay-policy=no-user-gesture-required",
)
# As Playwright does, or it could not read the cookies that signing in leaves.
_NO_KEYCHAIN = ("--password-store=basic", "--use-mock-keychain")
WIDTH, HEIGHT = 1600, 900


def _is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


def check_browser() -> tuple[str, BrowserSettings]:
    """The browser's program and settings, if all that is needed is installed."""
    settings = meetbot.load_plugin_settings("browser", BrowserSettings)
    if not find_spec("playwright"):
        raise meetbot.MeetbotError(
            'Joining in a browser needs Playwright. Install meetbot with the extra "browser".'
        )
    candidates = [settings.path] if settings.path else map(os.path.expandvars, _PROGRAMS)
    if program := next(filter(None, map(shutil.which, candidates)), None):
        return program, settings
    raise meetbot.MeetbotError(
        f"{settings.path or 'Chrome or Chromium'} was not found. "
        "Install Chrome, or set browser.path to its program."
    )


def _profile(owner: str) -> Path:
    return home() / f"{owner}-profile"


@contextmanager
def open_page(owner: str) -> "Iterator[Page]":
    """A page in the owner's signed-in profile if there is one, or else in a throwaway profile."""
    (program, settings), profile = check_browser(), _profile(owner)
    from playwright.sync_api import Error, sync_playwright

    with sync_playwright() as playwright:
        try:
            context = playwright.chromium.launch_persistent_context(
                profile if profile.is_dir() else "",
                executable_path=program,
                args=[*_SILENT, *settings.arguments],
                headless=not (has_desktop() if settings.window is None else settings.window),
                chromium_sandbox=not _is_root(),
                handle_sigint=False,  # Ctrl-C must leave time to say goodbye
                accept_downloads=False,
                locale="en-US",
                viewport={"width": WIDTH, "height": HEIGHT},
            )
        except Error:
            in_use = f" Close any other window or meeting that uses {profile}."
            raise meetbot.MeetbotError(
                f"{program} would not start. Check that it runs by itself."
                + in_use * profile.is_dir()
            ) from None
        yield context.pages[0]  # stopping Playwright closes the browser


def sign_in(owner: str, url: str, terminal: Callable[[str], None]) -> None:
    """Lets the user sign in by hand, in an ordinary window that nothing drives."""
    program, settings = check_browser()
    if not has_desktop():
        raise meetbot.MeetbotError("Signing in needs a window. Run this on a desktop.")
    profile = private_file(f"{_profile(owner).name}/First Run").parent
    terminal('Sign in with an account whose name has "bot" in it, then quit that browser.')
    switches = [*_NO_KEYCHAIN, *["--no-sandbox"] * _is_root(), *settings.arguments]
    command = [program, f"--user-data-dir={profile}", *switches, url]
    if subprocess.call(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
        raise meetbot.MeetbotError(f"{program} failed. Check that it runs by itself.")
    terminal(f"meetbot now joins with that profile. Delete {profile} to join as a guest again.")
