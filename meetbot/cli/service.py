"""`meetbot init`, `serve`, `worker` and `dashboard`: the always-on bot."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from meetbot.cli.terminal import ask_about_the_eu, new_bot, say, show

if TYPE_CHECKING:
    from meetbot import Bot, Meeting
    from meetbot.bot import Target


def _ask(question: str, secret: bool = False) -> str:
    hidden = secret and sys.stdin.isatty()
    return str(typer.prompt(question, "", hide_input=hidden, show_default=False, err=True)).strip()


def init(context: typer.Context) -> None:
    """Set meetbot up, step by step."""
    import asyncio

    from meetbot.settings import load_settings, save_setting

    ask_about_the_eu(even_without_a_terminal=True)
    if load_settings().keep_days is None:
        question = "After how many days should meetings be erased? 0 keeps them"
        if days := typer.prompt(question, 0, type=int, err=True):
            save_setting("keep_days", load_settings(keep_days=days).keep_days)
    for frontend in new_bot(context).frontends.values():
        asyncio.run(frontend.set_up(_ask, say))
    say("Done. `meetbot serve` keeps the bot on, and `meetbot join LINK` sends it to one call.")


def serve(
    context: typer.Context,
    dashboard_port: Annotated[int | None, typer.Option("--port", help="The dashboard's.")] = None,
    most_meetings: Annotated[int | None, typer.Option(help="How many at once (4).")] = None,
) -> None:
    """Stay on, and take invitations from Slack and the dashboard."""
    import asyncio

    from meetbot.service import server

    asyncio.run(server.until_signalled(server.serve(new_bot(context), say)))


def worker(
    context: typer.Context,
    meetings: Annotated[int, typer.Option(min=1, max=100, help="How many calls at once.")] = 4,
) -> None:
    """Take meetings and recordings from the queue in PostgreSQL."""
    import asyncio

    from meetbot.service import server

    asyncio.run(server.until_signalled(server.work(new_bot(context), meetings, say)))


def dashboard(
    token: Annotated[bool, typer.Option("--token", help="Only the token, for the API.")] = False,
) -> None:
    """Print your own link to the dashboard."""
    from meetbot.dashboard.tokens import Tokens, address
    from meetbot.service.frontend import Host
    from meetbot.settings import load_settings

    settings = load_settings()
    tokens = Tokens(settings)
    show(tokens.issue(Host()) if token else tokens.link(address(settings), Host()))


def _show_link(link: str) -> None:
    # Output that is not a terminal is probably a log, which must get no token.
    is_log = f"{link.partition('/#')[0]}; `meetbot dashboard` gives your link to it."
    say(f"The dashboard is at {link if sys.stderr.isatty() else is_log}")


def run_live(bot: "Bot", target: "Target", title: str, with_dashboard: bool) -> "Meeting":
    if not with_dashboard:
        return bot.run(target)
    import asyncio

    from meetbot.dashboard import beside

    with bot.stopping_on_signals():
        return asyncio.run(beside.with_dashboard(bot, target, title, _show_link))
