"""The `meetbot` command. Each command imports what it needs when it runs, to start quickly."""

import gc
import logging
import os
import re
import sys

import typer

from meetbot.cli.analyze import analyze, demo
from meetbot.cli.doctor import doctor
from meetbot.cli.history import compare, list_meetings, trends
from meetbot.cli.inspect import inspect
from meetbot.cli.join import join, sign_in
from meetbot.cli.models import evaluate, train
from meetbot.cli.rights import export, forget
from meetbot.cli.service import dashboard, init, serve, worker
from meetbot.cli.stored import rehearse, report
from meetbot.cli.terminal import INTERRUPTED, LogLines, complain, in_one_line
from meetbot.cli.watch import watch
from meetbot.errors import MeetbotError

app = typer.Typer(
    help="Follows a Zoom or Google Meet call, and privately tells the host when attention drops.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    *(demo, analyze, watch, join),
    *(report, list_meetings, trends, compare, rehearse, export, forget),
    *(init, sign_in, serve, worker, dashboard),
    *(inspect, doctor, train, evaluate),
):
    app.command("list" if command is list_meetings else None)(command)


def run(arguments: list[str]) -> int:
    """Run a command and give its exit status. Whatever the user can fix is told in one line."""
    if arguments[:1] == ["join"]:  # "--- Forwarded message" is no option, and may hold a passcode
        arguments = [re.sub(r"\A(?=-+\s|--[^=]*\s)", " ", word) for word in arguments]
    try:
        return app(arguments or ["--help"], "meetbot", standalone_mode=False) or 0
    except typer.TyperException as error:
        complain(f"{error.format_message().rstrip('.')}. See `meetbot --help`.")
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (MeetbotError, OSError) as error:
        complain(in_one_line(error))
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    return 1


def main() -> None:
    # NumPy's pool would only compete with meetbot's own threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    log = logging.getLogger("meetbot")
    log.addHandler(LogLines())
    log.setLevel(logging.INFO)
    # Imports and rows make many objects and few cycles, so the collector mostly wastes its time.
    gc.set_threshold(100_000)
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)
