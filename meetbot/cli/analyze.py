"""`meetbot analyze` and `meetbot demo`: meetings that are not live."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from meetbot.cli import options
from meetbot.cli.stored import conclude
from meetbot.cli.terminal import INTERRUPTED, complain, console, new_bot, say
from meetbot.errors import MeetbotError
from meetbot.text import printable

if TYPE_CHECKING:
    from meetbot import Bot, Meeting, Reading, Source


def _read_each(bot: "Bot", sources: "list[Source]", as_json: bool, open_page: bool) -> int:
    from rich import progress

    from meetbot.run import STOPPED_EARLY

    name = progress.TextColumn("{task.description}", markup=False)
    left = progress.TimeRemainingColumn(compact=True), progress.TextColumn("left")
    bar = progress.Progress(
        name,
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        *left,
        console=console(),
        transient=True,
        disable=not console().is_terminal,
    )
    task, status = bar.add_task("", total=None), 0

    @bot.event
    async def on_reading(meeting: "Meeting", reading: "Reading") -> None:
        bar.update(task, completed=reading.t, total=source.duration)

    for source in sources:
        bar.reset(task, description=printable(source.title))
        try:
            with bar:
                meeting = bot.run(source)
        except MeetbotError as error:
            complain(str(error))
            status = 1
            continue
        conclude(meeting, open_page, as_json)
        if meeting.partial == STOPPED_EARLY:
            return INTERRUPTED
    return status


def analyze(
    context: typer.Context,
    videos: Annotated[list[Path], typer.Argument(metavar="VIDEO...")],
    every: options.Every = None,
    as_json: options.Json = False,
    open_page: options.Open = False,
    sensitivity: options.Sensitivity = None,
    signals: options.Signals = None,
    index: options.Index = None,
    detector: options.Detector = None,
    grid: options.Grid = None,
    region: options.Region = None,
    me: options.Me = None,
) -> int:
    """Read recordings, and list the nudges without sending them."""
    from meetbot.sources.recording import Recording

    bot = new_bot(context)
    return _read_each(bot, [Recording(video) for video in videos], as_json, open_page)


def demo(
    as_json: options.Json = False, open_page: options.Open = True, signals: options.Signals = None
) -> int:
    """Read a short simulated call, and open its report."""
    from meetbot.bot import Bot
    from meetbot.demo.call import DemoCall
    from meetbot.settings import Settings

    bot = Bot(terminal=say, signals=signals)
    # Whatever suits the user's own gallery would not suit this one.
    bot.settings = Settings.model_construct(signals=bot.settings.signals, every=2.0)
    say("Six minutes of a simulated call, with drawn people. Five of them drift off at 3:20.")
    return _read_each(bot, [DemoCall()], as_json, open_page)
