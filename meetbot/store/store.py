"""Saving and loading meetings."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC
from pathlib import Path
from typing import Any, Self

import sqlalchemy as sa

from meetbot.errors import MeetbotError
from meetbot.home import private_file
from meetbot.meeting import Meeting
from meetbot.nudges.nudge import Nudge
from meetbot.room.reading import Gap, Reading
from meetbot.room.talk import Talker
from meetbot.store import schema

FILE_NAME = "meetbot.db"
WAIT_FOR_OTHERS = 30


def _migrate(connection: sa.Connection, path: Path) -> None:
    from alembic import command, config, util

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", "meetbot.store:migrations")
    # Takes the write lock first, so that a second meetbot waits, and a kill leaves no half schema.
    connection.exec_driver_sql("BEGIN IMMEDIATE")
    try:
        command.upgrade(settings, "head")
    except util.CommandError:
        raise MeetbotError(f"{path} was written by a newer meetbot. Upgrade meetbot.") from None


def _overwrite_what_is_deleted(connection: Any, _: object) -> None:
    connection.execute("PRAGMA secure_delete = ON")


def _row(reading: Reading, meeting: Meeting) -> dict[str, Any]:
    mix = reading.expression and [round(share, 3) for share in reading.expression]
    return reading._asdict() | {"meeting": meeting.id, "expression": mix}


class Store:
    def __init__(self) -> None:
        self.path = private_file(FILE_NAME)
        url = sa.URL.create("sqlite", database=str(self.path))
        self._engine = sa.create_engine(url, connect_args={"timeout": WAIT_FOR_OTHERS})
        sa.event.listen(self._engine, "connect", _overwrite_what_is_deleted)
        with self.transaction() as connection:
            version = sa.text("SELECT version_num FROM alembic_version")
            versioned = sa.inspect(connection).has_table("alembic_version")
            if not versioned or connection.scalar(version) != schema.REVISION:
                _migrate(connection, self.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._engine.dispose()

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        try:
            with self._engine.begin() as connection:
                yield connection
        except sa.exc.DatabaseError as error:
            raise MeetbotError(
                f"{self.path} cannot be used: {error.orig}. What was saved before is kept. "
                "Free some disk space, or set MEETBOT_HOME to another folder."
            ) from None

    def save(self, meeting: Meeting, new_readings: Sequence[Reading] = ()) -> None:
        """Bring the stored meeting up to date, all at once or not at all."""
        meetings, nudges = schema.meetings, schema.nudges
        values = {name: getattr(meeting, name) for name in meetings.c.keys()}  # noqa: SIM118
        told = [
            nudge._asdict() | {"meeting": meeting.id, "delivery": meeting.deliveries.get(nudge)}
            for nudge in meeting.nudges
        ]
        with self.transaction() as connection:
            if not connection.execute(meetings.update().filter_by(id=meeting.id), values).rowcount:
                connection.execute(meetings.insert(), values)
            if new_readings:
                connection.execute(
                    schema.readings.insert(), [_row(r, meeting) for r in new_readings]
                )
            if told:
                connection.execute(nudges.delete().filter_by(meeting=meeting.id))
                connection.execute(nudges.insert(), told)

    def meeting(self, meeting_id: str | None = None) -> Meeting:
        """The meeting with this id, or else the latest."""
        query = schema.meetings.select().order_by(schema.meetings.c.started.desc()).limit(1)
        with self.transaction() as connection:
            latest = connection.execute(query).first()
            if not latest:
                raise MeetbotError(
                    "No meeting is stored yet. Run `meetbot demo` or `meetbot analyze`."
                )
            wanted = meeting_id.strip().lower() if meeting_id else latest.id
            row = connection.execute(query.filter_by(id=wanted)).first()
            if not row:
                raise MeetbotError(f"No meeting has the id {wanted}. The latest is {latest.id}.")
            meeting = Meeting(**row._asdict())
            meeting.started = meeting.started.replace(tzinfo=UTC)  # SQLite drops the zone
            meeting.talk = list(map(Talker._make, meeting.talk))
            told = schema.nudges.select().filter_by(meeting=meeting.id).order_by("t")
            for stored in connection.execute(told).mappings():
                meeting.nudges.append(Nudge._make(stored[name] for name in Nudge._fields))
                if stored["delivery"]:
                    meeting.deliveries[meeting.nudges[-1]] = stored["delivery"]
        return meeting

    def readings(self, meeting: Meeting) -> list[Reading]:
        columns = (schema.readings.c[name] for name in Reading._fields)
        query = sa.select(*columns).filter_by(meeting=meeting.id).order_by("t")
        with self.transaction() as connection:
            rows = map(Reading._make, connection.execute(query).all())
        return [
            row._replace(
                gap=row.gap and Gap(row.gap), expression=row.expression and tuple(row.expression)
            )
            for row in rows
        ]
