"""Seeing and erasing what is stored about a meeting or a person."""

import json
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field
from itertools import filterfalse
from typing import Any

import sqlalchemy as sa

from meetbot.home import below_user_folder
from meetbot.individuals.finding import is_named_in, names_meant
from meetbot.individuals.marks import Marks, erase_text, leave_out
from meetbot.individuals.names import fits, is_misread, may_fit, namesake_number, words_of
from meetbot.meeting import Meeting
from meetbot.report.pages import remove_pages
from meetbot.store.marked import ERASED_TITLE
from meetbot.store.schema import jobs, people
from meetbot.store.store import Store
from meetbot.words.files import read_files
from meetbot.words.words import Words


@dataclass
class Erasure:
    """What forgetting a person did."""

    scored_in: int = 0
    """In how many meetings they had rows."""
    quoted_in: int = 0
    """In how many a transcript or chat names them."""
    titles: int = 0
    paths: int = 0
    others: set[str] = field(default_factory=set)
    """Stored names that are like theirs, and were kept."""


def _stored_names(store: Store, meetings: Sequence[Meeting]) -> dict[str, set[str]]:
    """By meeting, the names that have rows."""
    names = {meeting.id: set[str]() for meeting in meetings}
    with store.transaction() as connection:
        for row in connection.execute(sa.select(people.c.meeting, people.c.name).distinct()):
            if row.meeting in names:
                names[row.meeting].add(row.name)
    return names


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
    names, found = names_meant(given, set().union(*_stored_names(store, meetings).values())), []
    for meeting in meetings:
        if rows := [_without_blanks(r._asdict()) for r in store.people(meeting) if r.name in names]:
            found.append(
                {"id": meeting.id, "title": meeting.title, "held": meeting.when, "readings": rows}
            )
    return _as_text({"person": given, "meetings": found})


def erase_rows(store: Store, names: Collection[str], meetings: Sequence[Meeting]) -> None:
    with store.transaction() as connection:
        for meeting in meetings:
            theirs = people.delete().where(people.c.meeting == meeting.id, people.c.name.in_(names))
            if connection.execute(theirs).rowcount:
                remove_pages(meeting.id)


def _misread_as(given: str, stored: set[str]) -> set[str]:
    """The one name, if any, that a tile's label may have turned theirs into."""
    alike = {name for name in stored if namesake_number(name) == namesake_number(given)}
    misread = {name for name in alike if is_misread(given, name)}
    return misread if len(misread) == 1 else set()


def _forget_in(meeting: Meeting, known_as: set[str], had_rows: bool, done: Erasure) -> None:
    """Mark them, and each title or path with their name."""
    speakers = read_files(meeting).names
    is_quoted = any(fits(name, speaker) for name in known_as for speaker in speakers)
    was_there = had_rows or is_quoted
    leave_out(meeting, known_as, maybe_present=was_there)
    if is_quoted and not meeting.live and (words := Words.of(meeting)).spoken:
        meeting.talk = words.talk

    def is_theirs(label: str) -> bool:
        # Elsewhere, a first name alone is more likely somebody else's.
        return any(
            is_named_in(label, name, False)
            or is_named_in(below_user_folder(label), name, was_there)
            for name in known_as
        )

    titles = list(filter(is_theirs, [meeting.title]))
    paths = [path for path in meeting.files.values() if isinstance(path, str) and is_theirs(path)]
    for text in (*titles, *paths):
        erase_text(meeting, text)
    done.scored_in += had_rows
    done.quoted_in += is_quoted
    done.titles += len(titles)
    done.paths += len(paths)


def _forget_in_jobs(store: Store, known_as: set[str], ids: Collection[str]) -> None:
    """A job's last warning may name somebody, even if the job never became a meeting."""
    with store.transaction() as connection:
        for job in connection.execute(jobs.select()).all():
            for column, blank in (("title", ERASED_TITLE), ("progress", "")):
                if any(is_named_in(job._mapping[column], name, job.id in ids) for name in known_as):
                    connection.execute(jobs.update().filter_by(id=job.id).values({column: blank}))


def forget_person(store: Store, given: str, meetings: Sequence[Meeting]) -> Erasure:
    """Erase their rows, and any title or path with their name. Their words are quoted no more."""
    stored, done = _stored_names(store, meetings), Erasure()
    names = names_meant(given, set().union(*stored.values()))
    # A first name stands for the whole name that it was found in.
    whole = {name for name in names if words_of(given)[0] in words_of(name)}
    known_as = whole if whole and len(words_of(given)) == 1 else {given}
    for meeting in meetings:
        theirs = names & stored[meeting.id]
        if not theirs and meeting.facts.get("read_labels"):
            theirs = _misread_as(given, stored[meeting.id])
        done.others |= {name for name in stored[meeting.id] - theirs if may_fit(given, name)}
        _forget_in(meeting, known_as, bool(theirs), done)
        leave_out(meeting, set(filterfalse(Marks(meeting).cover_rows, theirs)))
        store.save_marks(meeting)
    _forget_in_jobs(store, known_as, stored)
    store.compact()
    return done
