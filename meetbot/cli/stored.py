"""`meetbot report` and `meetbot rehearse`: meetings that have been read already."""

import copy
import json
import os
import sys
import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from meetbot.choices import ReportFormat
from meetbot.cli import options
from meetbot.cli.terminal import say, show
from meetbot.text import clock, counted

if TYPE_CHECKING:
    from meetbot.meeting import Meeting
    from meetbot.report.report import Report

MeetingId = Annotated[str | None, typer.Argument(metavar="[ID]", help="The latest by default.")]
_FORMATS: dict[str, ReportFormat] = {".json": "json", ".csv": "csv"}


def save_page(report: "Report", open_it: bool) -> None:
    from meetbot.home import has_desktop
    from meetbot.report import pages

    path = pages.save_page(report.meeting.id, report.render("html"), report.is_personal)
    show(f"Report: {path}")
    # With no desktop, the only browser would be one that takes over the terminal.
    if open_it and (has_desktop() or os.getenv("BROWSER")):
        webbrowser.open(path.as_uri())


def _say_problems(report: "Report") -> None:
    for problem in report.words.problems:
        say(problem)


def conclude(meeting: "Meeting", open_page: bool, as_json: bool = False) -> None:
    """What is shown when a meeting has been read."""
    from meetbot.report.report import Report

    loaded = Report.load(meeting.id)
    if meeting.partial:
        say(f"{meeting.title}: the result is partial, as {meeting.partial}.")
    _say_problems(loaded)
    if as_json:
        return typer.echo(loaded.render("json"), nl=False)
    show(f"{meeting.title} (meeting {meeting.id})")
    show(loaded.summary)
    for nudge in () if meeting.live else meeting.nudges:  # a live host's screen may be shared
        show(f"{clock(nudge.t)}  {nudge.text}")
    return save_page(loaded, open_page)


def report(
    meeting_id: MeetingId = None,
    form: Annotated[
        ReportFormat | None,
        typer.Option(
            "--format", help="html, unless FILE's ending says otherwise.", case_sensitive=False
        ),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE")] = None,
    transcript: options.Transcript = None,
    chat: options.Chat = None,
    started: options.Started = None,
    chat_offset: options.ChatOffset = None,
    chat_session: options.ChatSession = None,
    open_page: options.Open = True,
) -> None:
    """Give a meeting's report as one offline page, or as JSON or CSV."""
    from meetbot.home import write_private
    from meetbot.meeting import UNFINISHED
    from meetbot.report.report import Report
    from meetbot.store.store import Store
    from meetbot.words.attach import attach_words

    with Store() as store:
        meeting = store.meeting(meeting_id)
        before = copy.deepcopy(meeting)
        # Zoom's transcript often comes later.
        attach_words(meeting, transcript, chat, started, chat_offset, chat_session)
        if meeting != before and meeting.partial != UNFINISHED:
            store.save(meeting, is_stored=True)
        loaded = Report.of(store, meeting)
    _say_problems(loaded)
    form = form or _FORMATS.get(output.suffix.lower() if output else "", "html")
    if output:
        write_private(output, loaded.render(form).encode())
    elif form == "html" and sys.stdout.isatty():
        save_page(loaded, open_page)
    else:
        typer.echo(loaded.render(form).encode(), nl=False)


def rehearse(meeting_id: MeetingId = None, as_json: options.Json = False) -> None:
    """Show when each sensitivity would have nudged."""
    from meetbot.nudges import policy, thresholds
    from meetbot.report.report import Report

    loaded = Report.load(meeting_id)
    meeting = loaded.meeting
    outcomes = {
        name: policy.rehearse(loaded.readings, name, meeting.index)
        for name in thresholds.SENSITIVITIES
    }
    if as_json:
        listed = {name: [nudge._asdict() for nudge in nudges] for name, nudges in outcomes.items()}
        typer.echo(json.dumps({"id": meeting.id, **listed}))
        return
    show(f"{meeting.title} (meeting {meeting.id})")
    for name, nudges in outcomes.items():
        used = " (used)" if name == meeting.sensitivity else ""
        show(f"{name}{used}: {counted(len(nudges), 'nudge')}")
        for nudge in nudges:
            show(f"  {clock(nudge.t)}  {nudge.text}")
