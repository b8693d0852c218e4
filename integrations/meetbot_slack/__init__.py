"""Slack direct messages for meetbot."""

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

import meetbot


class SlackSettings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="MEETBOT_SLACK_", env_ignore_empty=True, str_strip_whitespace=True
    )

    token: SecretStr | None = Field(None, description="The app's bot token, xoxb-...")
    user: str | None = Field(None, description="The host's member ID, such as U012AB3CD")
    api_url: str = Field("https://slack.com/api/", description="Where Slack's Web API is")


def setup(bot: meetbot.Bot) -> None:
    settings = meetbot.load_plugin_settings("slack", SlackSettings)
    if settings.token or settings.user:
        from meetbot_slack.channel import SlackChannel

        bot.add_channel(SlackChannel(settings))
