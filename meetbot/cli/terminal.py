"""Talking to the user. Results go to standard output and everything else to standard error."""

import logging
import sys
from functools import cache
from typing import TYPE_CHECKING, Any

import typer

from meetbot.text import printable

if TYPE_CHECKING:
    from rich.console import Console

    from meetbot.bot import Bot

INTERRUPTED = 130
EU_QUESTION = (
    "The EU AI Act bans inferring emotions at work and in education, whatever the consent.\n"
    "Are the people in your meetings at work or at school in the EU?"
)


@cache
def console() -> "Console":
    from rich.console import Console

    return Console(stderr=True, markup=False, highlight=False, emoji=False)


def say(line: str) -> None:
    console().print(printable(line), soft_wrap=True)


def complain(problem: str) -> None:
    say(f"meetbot: {problem}")


def in_one_line(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"{error.filename or 'A file'}: {error.strerror}. Check the path and free space."
    return str(error)


def show(line: str = "") -> None:
    encoding = sys.stdout.encoding or "utf-8"
    typer.echo(printable(line).encode(encoding, "replace").decode(encoding))


class LogLines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        cause = f" {record.exc_info[1]!r}" if record.exc_info else ""
        complain(record.getMessage() + cause)


def ask_about_the_eu(even_without_a_terminal: bool = False) -> None:
    """Once, and only where there is somebody to answer."""
    from meetbot.settings import load_settings, save_setting

    can_answer = even_without_a_terminal or (sys.stdin.isatty() and sys.stderr.isatty())
    if can_answer and load_settings().eu_work_or_school is None:
        in_eu = typer.confirm(EU_QUESTION, default=None, err=True)
        save_setting("eu_work_or_school", in_eu)
        if in_eu:
            save_setting("signals", "behaviour")
            say("Saved. meetbot will use head pose and eye opening, and never expressions.")


def settings_in(context: typer.Context) -> dict[str, Any]:
    """Those of a command's options that are settings."""
    from meetbot.settings import Settings

    return {key: value for key, value in context.params.items() if key in Settings.model_fields}


def new_bot(context: typer.Context) -> "Bot":
    from meetbot.bot import Bot

    ask_about_the_eu()
    return Bot(terminal=say, **settings_in(context))
