"""Gives each meeting a process, on this machine."""

import asyncio
import contextlib
import os
import sys
from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import Protocol, Self

from meetbot.service.job import Job
from meetbot.service.jobs import Jobs

MOST_ATTEMPTS = 5
TOO_LATE = timedelta(minutes=10)  # by then a call has moved on, or ended
EXIT_PATIENCE = 45.0
GAVE_UP = "meetbot kept failing in this meeting, and has given up. What it measured is kept."
Notify = Callable[[str | None, str], Awaitable[None]]


class Runner(Protocol):
    async def start(self, job: Job) -> None:
        """Return once the job has a place to run, or raise MeetbotError."""


async def _run_process(job: Job, attempt: int) -> int:
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "meetbot.service.attend", str(attempt)),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.DEVNULL,
        env={"OPENBLAS_NUM_THREADS": "1"} | os.environ,
        start_new_session=True,
    )
    assert process.stdin
    try:
        process.stdin.write(job.as_json() + b"\n")
        return await process.wait()
    finally:
        process.stdin.close()  # which it takes as the sign to leave, as it does if we are killed
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), EXIT_PATIENCE)
        if process.returncode is None:
            process.kill()


async def supervise(job: Job, jobs: Jobs, notify: Notify) -> None:
    """Run a job to its end. A process that crashes is followed by one that carries on."""
    while (before := await asyncio.to_thread(jobs.get, job.id)) and not before.ended:
        too_late = before.silent_for > TOO_LATE and not job.recording
        if before.attempt >= MOST_ATTEMPTS or too_late:
            await asyncio.to_thread(jobs.change, job.id, ended=True, progress=GAVE_UP)
            return await notify(job.owner, GAVE_UP)
        state = await asyncio.to_thread(jobs.take, job.id)
        if state and await _run_process(job, state.attempt) == 0:
            break
    return None


class LocalRunner:
    def __init__(self, jobs: Jobs, notify: Notify) -> None:
        self._jobs, self._notify = jobs, notify
        self._tasks: set[asyncio.Task[None]] = set()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        """Each meeting is left tidily, with its report."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def start(self, job: Job) -> None:
        task = asyncio.create_task(supervise(job, self._jobs, self._notify))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
