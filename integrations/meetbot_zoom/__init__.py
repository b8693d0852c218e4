"""Zoom for meetbot: the Meeting SDK if an app is set up, and otherwise the web client."""

import meetbot


def setup(bot: "meetbot.Bot") -> None:
    from meetbot_zoom.route import Zoom  # not above, as the SDK's child process imports this too

    bot.add_route(Zoom())
