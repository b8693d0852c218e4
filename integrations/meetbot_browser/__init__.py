"""Joining a call in the user's own Chrome or Chromium. Each platform brings its own table."""

import meetbot
from meetbot_browser.settings import BrowserSettings


def setup(bot: meetbot.Bot) -> None:
    meetbot.load_plugin_settings("browser", BrowserSettings)
