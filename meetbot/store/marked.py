"""Keeps what a meeting's marks rule out from being stored, whichever process saves it."""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from meetbot.individuals.marks import REVOCABLE, Marks
from meetbot.meeting import Meeting
from meetbot.report.pages import remove_pages
from meetbot.room.talk import Talker
from meetbot.store.schema import meetings, people

ERASED_TITLE = "Title erased"


def locked_row(connection: sa.Connection, meeting_id: str) -> sa.Row[Any] | None:
    """The stored meeting, which nobody else can change until the transaction ends."""
    # SQLite has no SELECT FOR UPDATE.
    connection.execute(meetings.update().filter_by(id=meeting_id).values(id=meeting_id))
    return connection.execute(meetings.select().filter_by(id=meeting_id)).first()


def take_up_marks(meeting: Meeting, stored: sa.Row[Any]) -> None:
    """Add those that another process has stored since this one loaded the meeting."""
    lasting = {mark for mark in stored.left_out if not mark.startswith(REVOCABLE)}
    if not lasting.issubset(meeting.left_out):
        meeting.left_out = sorted(lasting.union(meeting.left_out))
        meeting.talk = meeting.talk if meeting.live else list(map(Talker._make, stored.talk))


def without_erased(marks: Marks, title: str, files: Mapping[str, object]) -> dict[str, Any]:
    """The columns that may have a name in them."""
    return {
        "title": ERASED_TITLE if marks.erase(title) else title,
        "files": {kind: path for kind, path in files.items() if not marks.erase(str(path))},
    }


def erase_marked(connection: sa.Connection, meeting: Meeting) -> None:
    """The rows of those who are left out, and the pages that were made before they were."""
    marks, own = Marks(meeting), people.c.meeting == meeting.id
    names = connection.scalars(sa.select(people.c.name).where(own).distinct())
    if theirs := list(filter(marks.cover_rows, names)):
        connection.execute(people.delete().where(own, people.c.name.in_(theirs)))
    remove_pages(meeting.id)
