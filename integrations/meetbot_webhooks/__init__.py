"""Nudges by webhook: Discord, Microsoft Teams, Google Chat, or any address, signed."""

from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, SecretStr, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

import meetbot


def _safe(url: SecretStr) -> SecretStr:
    address = url.get_secret_value().strip()
    scheme, host = urlsplit(address).scheme, urlsplit(address).hostname
    if not host or not (scheme == "https" or (scheme, host) == ("http", "127.0.0.1")):
        raise ValueError("its url must begin with https://")
    return SecretStr(address)


class Webhook(BaseModel):
    model_config = ConfigDict(extra="forbid")

    url: Annotated[SecretStr, AfterValidator(_safe)]
    private: bool = False
    """The user's word that only they can read what is posted there."""
    secret: SecretStr | None = None


class WebhookSettings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="MEETBOT_WEBHOOKS_", env_nested_delimiter="__", env_ignore_empty=True
    )

    discord: Webhook | None = None
    teams: Webhook | None = None
    google_chat: Webhook | None = None
    generic: Webhook | None = None

    @model_validator(mode="after")
    def _generic_is_signed(self) -> Self:
        if self.generic and not self.generic.secret:
            raise ValueError("the generic webhook needs a secret to sign with")
        return self


def setup(bot: meetbot.Bot) -> None:
    for kind, webhook in meetbot.load_plugin_settings("webhooks", WebhookSettings):
        if webhook:
            from meetbot_webhooks.channel import WebhookChannel

            bot.add_channel(WebhookChannel(kind, webhook))
