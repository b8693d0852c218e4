"""The Bolt app, on Socket Mode. Every request is acknowledged before any work is done."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncAck, AsyncApp

from meetbot import Host, MeetbotError
from meetbot.channels.delivery import Delivery
from meetbot.service.desk import Desk
from meetbot_slack import requests
from meetbot_slack.channel import BUTTONS, SILENT, SlackChannel, check_app_token, plain_blocks
from meetbot_slack.settings import SlackSettings

log = logging.getLogger("meetbot.slack")

CONNECT_PATIENCE = 45
NOT_ALLOWED = "You are not on meetbot's list. Ask whoever runs it to add your member ID, {}."


def _app(settings: SlackSettings, desk: Desk, installer: SlackChannel) -> AsyncApp:
    app = AsyncApp(client=installer.client, logger=SILENT)

    async def answer(user: str, work: Callable[[Delivery], Awaitable[str | None]]) -> None:
        delivery = Delivery([SlackChannel(settings, user)], None)
        try:
            text = await work(delivery)
        except MeetbotError as error:
            text = str(error)
        except Exception as error:  # only its type, as the request may hold a passcode
            log.warning("A Slack command failed with %s.", type(error).__name__)
            text = "That failed inside meetbot. Tell whoever runs it."
        if text:
            await delivery.tell(text)

    @app.command("/meetbot")
    async def command(ack: AsyncAck, body: dict[str, Any]) -> None:
        user, text = body["user_id"], body.get("text", "")
        host = Host(f"slack:{user}", body.get("user_name") or user)
        if not desk.allows(host):
            await ack(NOT_ALLOWED.format(user))
        elif requests.asks_for_help(desk, text):
            await ack(blocks=plain_blocks(requests.help_text(desk)))
        else:
            await ack("The answer comes by direct message.")
            await answer(user, partial(requests.obey, desk, host, text))

    async def button(ack: AsyncAck, body: dict[str, Any], action: dict[str, Any]) -> None:
        await ack()
        user = body["user"]["id"]
        if desk.allows(host := Host(f"slack:{user}")):
            await answer(
                user, partial(requests.press, desk, host, action["action_id"], action["value"])
            )

    for name in BUTTONS:
        app.action(name)(button)
    return app


@asynccontextmanager
async def listening(settings: SlackSettings, desk: Desk) -> AsyncIterator[bool]:
    installer = SlackChannel(settings)
    await installer.check()
    # Bolt would try a bad token for ever, in silence.
    token = await check_app_token(installer, settings)
    handler = AsyncSocketModeHandler(_app(settings, desk, installer), token, logger=SILENT)
    try:
        try:
            async with asyncio.timeout(CONNECT_PATIENCE):
                await handler.connect_async()  # type: ignore[no-untyped-call]
        except TimeoutError:
            raise MeetbotError("Slack's socket cannot be reached. Check the firewall.") from None
        yield True
    finally:
        await handler.close_async()  # type: ignore[no-untyped-call]
