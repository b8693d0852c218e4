"""`meetbot export` and `meetbot forget`: seeing and erasing what is stored."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from meetbot.cli.terminal import show
from meetbot.errors import MeetbotError
from meetbot.home import write_private
from meetbot.text import counted, listed

if TYPE_CHECKING:
    from meetbot.store.rights import Erasure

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
        write_private(output, text.encode())
    else:
        typer.echo(text.encode(), nl=False)


def _account(person: str, done: "Erasure", meetings: int) -> list[str]:
    counts = {"title": done.titles, "path": done.paths}
    erased = ["their scores"] if done.scored_in else []
    erased += [counted(number, noun) for noun, number in counts.items() if number]
    lines = [
        f"{person} had scores in {counted(done.scored_in, 'meeting')}, and was in the transcript "
        f"or chat of {done.quoted_in or 'none'}.",
        f"Erased {listed(erased)}." if erased else "Nothing was stored under that name.",
    ]
    if meetings:
        lines.append(f"The reports of {counted(meetings, 'meeting')} will not quote or name them.")
    if done.others:
        lines.append(
            f"Kept, as they may be somebody else: {listed(sorted(done.others))}. "
            "To erase one, give --person that name."
        )
    return lines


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
            for line in _account(person, forget_person(store, person, meetings), len(meetings)):
                show(line)
        else:
            where = [schema.meetings.c.id == meetings[0].id] if chosen else []
            show(f"Erased {counted(store.forget(*where), 'meeting')}.")
