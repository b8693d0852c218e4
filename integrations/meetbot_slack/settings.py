"""The [slack] settings."""

import re
from typing import Annotated

from pydantic import BeforeValidator, Field, SecretStr
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

_Members = BeforeValidator(lambda v: re.findall(r"[^\s,;]+", v) if isinstance(v, str) else v)


class SlackSettings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="MEETBOT_SLACK_", env_ignore_empty=True, str_strip_whitespace=True
    )

    token: SecretStr | None = Field(None, description="The app's bot token, xoxb-...")
    app_token: SecretStr | None = Field(None, description="Its app-level token, xapp-...")
    user: str | None = Field(None, description="The installer's member ID, such as U012AB3CD")
    allow: Annotated[list[str], NoDecode, _Members] = Field(
        [], description="The other members who may invite the bot"
    )
    api_url: str = Field("https://slack.com/api/", description="Where Slack's Web API is")
