"""`meetbot join` and `meetbot sign-in`: the bot as a participant."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from meetbot.cli import options
from meetbot.cli.keyboard import take_commands
from meetbot.cli.service import run_live
from meetbot.cli.stored import conclude
from meetbot.cli.terminal import new_bot, say, show
from meetbot.errors import MeetbotError

if TYPE_CHECKING:
    from meetbot import Invitation


def _show_meaning(invitation: "Invitation", as_json: bool) -> None:
    from meetbot.bot import Bot
    from meetbot.calls.routing import destination_of

    # Nobody is measured, so the EU question does not arise.
    routes = Bot(terminal=None, signals="participation").routes.values()
    place = destination_of(routes, invitation)
    if as_json:
        typer.echo(json.dumps(asdict(place)))
    else:
        show(f"{place.title}, {f'passcode {place.passcode}' if place.passcode else 'no passcode'}")


def join(
    context: typer.Context,
    words: Annotated[
        list[str], typer.Argument(metavar="URL", help="A link, a Zoom ID or a whole invitation.")
    ],
    passcode: Annotated[
        str | None, typer.Option(envvar="MEETBOT_PASSCODE", help="If the link has none.")
    ] = None,
    browser: Annotated[
        bool, typer.Option("--browser", help="Use Zoom's web client even with an app set up.")
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="Say what the invitation means, and open nothing.")
    ] = False,
    name: Annotated[str | None, typer.Option(help="The bot's name in the call.")] = None,
    me: options.MeInCall = None,
    class_size: options.ClassSize = None,
    every: options.Every = None,
    cpu: options.Cpu = None,
    title: options.Title = None,
    per_person: options.PerPerson = None,
    exclude: options.Exclude = None,
    sensitivity: options.Sensitivity = None,
    signals: options.Signals = None,
    index: options.Index = None,
    detector: options.Detector = None,
    model: options.Model = None,
    device: options.Device = None,
    as_json: options.Json = False,
    dashboard: options.Dashboard = False,
    open_page: options.Open = False,
) -> None:
    """Join a Zoom or Meet call, and nudge the host privately."""
    from meetbot.calls.invitation import Invitation

    invitation = Invitation(" ".join(words), passcode, browser)
    if check:
        _show_meaning(invitation, as_json)
        return
    bot = new_bot(context)
    take_commands(bot)
    call = bot.find_call(invitation)
    conclude(run_live(bot, call, call.title, dashboard), open_page, as_json)


def sign_in(
    context: typer.Context, platform: Annotated[str, typer.Argument(help="zoom or meet.")]
) -> None:
    """Sign the bot in, for meetings that do not admit guests."""
    routes = new_bot(context).routes
    if platform.lower() not in routes:
        raise MeetbotError(f"There is no platform {platform}. Choose {' or '.join(routes)}.")
    routes[platform.lower()].sign_in(say)
