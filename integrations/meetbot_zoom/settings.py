"""The [zoom] settings."""

from typing import Literal, Self

from pydantic import Field, SecretStr, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from meetbot_browser.table import Entries


class ZoomSettings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="MEETBOT_ZOOM_", env_ignore_empty=True, str_strip_whitespace=True
    )

    client_id: str = Field("", description="The Zoom app's client ID")
    client_secret: SecretStr = Field(SecretStr(""), description="The Zoom app's client secret")
    join_as: Literal["obf", "zak", "guest"] | None = Field(
        None, description="The token that vouches for the bot; obf once signed in"
    )
    streams: int = Field(17, ge=1, le=100, description="The most videos to take at once")
    redirect_port: int = Field(8737, ge=1, le=65535, description="Where sign-in returns to")
    table: Entries = Field({}, description="The web client's selectors and phrases, to replace")
    url: str = Field("https://zoom.us", description="Where the SDK and sign-in find Zoom")
    api_url: str = Field("https://api.zoom.us", description="Where Zoom's API is")
    web_url: str = Field("https://app.zoom.us", description="Where Zoom's web client is")

    @model_validator(mode="after")
    def _both_or_neither(self) -> Self:
        if bool(self.client_id) != bool(self.secret):
            raise ValueError("client_id and client_secret go together")
        return self

    @property
    def secret(self) -> str:
        return self.client_secret.get_secret_value().strip()
