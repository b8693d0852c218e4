"""Opening the database, and bringing it up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from typing import Any, Self

import sqlalchemy as sa

from meetbot.errors import MeetbotError
from meetbot.home import private_file
from meetbot.store import schema

FILE_NAME = "meetbot.db"
WAIT_FOR_OTHERS = 30
SCHEMA_LOCK = 0x6D656574
_KEPT = "What was saved before is kept."
_POSTGRESQL_REMEDY = f"{_KEPT} Check the database setting and the server."


def in_utc(moment: datetime) -> datetime:
    """SQLite drops the zone."""
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _configure(connection: Any, _: object) -> None:
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute("PRAGMA foreign_keys = ON")


def _sqlite_remedy(error: BaseException | None) -> str:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:  # the higher bits only add detail
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return f"{_KEPT} Free some disk space, or set MEETBOT_HOME to another folder."
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return f"{_KEPT} Close the other program that has it open."
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return f"{_KEPT} Make it and its folder writable, or set MEETBOT_HOME to another."
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return "The file is damaged. Restore it from a backup, or move it away to start afresh."
        case _:
            return f"{_KEPT} If another program has changed it, restore it from a backup."


def _postgresql(url: str) -> sa.Engine:
    try:
        import psycopg
    except ImportError:
        raise MeetbotError(
            'PostgreSQL needs the extra "postgres". Install meetbot with it.'
        ) from None
    try:
        psycopg.conninfo.conninfo_to_dict(url)
    except psycopg.Error:  # its message would quote the password
        raise MeetbotError(
            "The database's address is malformed. Percent-encode its password."
        ) from None
    # Short limits, so that a database that has gone away cannot hold up a meeting for long.
    connect = partial(psycopg.connect, url, connect_timeout=3, tcp_user_timeout=5000)
    return sa.create_engine(
        "postgresql+psycopg://", creator=connect, pool_pre_ping=True, pool_size=2
    )


class Database:
    """SQLite in meetbot's home, or PostgreSQL at `url`."""

    def __init__(self, url: str | None = None) -> None:
        self.path = None if url else private_file(FILE_NAME)
        self._name = str(self.path or "The PostgreSQL database")
        if url:
            self.engine = _postgresql(url)
        else:
            file = sa.URL.create("sqlite", database=str(self.path))
            self.engine = sa.create_engine(file, connect_args={"timeout": WAIT_FOR_OTHERS})
            sa.event.listen(self.engine, "connect", _configure)
        with self.transaction() as connection:
            version = sa.text("SELECT version_num FROM alembic_version")
            versioned = sa.inspect(connection).has_table("alembic_version")
            if not versioned or connection.scalar(version) != schema.REVISION:
                self._migrate(connection)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.engine.dispose()

    def _migrate(self, connection: sa.Connection) -> None:
        from alembic import command, config, util

        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", "meetbot.store:migrations")
        self.lock(connection)
        try:
            command.upgrade(settings, "head")
        except util.CommandError:
            raise MeetbotError(
                f"{self._name} was written by a newer meetbot. Upgrade meetbot."
            ) from None

    def lock(self, connection: sa.Connection) -> None:
        """For a change of schema: a second meetbot waits, and a kill leaves no half."""
        on_postgresql = f"SELECT pg_advisory_xact_lock({SCHEMA_LOCK})"
        connection.exec_driver_sql("BEGIN IMMEDIATE" if self.path else on_postgresql)

    @contextmanager
    def transaction(self, **options: Any) -> Iterator[sa.Connection]:
        try:
            with self.engine.execution_options(**options).begin() as connection:
                yield connection
        except sa.exc.DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            remedy = _sqlite_remedy(error.orig) if self.path else _POSTGRESQL_REMEDY
            raise MeetbotError(f"{self._name} cannot be used: {cause}. {remedy}") from None

    def compact(self) -> None:
        """Rewrite the files that can hold a name, so that nothing deleted lingers in them."""
        on_postgresql = "VACUUM (FULL, ANALYZE) meetings, people, jobs; VACUUM readings, nudges"
        with self.transaction(isolation_level="AUTOCOMMIT") as connection:
            for statement in ("VACUUM" if self.path else on_postgresql).split(";"):
                connection.exec_driver_sql(statement)
