"""A direct message to the host, through Slack's own client."""

import html
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
from slack_sdk.errors import SlackApiError, SlackRequestError
from slack_sdk.web.async_client import AsyncWebClient

from meetbot import Channel, ChannelBusy, MeetbotError
from meetbot_slack import SlackSettings

_BAD_TOKEN = "Set slack.token to the app's Bot User OAuth Token."
_BAD_USER = "Set slack.user to your member ID, from your Slack profile's menu."
_REMEDIES = {
    **dict.fromkeys(
        ("invalid_auth", "not_authed", "token_revoked", "account_inactive"), _BAD_TOKEN
    ),
    **dict.fromkeys(("user_not_found", "user_disabled", "cannot_dm_bot"), _BAD_USER),
    "missing_scope": "Give the app chat:write, im:write and files:write, then reinstall it.",
}
_PASSING = {
    "ratelimited",
    "internal_error",
    "fatal_error",
    "service_unavailable",
    "request_timeout",
}

# The client's own log lines quote upload addresses, which are secrets.
_SILENT = logging.Logger("meetbot_slack.client", logging.CRITICAL)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except SlackApiError as error:
        reply = error.response
        # An error page that is not JSON comes as aiohttp's response, not the client's.
        status = getattr(reply, "status_code", None) or reply.status
        data = getattr(reply, "data", None)
        code = data.get("error") if isinstance(data, dict) else None
        if status == 429 or status >= 500 or code in _PASSING:
            wait = str(reply.headers.get("Retry-After", ""))
            message = f"Slack is busy or down (HTTP {status}). Try again later."
            raise ChannelBusy(message, float(wait) if wait.isdigit() else 0) from None
        remedy = _REMEDIES.get(code or "", "Check the Slack app's settings.")
        raise MeetbotError(f"Slack refused: {code or status}. {remedy}") from None
    except (aiohttp.ClientError, SlackRequestError, OSError):
        raise ChannelBusy("Slack cannot be reached. Check the network.") from None


class SlackChannel(Channel):
    name = "Slack"
    private = True
    takes_files = True

    def __init__(self, settings: SlackSettings) -> None:
        token = settings.token.get_secret_value().strip() if settings.token else ""
        self._user = (settings.user or "").upper()
        if not re.fullmatch(r"[!-~]+", token):
            raise MeetbotError(f"Slack has no usable token. {_BAD_TOKEN}")
        # A channel's id, or a list of members, would put nudges in front of other people.
        if not re.fullmatch(r"[UW][A-Z0-9]+", self._user):
            raise MeetbotError(f"slack.user must be one member ID, such as U012AB3CD. {_BAD_USER}")
        self._client = AsyncWebClient(token, settings.api_url, logger=_SILENT, retry_handlers=[])
        self._conversation: str | None = None

    async def _direct_conversation(self) -> str:
        if not self._conversation:
            opened = await self._client.conversations_open(users=self._user)
            self._conversation = str(opened["channel"]["id"])
        return self._conversation

    async def check(self) -> None:
        with _plain_errors():
            await self._direct_conversation()

    async def send(self, text: str) -> None:
        with _plain_errors():
            await self._client.chat_postMessage(
                channel=await self._direct_conversation(),
                text=html.escape(text, quote=False),
                mrkdwn=False,
            )

    async def send_file(self, name: str, content: bytes, comment: str) -> None:
        with _plain_errors():
            await self._client.files_upload_v2(
                channel=await self._direct_conversation(),
                filename=name,
                content=content,
                initial_comment=html.escape(comment, quote=False),
            )
