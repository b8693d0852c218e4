"""Seeing and erasing what is stored about a meeting or a person."""

import json
import re
from collections.abc import Collection, Sequence
from dataclasses import asdict
from typing import Any

import sqlalchemy as sa

from meetbot.errors import MeetbotError
from meetbot.individuals.names import fits, is_same, mark, words_of
from meetbot.meeting import Meeting
from meetbot.report.pages import remove_pages
from meetbot.store.schema import people
from meetbot.store.store import Store

ERASED_TITLE = "Title erased"
_NAMESAKE = re.compile(r"\(\d+\)$")


def _stored_names(store: Store, given: str, meetings: Sequence[Meeting]) -> set[str]:
    """Every way in which one person's name is stored. A name that fits two people is refused."""
    if not words_of(given):
        raise MeetbotError("That name is empty. Give --person the name as the report shows it.")
    ids = {meeting.id for meeting in meetings}
    with store.transaction() as connection:
        stored = connection.execute(sa.select(people.c.meeting, people.c.name).distinct())
        fitting = {name for meeting, name in stored if meeting in ids and fits(given, name)}
    if exact := {name for name in fitting if is_same(given, name)}:
        return exact
    if len({tuple(sorted(words_of(name))) for name in fitting}) > 1:
        raise MeetbotError(f"{given} may be {' or '.join(sorted(fitting))}. Give the whole name.")
    return fitting


def _without_blanks(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def _as_text(value: object) -> str:
    return json.dumps(value, default=str, ensure_ascii=False) + "\n"


def export_meeting(store: Store, meeting: Meeting) -> str:
    """Every stored value, as JSON."""
    facts = asdict(meeting) | {
        "talk": [talker._asdict() for talker in meeting.talk],
        "nudges": [n._asdict() | {"delivery": meeting.deliveries.get(n)} for n in meeting.nudges],
        "deliveries": None,
        "taken_over": None,
        "readings": [_without_blanks(reading._asdict()) for reading in store.readings(meeting)],
        "people": [_without_blanks(reading._asdict()) for reading in store.people(meeting)],
    }
    return _as_text(_without_blanks(facts))


def export_person(store: Store, given: str, meetings: Sequence[Meeting]) -> str:
    """One person's rows, and nobody else's, as JSON."""
    stored, found = _stored_names(store, given, meetings), []
    names = {name for name in stored if _NAMESAKE.findall(name) == _NAMESAKE.findall(given)}
    for meeting in meetings:
        if rows := [_without_blanks(r._asdict()) for r in store.people(meeting) if r.name in names]:
            found.append(
                {"id": meeting.id, "title": meeting.title, "held": meeting.when, "readings": rows}
            )
    return _as_text({"person": given, "meetings": found})


def erase_rows(store: Store, names: Collection[str], meetings: Sequence[Meeting]) -> int:
    """Say from how many meetings."""
    touched = 0
    with store.transaction() as connection:
        for meeting in meetings:
            theirs = people.delete().where(people.c.meeting == meeting.id, people.c.name.in_(names))
            if connection.execute(theirs).rowcount:
                remove_pages(meeting.id)
                touched += 1
    return touched


def forget_person(store: Store, given: str, meetings: Sequence[Meeting]) -> int:
    """Erase their rows, and any title or path with their name. Their words are quoted no more."""
    names = _stored_names(store, given, meetings)
    touched = erase_rows(store, names, meetings)
    known_as = names or {given}
    for meeting in meetings:
        files: dict[str, Any] = dict(meeting.files)
        named = [key for key, path in files.items() if any(fits(n, str(path)) for n in known_as)]
        in_title = any(fits(name, meeting.title) for name in known_as)
        if in_title or files.keys() & {"transcript", "chat"} or named:
            meeting.title = ERASED_TITLE if in_title else meeting.title
            for key in named:
                del meeting.files[key]  # type: ignore[misc]
            for name in known_as:
                mark(meeting, name)
            store.save(meeting, is_stored=True)
            remove_pages(meeting.id)
    store.compact()
    return touched
