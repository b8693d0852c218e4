"""A direct message to the host, through Slack's own client."""

import html
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import aiohttp
from slack_sdk.errors import SlackApiError, SlackRequestError
from slack_sdk.web.async_client import AsyncWebClient

from meetbot import Channel, ChannelBusy, MeetbotError, Meeting, Nudge
from meetbot_slack.settings import SlackSettings

BUTTONS = {
    "snooze": "Snooze",
    "task": "I asked for this",
    "helpful": "Helpful",
    "unhelpful": "Not helpful",
}
_BAD_APP_TOKEN = "Set slack.app_token to an App-Level Token with connections:write."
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
SILENT = logging.Logger("meetbot_slack.client", logging.CRITICAL)


@contextmanager
def _plain_errors(only_remedy: str | None = None) -> Iterator[None]:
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
        remedy = only_remedy or _REMEDIES.get(code or "", "Check the Slack app's settings.")
        raise MeetbotError(f"Slack refused: {code or status}. {remedy}") from None
    except (aiohttp.ClientError, SlackRequestError, OSError):
        raise ChannelBusy("Slack cannot be reached. Check the network.") from None


def _plain(text: str) -> dict[str, Any]:
    return {"type": "plain_text", "text": text[:3000], "emoji": False}


def plain_blocks(text: str) -> list[dict[str, Any]]:
    return [{"type": "section", "text": _plain(text)}]


class SlackChannel(Channel):
    name = "Slack"
    private = True
    takes_files = True

    def __init__(
        self, settings: SlackSettings, user: str | None = None, buttons: bool = False
    ) -> None:
        """To the installer by default. Buttons work only while `meetbot serve` listens."""
        token = settings.token.get_secret_value().strip() if settings.token else ""
        self._user, self._buttons = (user or settings.user or "").upper(), buttons
        if not re.fullmatch(r"[!-~]+", token):
            raise MeetbotError(f"Slack has no usable token. {_BAD_TOKEN}")
        # A channel's id, or a list of members, would put nudges in front of other people.
        if not re.fullmatch(r"[UW][A-Z0-9]+", self._user):
            raise MeetbotError(f"slack.user must be one member ID, such as U012AB3CD. {_BAD_USER}")
        self.client = AsyncWebClient(token, settings.api_url, logger=SILENT, retry_handlers=[])
        self._conversation: str | None = None

    async def _direct_conversation(self) -> str:
        if not self._conversation:
            opened = await self.client.conversations_open(users=self._user)
            self._conversation = str(opened["channel"]["id"])
        return self._conversation

    async def check(self) -> None:
        with _plain_errors():
            await self._direct_conversation()

    async def send_nudge(self, meeting: Meeting, nudge: Nudge) -> None:
        if not self._buttons:
            return await self.send(nudge.text)
        value = f"{meeting.id} {nudge.key}"
        buttons = [
            {"type": "button", "action_id": name, "text": _plain(label), "value": value}
            for name, label in BUTTONS.items()
        ]
        context = {"type": "context", "elements": [_plain(meeting.title)]}
        blocks = [*plain_blocks(nudge.text), context, {"type": "actions", "elements": buttons}]
        return await self.send(nudge.text, blocks)

    async def send(self, text: str, blocks: list[dict[str, Any]] | None = None) -> None:
        with _plain_errors():
            await self.client.chat_postMessage(
                channel=await self._direct_conversation(),
                text=html.escape(text, quote=False),
                blocks=blocks,
                mrkdwn=False,
                unfurl_links=False,
            )

    async def send_file(self, name: str, content: bytes, comment: str) -> None:
        with _plain_errors():
            await self.client.files_upload_v2(
                channel=await self._direct_conversation(),
                filename=name,
                content=content,
                initial_comment=html.escape(comment, quote=False) or None,
            )


async def check_app_token(channel: SlackChannel, settings: SlackSettings) -> str:
    token = settings.app_token.get_secret_value().strip() if settings.app_token else ""
    if not re.fullmatch(r"[!-~]+", token):
        raise MeetbotError(f"Slack has no usable app token. {_BAD_APP_TOKEN}")
    with _plain_errors(_BAD_APP_TOKEN):
        await channel.client.apps_connections_open(app_token=token)
    return token
