"""Posts one line to a webhook, in the form in which its service leaves text as text."""

import hmac
import json
import re
import time
from collections.abc import Callable

import aiohttp

from meetbot import Channel, ChannelBusy, MeetbotError
from meetbot_webhooks import Webhook


def _discord(text: str) -> object:
    escaped = re.sub(r"[\\*_~`|>#<\[\]@-]", r"\\\g<0>", text[:1000])
    return {"content": escaped, "allowed_mentions": {"parse": []}}


def _teams(text: str) -> object:
    # A TextRun, unlike a TextBlock, is not read as Markdown.
    body = [{"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": text}]}]
    card = {"type": "AdaptiveCard", "version": "1.2", "body": body}
    attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "content": card}
    return {"type": "message", "attachments": [attachment]}


def _google_chat(text: str) -> object:
    # It has no escape, and <users/all> would call everybody.
    return {"text": text.replace("<", "\u2039").replace(">", "\u203a")}


_KINDS: dict[str, tuple[str, Callable[[str], object]]] = {
    "discord": ("Discord", _discord),
    "teams": ("Teams", _teams),
    "google_chat": ("Google Chat", _google_chat),
    "generic": ("your webhook", lambda text: {"text": text}),
}


class WebhookChannel(Channel):
    def __init__(self, kind: str, webhook: Webhook) -> None:
        self.name, self._payload = _KINDS[kind]
        self.private, self._kind, self._webhook = webhook.private, kind, webhook

    async def send(self, text: str) -> None:
        body, headers = json.dumps(self._payload(text)), {"Content-Type": "application/json"}
        if secret := self._webhook.secret:
            now = int(time.time())
            signed = hmac.digest(
                secret.get_secret_value().encode(), f"{now}.{body}".encode(), "sha256"
            )
            headers |= {
                "X-Meetbot-Timestamp": str(now),
                "X-Meetbot-Signature": f"v1={signed.hex()}",
            }
        url = self._webhook.url.get_secret_value()
        try:
            async with (
                aiohttp.ClientSession(trust_env=True) as session,
                session.post(url, data=body, headers=headers, allow_redirects=False) as reply,
            ):
                status, wait = reply.status, reply.headers.get("Retry-After", "")
        except aiohttp.ClientError:  # its message would quote the address, which is the secret
            raise ChannelBusy(f"{self.name} cannot be reached. Check the network.") from None
        if status == 429 or status >= 500:
            seconds = float(wait) if re.fullmatch(r"\d+(\.\d+)?", wait) else 0
            raise ChannelBusy(f"{self.name} is busy or down (HTTP {status}). Try later.", seconds)
        if status >= 300:
            raise MeetbotError(
                f"{self.name} refused (HTTP {status}). Check webhooks.{self._kind}.url."
            )
