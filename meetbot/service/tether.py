"""Ties a running meeting to its row, so that it obeys Slack and the dashboard."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from meetbot.errors import MeetbotError
from meetbot.run import Run
from meetbot.service.jobs import BEAT_EVERY, Jobs

LOOK_EVERY = 0.5


async def _follow(run: Run, jobs: Jobs, attempt: int) -> None:
    job_id, loop = run.meeting.id, asyncio.get_running_loop()
    agreed, beat_at = run.controls.orders, loop.time()
    while True:
        with contextlib.suppress(MeetbotError):  # a database out of reach never stops a meeting
            state = await asyncio.to_thread(jobs.get, job_id)
            if not state or state.attempt != attempt:  # forgotten, or taken over
                return run.abandon()
            if state.orders != agreed:
                run.controls.orders = agreed = state.orders
                run.follow_orders()
            elif (given := run.controls.orders) != agreed:  # in the call's chat or the terminal
                await asyncio.to_thread(jobs.change, job_id, orders=given)
                agreed = given
            if loop.time() - beat_at >= BEAT_EVERY:
                await asyncio.to_thread(jobs.change, job_id)
                beat_at = loop.time()
        await asyncio.sleep(LOOK_EVERY)


@contextlib.asynccontextmanager
async def tethered(run: Run, jobs: Jobs, attempt: int) -> AsyncIterator[None]:
    if state := jobs.get(run.meeting.id):  # a pause outlasts a takeover from its first frame
        run.controls.orders = state.orders
        run.follow_orders()
    following = asyncio.create_task(_follow(run, jobs, attempt))
    try:
        yield
    finally:
        following.cancel()
