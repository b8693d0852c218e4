"""Slack for meetbot: direct messages, and the /meetbot command."""

import meetbot
from meetbot_slack.frontend import Slack
from meetbot_slack.settings import SlackSettings


def setup(bot: meetbot.Bot) -> None:
    settings = meetbot.load_plugin_settings("slack", SlackSettings)
    bot.add_frontend(Slack(settings))
    if settings.token or settings.user:
        from meetbot_slack.channel import SlackChannel

        bot.add_channel(SlackChannel(settings))
