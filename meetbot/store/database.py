"""Opening the database, and bringing it up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any, Self

import sqlalchemy as sa

from meetbot.errors import MeetbotError
from meetbot.home import private_file
from meetbot.store import schema

FILE_NAME = "meetbot.db"
WAIT_FOR_OTHERS = 30


def in_utc(moment: datetime) -> datetime:
    """SQLite drops the zone."""
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _configure(connection: Any, _: object) -> None:
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute("PRAGMA foreign_keys = ON")


class Database:
    def __init__(self) -> None:
        self.path = private_file(FILE_NAME)
        url = sa.URL.create("sqlite", database=str(self.path))
        self._engine = sa.create_engine(url, connect_args={"timeout": WAIT_FOR_OTHERS})
        sa.event.listen(self._engine, "connect", _configure)
        with self.transaction() as connection:
            version = sa.text("SELECT version_num FROM alembic_version")
            versioned = sa.inspect(connection).has_table("alembic_version")
            if not versioned or connection.scalar(version) != schema.REVISION:
                self._migrate(connection)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._engine.dispose()

    def _migrate(self, connection: sa.Connection) -> None:
        from alembic import command, config, util

        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", "meetbot.store:migrations")
        # Takes the write lock first, so that a second meetbot waits and a kill leaves no half.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        try:
            command.upgrade(settings, "head")
        except util.CommandError:
            raise MeetbotError(
                f"{self.path} was written by a newer meetbot. Upgrade meetbot."
            ) from None

    @contextmanager
    def transaction(self, **options: Any) -> Iterator[sa.Connection]:
        try:
            with self._engine.execution_options(**options).begin() as connection:
                yield connection
        except sa.exc.DatabaseError as error:
            raise MeetbotError(
                f"{self.path} cannot be used: {error.orig}. What was saved before is kept. "
                "Free some disk space, or set MEETBOT_HOME to another folder."
            ) from None

    def compact(self) -> None:
        """Rewrite the file, so that nothing deleted lingers in it."""
        with self.transaction(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql("VACUUM")
