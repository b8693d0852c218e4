"""Slack's part of `meetbot init`."""

import json
from collections.abc import Callable
from importlib.resources import files
from urllib.parse import urlencode

from pydantic import SecretStr

from meetbot import MeetbotError
from meetbot.service.frontend import Prompt
from meetbot.settings import save_setting
from meetbot_slack.channel import SlackChannel, check_app_token
from meetbot_slack.settings import SlackSettings

TRIES = 3
GREETING = "meetbot is set up. Nudges will arrive here."


def manifest_link() -> str:
    manifest = json.loads(files("meetbot_slack").joinpath("manifest.json").read_text("utf-8"))
    compact = json.dumps(manifest, separators=(",", ":"))
    return "https://api.slack.com/apps?" + urlencode({"new_app": 1, "manifest_json": compact})


async def set_up(settings: SlackSettings, ask: Prompt, terminal: Callable[[str], None]) -> None:
    terminal("To get nudges in Slack, open this link, create the app and install it:")
    terminal(manifest_link())
    for tries_left in reversed(range(TRIES)):
        given = {
            "token": ask("Its Bot User OAuth Token, xoxb-... (Enter skips Slack)", secret=True)
        }
        if not given["token"]:
            return
        given["user"] = ask("Your member ID, from your Slack profile's menu").upper()
        terminal(
            "For /meetbot, make an App-Level Token with connections:write, in Basic Information."
        )
        given["app_token"] = ask("That token, xapp-... (Enter skips /meetbot)", secret=True)
        tokens = {key: SecretStr(given[key]) for key in ("token", "app_token") if given[key]}
        trial = settings.model_copy(update=tokens | {"user": given["user"]})
        try:
            channel = SlackChannel(trial)
            if given["app_token"]:
                await check_app_token(channel, trial)
            await channel.send(GREETING)
        except MeetbotError as error:
            if not tries_left:
                raise
            terminal(str(error))
            continue
        for key in filter(given.get, given):
            save_setting(key, given[key], table="slack")
        terminal(
            "A test message is in your Slack. The tokens are saved where only you can read them."
        )
        return
