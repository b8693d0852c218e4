"""`meetbot export` and `meetbot forget`: seeing and erasing what is stored."""

import os
from pathlib import Path
from typing import Annotated

import typer

from meetbot.cli.terminal import show
from meetbot.errors import MeetbotError
from meetbot.text import counted

Person = Annotated[
    str | None, typer.Option(metavar="NAME", help="One person, in every meeting or only in ID.")
]


def export(
    meeting_id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="The latest by default.")
    ] = None,
    person: Person = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE")] = None,
) -> None:
    """Give all that is stored about a meeting or a person, as JSON."""
    from meetbot.store.rights import export_meeting, export_person
    from meetbot.store.store import Store

    with Store() as store:
        if person is None:
            text = export_meeting(store, store.meeting(meeting_id))
        else:
            meetings = [store.meeting(meeting_id)] if meeting_id else store.meetings()
            text = export_person(store, person, meetings)
    if output:
        with open(output, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(text.encode())
    else:
        typer.echo(text.encode(), nl=False)


def forget(
    meeting_id: Annotated[str | None, typer.Argument(metavar="[ID]")] = None,
    person: Person = None,
    everything: Annotated[bool, typer.Option("--all", help="Every meeting.")] = False,
) -> None:
    """Erase a meeting or a person for good."""
    from meetbot.store import schema
    from meetbot.store.rights import forget_person
    from meetbot.store.store import Store

    chosen = bool(meeting_id and meeting_id.strip())
    if everything == (chosen or person is not None) or (meeting_id is not None and not chosen):
        raise MeetbotError("Say what to forget: a meeting's ID or --person NAME, or else --all.")
    with Store() as store:
        meetings = [store.meeting(meeting_id)] if chosen else store.meetings()
        if person is not None:
            touched = counted(forget_person(store, person, meetings), "meeting")
            show(f"{person} had scores in {touched}. Nothing is stored under that name now.")
        else:
            where = [schema.meetings.c.id == meetings[0].id] if chosen else []
            show(f"Erased {counted(store.forget(*where), 'meeting')}.")
