"""The row by which a running meeting is seen and steered, from any process or machine."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import sqlalchemy as sa

from meetbot.commands import Orders
from meetbot.store.database import in_utc
from meetbot.store.schema import jobs
from meetbot.store.store import Store

BEAT_EVERY = 10.0
SILENT_FOR_GOOD = timedelta(minutes=2)
KEPT_FOR = timedelta(hours=12)


class JobState(NamedTuple):
    id: str
    """Also the meeting's."""
    owner: str | None
    title: str
    progress: str
    orders: Orders
    attempt: int
    """Raised by each process that takes the meeting, which tells any earlier one to stop."""
    ended: bool
    beat: datetime

    @property
    def silent_for(self) -> timedelta:
        return datetime.now(UTC) - self.beat

    @property
    def is_running(self) -> bool:
        return not self.ended and self.silent_for < SILENT_FOR_GOOD


class Jobs:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, job_id: str, owner: str | None, title: str) -> None:
        now = datetime.now(UTC)
        row = JobState(job_id, owner, title, "Starting.", Orders(), 0, False, now)
        with self._store.transaction() as connection:
            connection.execute(jobs.delete().where(jobs.c.beat < now - KEPT_FOR))
            connection.execute(jobs.insert(), row._asdict())

    def where(self, *conditions: sa.ColumnElement[bool]) -> list[JobState]:
        with self._store.transaction() as connection:
            rows = connection.execute(jobs.select().where(*conditions).order_by("id")).all()
        return [
            JobState(**row._asdict())._replace(orders=Orders(*row.orders), beat=in_utc(row.beat))
            for row in rows
        ]

    def get(self, job_id: str) -> JobState | None:
        return next(iter(self.where(jobs.c.id == job_id)), None)

    def change(self, job_id: str, **values: object) -> None:
        """Any change but one of orders is also a sign of life."""
        values = values if "orders" in values else values | {"beat": datetime.now(UTC)}
        with self._store.transaction() as connection:
            connection.execute(jobs.update().filter_by(id=job_id).values(values))

    def take(self, job_id: str) -> JobState | None:
        self.change(job_id, attempt=jobs.c.attempt + 1)
        return self.get(job_id)
