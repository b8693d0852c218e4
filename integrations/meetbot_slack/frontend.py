"""Slack as a way in to `meetbot serve`. The heavy parts load only when they are used."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import TYPE_CHECKING

from meetbot import Channel, Frontend
from meetbot.service.frontend import Prompt
from meetbot_slack.settings import SlackSettings

if TYPE_CHECKING:
    from meetbot.service.desk import Desk


class Slack(Frontend):
    name = "slack"

    def __init__(self, settings: SlackSettings) -> None:
        self._settings = settings

    def allows(self, user: str) -> bool:
        return user in {one.upper() for one in (self._settings.user, *self._settings.allow) if one}

    def channel_to(self, user: str) -> Channel:
        from meetbot_slack.channel import SlackChannel

        return SlackChannel(self._settings, user, buttons=True)

    def listening(self, desk: "Desk") -> AbstractAsyncContextManager[bool]:
        if not self._settings.app_token:
            return nullcontext(False)
        from meetbot_slack.app import listening

        return listening(self._settings, desk)

    async def set_up(self, ask: Prompt, terminal: Callable[[str], None]) -> None:
        from meetbot_slack.set_up import set_up

        await set_up(self._settings, ask, terminal)
