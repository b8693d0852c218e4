"""Saving and loading meetings."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

import sqlalchemy as sa

from meetbot.errors import MeetbotError
from meetbot.individuals.marks import Marks
from meetbot.individuals.readings import PersonReading
from meetbot.meeting import STOPPED_EARLY, UNFINISHED, Meeting
from meetbot.nudges.nudge import Nudge
from meetbot.report.coverage import measured_share
from meetbot.report.pages import remove_pages
from meetbot.room.reading import Gap, Reading, typical
from meetbot.room.talk import Talker
from meetbot.settings import Settings, load_settings
from meetbot.store import schema
from meetbot.store.database import Database, in_utc
from meetbot.store.marked import erase_marked, locked_row, take_up_marks, without_erased

LONGEST_CALL = timedelta(hours=24)  # for opt-outs from a call whose end the bot did not see


class Forgotten(MeetbotError):  # noqa: N818
    """The meeting was erased while it was being read."""


class Overview(NamedTuple):
    meeting: Meeting
    mean_index: float | None
    coverage: str | None
    measured: float
    """The share of the meeting that had an index, from 0 to 1."""

    def as_data(self) -> dict[str, Any]:
        meeting = self.meeting
        return {
            "id": meeting.id,
            "title": meeting.title,
            "held": meeting.when.isoformat(timespec="seconds"),
            "duration": round(meeting.duration, 2),
            "partial": meeting.partial is not None,
            "mean_index": self.mean_index and round(self.mean_index, 1),
            "coverage": self.coverage,
            "measured": round(self.measured, 4),
            "nudges": len(meeting.nudges),
        }


def _row(reading: Reading, meeting: Meeting) -> dict[str, Any]:
    mix = reading.expression and [round(share, 3) for share in reading.expression]
    return reading._asdict() | {"meeting": meeting.id, "expression": mix}


class Store(Database):
    """Opening it erases what is past the retention period."""

    def __init__(self, settings: Settings | None = None) -> None:
        settings = settings or load_settings()
        self.keep_days = settings.keep_days
        super().__init__(settings.database.get_secret_value() if settings.database else None)
        self.apply_retention()

    def apply_retention(self) -> None:
        stale = schema.optouts.c.changed < datetime.now(UTC) - LONGEST_CALL
        with self.transaction() as connection:
            if connection.execute(schema.optouts.select().where(stale)).first():
                connection.execute(schema.optouts.delete().where(stale))
        if self.keep_days:
            self.forget(schema.meetings.c.started < datetime.now(UTC) - timedelta(self.keep_days))

    def save(
        self,
        meeting: Meeting,
        new_readings: Sequence[Reading] = (),
        new_people: Sequence[PersonReading] = (),
        is_stored: bool = False,
        revised: Sequence[Reading] = (),
    ) -> None:
        """Bring the stored meeting up to date, all at once or not at all."""
        meetings, nudges, owner = schema.meetings, schema.nudges, {"meeting": meeting.id}
        told = [
            n._asdict() | owner | {"delivery": meeting.deliveries.get(n)} for n in meeting.nudges
        ]
        with self.transaction() as connection:
            if stored := locked_row(connection, meeting.id):
                take_up_marks(meeting, stored)
                if meeting.left_out != stored.left_out:
                    erase_marked(connection, meeting)
            elif is_stored:
                raise Forgotten(f"Meeting {meeting.id} has been erased, so meetbot stopped.")
            marks = Marks(meeting)
            values = {name: getattr(meeting, name) for name in meetings.c.keys()}  # noqa: SIM118
            write = meetings.update().filter_by(id=meeting.id) if stored else meetings.insert()
            connection.execute(write, values | without_erased(marks, meeting.title, meeting.files))
            if told:
                connection.execute(nudges.delete().filter_by(**owner))
            people = [r._asdict() | owner for r in new_people if not marks.cover_rows(r.name)]
            if people and is_stored:  # a span that was saved unfinished is replaced
                same = (column == sa.bindparam(column.name) for column in schema.people.primary_key)
                connection.execute(schema.people.delete().where(*same), people)
            for table, rows in (
                (schema.readings, [_row(reading, meeting) for reading in new_readings]),
                (schema.people, people),
                (nudges, told),
            ):
                if rows:
                    connection.execute(table.insert(), rows)
            for reading in revised:
                same_reading = schema.readings.update().filter_by(**owner, t=reading.t)
                connection.execute(same_reading.values(**reading.revisable))

    def save_marks(self, meeting: Meeting) -> None:
        """Store who is left out and erase what was theirs, even while another process reads it."""
        with self.transaction() as connection:
            if not (stored := locked_row(connection, meeting.id)):
                return
            meeting.left_out = sorted({*meeting.left_out, *stored.left_out})
            values = without_erased(Marks(meeting), stored.title, stored.files)
            values |= {"left_out": meeting.left_out} | (
                {} if meeting.live else {"talk": meeting.talk}
            )
            connection.execute(schema.meetings.update().filter_by(id=meeting.id), values)
            erase_marked(connection, meeting)

    def meetings(self, *where: sa.ColumnElement[bool], limit: int | None = None) -> list[Meeting]:
        """The latest to be read comes first."""
        query = schema.meetings.select().where(*where).order_by(sa.desc("started")).limit(limit)
        with self.transaction() as connection:
            found = {row.id: Meeting(**row._asdict()) for row in connection.execute(query)}
            ids = query.with_only_columns(schema.meetings.c.id)
            told, rated = (
                connection.execute(
                    table.select().where(table.c.meeting.in_(ids)).order_by(*table.primary_key)
                ).all()
                for table in (schema.nudges, schema.ratings)
            )
        for meeting in found.values():
            meeting.started = in_utc(meeting.started)
            meeting.held = meeting.held and in_utc(meeting.held)
            meeting.talk = list(map(Talker._make, meeting.talk))
        for row in (row for row in told if row.meeting in found):
            nudge = Nudge._make(row._mapping[name] for name in Nudge._fields)
            found[row.meeting].nudges.append(nudge)
            if row.delivery:
                found[row.meeting].deliveries[nudge] = row.delivery
        for row in (row for row in rated if row.meeting in found):
            found[row.meeting].ratings[row.nudge] = row.helpful
        return list(found.values())

    def meeting(self, meeting_id: str | None = None) -> Meeting:
        """The meeting with this id, or else the latest."""
        wanted = (meeting_id or "").strip().lower()
        if found := self.meetings(*[schema.meetings.c.id == wanted] * bool(wanted), limit=1):
            return found[0]
        if latest := self.meetings(limit=1):
            raise MeetbotError(f"No meeting has the id {wanted}. The latest is {latest[0].id}.")
        raise MeetbotError("No meeting is stored yet. Run `meetbot demo` or `meetbot analyze`.")

    def finished(self, fingerprint: str) -> Meeting | None:
        """The meeting in which this recording was read as far as it goes."""
        same = self.meetings(schema.meetings.c.fingerprint == fingerprint)
        return next((one for one in same if one.partial not in (UNFINISHED, STOPPED_EARLY)), None)

    def overview(self, meeting: Meeting) -> Overview:
        columns = schema.readings.c
        index, names = columns["index"], ("tiles", "scored", "sharing", "class_size")
        seen = [columns[name] for name in names]
        query = sa.select(sa.func.sum(index), sa.func.count(), *seen).group_by(*seen)
        own = columns.meeting == meeting.id
        timeline = sa.select(columns.t, index.is_not(None)).where(own).order_by(columns.t)
        with self.transaction() as connection:
            rows = connection.execute(query.where(own, index.is_not(None))).all()
            moments = connection.execute(timeline).all() if rows else []
        readings = [
            reading
            for _, count, *values in rows
            for reading in [Reading(0, **dict(zip(names, values, strict=True)))] * count
        ]
        if not readings:
            return Overview(meeting, None, None, 0.0)
        mean = sum(total for total, *_ in rows) / len(readings)
        times, has_index = zip(*moments, strict=True)
        measured = measured_share(times, has_index, meeting.duration)
        return Overview(meeting, mean, typical(readings).coverage, measured)

    def _rows(
        self, table: sa.Table, fields: Sequence[str], meeting: Meeting, since: float = 0
    ) -> Sequence[Any]:
        query = sa.select(*(table.c[name] for name in fields)).filter_by(meeting=meeting.id)
        with self.transaction() as connection:
            return connection.execute(
                query.where(table.c.t >= since).order_by(*table.primary_key)
            ).all()

    def readings(self, meeting: Meeting, since: float = 0) -> list[Reading]:
        return [
            row._replace(
                gap=row.gap and Gap(row.gap), expression=row.expression and tuple(row.expression)
            )
            for row in map(
                Reading._make, self._rows(schema.readings, Reading._fields, meeting, since)
            )
        ]

    def people(self, meeting: Meeting) -> list[PersonReading]:
        rows = self._rows(schema.people, PersonReading._fields, meeting)
        return list(map(PersonReading._make, rows))

    def rate(self, meeting: Meeting, nudge: Nudge, helpful: bool) -> None:
        which = {"meeting": meeting.id, "nudge": nudge.key}
        with self.transaction() as connection:
            connection.execute(schema.ratings.delete().filter_by(**which))
            connection.execute(schema.ratings.insert(), which | {"helpful": helpful})

    def forget(self, *where: sa.ColumnElement[bool]) -> int:
        """Erase meetings and their saved reports, and say how many."""
        with self.transaction() as connection:
            doomed = connection.scalars(sa.select(schema.meetings.c.id).where(*where)).all()
            for meeting_id in doomed:
                remove_pages(meeting_id)
                for table in (schema.meetings, schema.jobs):
                    connection.execute(table.delete().filter_by(id=meeting_id))
        if doomed:
            self.compact()
        return len(doomed)
