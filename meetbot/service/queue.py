"""Meetings and recordings on several machines, through Procrastinate's queue in PostgreSQL."""

import asyncio
import base64
import contextlib
import hashlib
import logging
from collections.abc import Awaitable
from dataclasses import replace
from typing import Self

from meetbot.errors import MeetbotError
from meetbot.service.job import Job
from meetbot.service.jobs import Jobs
from meetbot.service.runner import Notify, supervise
from meetbot.settings import Settings
from meetbot.store.store import Store

try:
    import procrastinate
    from cryptography.fernet import Fernet, InvalidToken
except ImportError:
    raise MeetbotError('Workers need the extra "postgres". Install meetbot with it.') from None

log = logging.getLogger(__name__)

CALLS, RECORDINGS, UPKEEP = "calls", "recordings", "upkeep"
HEARTBEAT, STALLED_AFTER = 3.0, 15.0
PICK_UP_LOOKS, LOOK_EVERY = 40, 0.25
NO_WORKER = "meetbot is busy: no worker is free. Try again when a meeting has ended."


class Queue:
    def __init__(self, settings: Settings, store: Store, notify: Notify) -> None:
        if not (settings.database and settings.secret):
            raise MeetbotError(
                "Workers need PostgreSQL. Set database, and the same secret, on every machine."
            )
        self._store, self._jobs, self._notify = store, Jobs(store), notify
        key = hashlib.sha256(b"jobs " + settings.secret.get_secret_value().encode()).digest()
        self._seal = Fernet(base64.urlsafe_b64encode(key))
        connector = procrastinate.PsycopgConnector(
            conninfo=settings.database.get_secret_value(), min_size=1, max_size=4
        )
        self._app = app = procrastinate.App(connector=connector)
        # Retried only when its worker is stopped, so that another takes it over.
        self._read = app.task(name="read", retry=procrastinate.RetryStrategy(wait=1))(self._run)
        rescue = app.task(name="rescue", queue=UPKEEP, queueing_lock="rescue")(self._rescue)
        app.periodic(cron="* * * * * */5")(rescue)
        logging.getLogger("procrastinate").setLevel(logging.CRITICAL)

    async def __aenter__(self) -> Self:
        await asyncio.to_thread(self._create_tables)
        await self._app.open_async()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._app.close_async()

    def _create_tables(self) -> None:
        with self._store.transaction() as connection:
            self._store.lock(connection)
            if not connection.exec_driver_sql("SELECT to_regclass('procrastinate_jobs')").scalar():
                connection.exec_driver_sql(self._app.schema_manager.get_schema().replace("%", "%%"))

    async def start(self, job: Job) -> None:
        sealed = self._seal.encrypt(replace(job, can_move=True).as_json()).decode()
        deferring = self._read.configure(queue=RECORDINGS if job.recording else CALLS)
        try:
            number = await deferring.defer_async(job_id=job.id, sealed=sealed)
        except procrastinate.exceptions.ConnectorException:
            raise MeetbotError("The queue cannot be reached. Check the database.") from None
        if job.recording:
            return
        for _ in range(PICK_UP_LOOKS):
            await asyncio.sleep(LOOK_EVERY)
            state = await asyncio.to_thread(self._jobs.get, job.id)
            if not state or state.attempt or state.ended:
                return
        # A call cannot wait its turn.
        if await self._app.job_manager.cancel_job_by_id_async(number, delete_job=True):
            raise MeetbotError(NO_WORKER)

    async def _run(self, job_id: str, sealed: str) -> None:
        try:
            job = Job.from_json(self._seal.decrypt(sealed))
        except InvalidToken:
            problem = "A worker has another secret than the server. Give them the same one."
            log.warning("%s", problem)
            return await asyncio.to_thread(self._jobs.change, job_id, ended=True, progress=problem)
        if job.recording and not await asyncio.to_thread(self._jobs.get, job.id):
            await asyncio.to_thread(self._jobs.add, job.id, None, "")
        return await supervise(job, self._jobs, self._notify)

    async def _rescue(self, timestamp: int) -> None:
        manager = self._app.job_manager
        for job in await manager.get_stalled_jobs(
            task_name="read", seconds_since_heartbeat=STALLED_AFTER
        ):
            await manager.retry_job(job)

    async def work(self, meetings: int) -> None:
        """Until cancelled. Recordings have a place of their own, so they never hold up a call."""
        async with asyncio.TaskGroup() as group:
            for queue, places in ((CALLS, meetings), (RECORDINGS, 1), (UPKEEP, 1)):
                worker = self._app.run_worker_async(
                    queues=[queue],
                    concurrency=places,
                    delete_jobs="always",
                    install_signal_handlers=False,
                    shutdown_graceful_timeout=0,
                    update_heartbeat_interval=HEARTBEAT,
                    fetch_job_polling_interval=2,
                )
                group.create_task(self._for_ever(worker))

    async def _for_ever(self, worker: Awaitable[None]) -> None:
        with contextlib.suppress(procrastinate.exceptions.ConnectorException):
            await worker
        raise MeetbotError("The worker lost its database. Start it again.")
