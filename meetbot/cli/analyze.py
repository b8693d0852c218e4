"""`meetbot analyze` and `meetbot demo`: meetings that are not live."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from meetbot.cli import options
from meetbot.cli.stored import conclude
from meetbot.cli.terminal import INTERRUPTED, complain, console, in_one_line, new_bot, say, show
from meetbot.errors import MeetbotError
from meetbot.text import printable

if TYPE_CHECKING:
    from meetbot import Bot, Meeting, Reading, Source


def _read_each(bot: "Bot", sources: "Sequence[Source]", as_json: bool, open_page: bool) -> int:
    from rich import progress

    from meetbot.meeting import STOPPED_EARLY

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
        except (MeetbotError, OSError) as error:
            complain(in_one_line(error))
            status = 1
            continue
        conclude(meeting, open_page, as_json)
        if meeting.partial == STOPPED_EARLY:
            return INTERRUPTED
    return status


def _unread(folder: Path) -> Iterator[Path]:
    from meetbot.sources.folder import fingerprint, recordings_in
    from meetbot.store.store import Store

    with Store() as store:
        for video in recordings_in(folder):
            if done := os.access(video, os.R_OK) and store.finished(fingerprint(video)):
                say(f"{video.name} was read before, as meeting {done.id}.")
            else:
                yield video


def _enqueue(bot: "Bot", recordings: list[dict[str, Any]], as_json: bool) -> int:
    import asyncio

    from meetbot.service.server import enqueue

    for recording in recordings:
        if not Path(recording["path"]).is_file():
            raise MeetbotError(f"{recording['path']} does not exist. Check the path.")
    for meeting_id, recording in zip(
        asyncio.run(enqueue(bot, recordings)), recordings, strict=True
    ):
        line = f"{recording['path']} will be meeting {meeting_id}."
        show(json.dumps({"id": meeting_id, "file": recording["path"]}) if as_json else line)
    return 0


def analyze(
    context: typer.Context,
    videos: Annotated[
        list[Path], typer.Argument(metavar="VIDEO...", help="Files, or folders of them.")
    ],
    every: options.Every = None,
    as_json: options.Json = False,
    open_page: options.Open = False,
    queue: Annotated[bool, typer.Option("--queue", help="Leave them to the workers.")] = False,
    transcript: options.Transcript = None,
    chat: options.Chat = None,
    started: options.Started = None,
    chat_offset: options.ChatOffset = None,
    chat_session: options.ChatSession = None,
    title: options.Title = None,
    per_person: options.PerPerson = None,
    exclude: options.Exclude = None,
    sensitivity: options.Sensitivity = None,
    signals: options.Signals = None,
    index: options.Index = None,
    detector: options.Detector = None,
    model: options.Model = None,
    device: options.Device = None,
    grid: options.Grid = None,
    region: options.Region = None,
    me: options.Me = None,
    class_size: options.ClassSize = None,
    skip: options.Skip = None,
) -> int:
    """Read recordings, and list the nudges without sending them."""
    from meetbot.sources.recording import Recording

    bot = new_bot(context)
    files = {"transcript": transcript, "chat": chat}
    times = {"started": started, "chat_offset": chat_offset, "chat_session": chat_session}
    words: dict[str, Any] = {key: value for key, value in (files | times).items() if value}
    if words and (len(videos) > 1 or videos[0].is_dir()):
        raise MeetbotError(
            "--transcript, --chat and their times go with one video. For several, put each one's "
            "files beside it."
        )
    if skip and (len(videos) > 1 or videos[0].is_dir()):
        raise MeetbotError("--skip goes with one video. Read the others on their own.")
    paths = [found for path in videos for found in (_unread(path) if path.is_dir() else [path])]
    if queue:
        words |= {key: str(path.resolve()) for key, path in files.items() if path}
        return _enqueue(bot, [{"path": str(p.resolve()), **words} for p in paths], as_json)
    sources = [Recording(path, **words) for path in paths]
    return _read_each(bot, sources, as_json, open_page)


def demo(
    as_json: options.Json = False, open_page: options.Open = True, signals: options.Signals = None
) -> int:
    """Read a short simulated call, and open its report."""
    from meetbot.bot import Bot
    from meetbot.demo.call import DemoCall
    from meetbot.settings import Settings

    bot = Bot(terminal=say, signals=signals)
    # Whatever suits the user's own gallery would not suit this one, but the store is theirs.
    own = bot.settings
    bot.settings = Settings.model_construct(
        signals="expression" if own.awaits_eu_answer else own.signals,  # drawings have no emotions
        every=2.0,
        database=own.database,
        keep_days=own.keep_days,
    )
    say("Six minutes of a simulated call, with drawn people. Five of them drift off at 3:20.")
    return _read_each(bot, [DemoCall()], as_json, open_page)
