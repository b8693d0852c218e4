"""The `meetbot` command. Each command imports what it needs when it runs, to start quickly."""

import logging
import os
import sys

import typer

from meetbot.cli.analyze import analyze, demo
from meetbot.cli.doctor import doctor
from meetbot.cli.inspect import inspect
from meetbot.cli.join import join, sign_in
from meetbot.cli.stored import rehearse, report
from meetbot.cli.terminal import INTERRUPTED, LogLines, complain
from meetbot.cli.watch import watch
from meetbot.errors import MeetbotError

app = typer.Typer(
    help="Reads a meeting's gallery view and privately tells the host when attention drops.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (demo, analyze, watch, join, report, rehearse, inspect, doctor, sign_in):
    app.command()(command)


def run(arguments: list[str]) -> int:
    """Run a command and give its exit status. Whatever the user can fix is told in one line."""
    try:
        return app(arguments or ["--help"], "meetbot", standalone_mode=False) or 0
    except typer.TyperException as error:
        complain(f"{error.format_message().rstrip('.')}. See `meetbot --help`.")
        return 2
    except MeetbotError as error:
        complain(str(error))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        complain(f"{error.filename or 'A file'}: {error.strerror}. Check the path and free space.")
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    return 1


def main() -> None:
    # NumPy's pool would only compete with meetbot's own threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    logging.getLogger("meetbot").addHandler(LogLines())
    sys.exit(run(sys.argv[1:]))
