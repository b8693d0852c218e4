"""The [browser] settings."""

from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict


class BrowserSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="MEETBOT_BROWSER_", env_ignore_empty=True)

    path: str | None = Field(None, description="Chrome or Chromium, if it is not found")
    window: bool | None = Field(None, description="Show its window; by default, on a desktop")
    arguments: list[str] = Field([], description="More command-line switches for it")
