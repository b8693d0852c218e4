"""`serve` and `worker`, put together from their parts."""

import asyncio
import contextlib
import secrets
import signal
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from meetbot.bot import Bot
from meetbot.channels.delivery import Delivery
from meetbot.dashboard.server import dashboard
from meetbot.errors import MeetbotError
from meetbot.service.desk import Desk
from meetbot.service.job import Job, travelling
from meetbot.service.jobs import Jobs
from meetbot.service.runner import LocalRunner, Notify, Runner
from meetbot.store.store import Store

RETENTION_EVERY = 3600


def _notifier(bot: Bot) -> Notify:
    async def notify(owner: str | None, text: str) -> None:
        await Delivery([bot.channel_to(owner)] if owner else bot.channels, None).tell(text)

    return notify


def _check_the_eu_question(bot: Bot) -> None:
    if bot.settings.eu_work_or_school is None:
        raise MeetbotError(
            "Say first whether participants are at work or school in the EU: run `meetbot init`, "
            "or set eu_work_or_school to true or false."
        )


async def until_signalled(work: Awaitable[None]) -> None:
    task, loop = asyncio.ensure_future(work), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(task.cancel))
    with contextlib.suppress(asyncio.CancelledError):
        await task


async def serve(bot: Bot, terminal: Callable[[str], None]) -> None:
    """Until cancelled."""
    _check_the_eu_question(bot)
    async with contextlib.AsyncExitStack() as stack:
        store = stack.enter_context(Store(bot.settings))
        runner = await stack.enter_async_context(_runner(bot, store))
        desk = Desk(bot, store, runner)
        address = await stack.enter_async_context(dashboard(desk, bot.settings))
        listening = [
            name
            for name, frontend in bot.frontends.items()
            if await stack.enter_async_context(frontend.listening(desk))
        ]
        terminal(f"Taking commands from {' and '.join([*listening, 'the dashboard'])}.")
        terminal(f"The dashboard is at {address}; `meetbot dashboard` gives your link to it.")
        while True:
            await asyncio.sleep(RETENTION_EVERY)
            with contextlib.suppress(MeetbotError):
                await asyncio.to_thread(store.apply_retention)


def _runner(bot: Bot, store: Store) -> contextlib.AbstractAsyncContextManager[Runner]:
    if not bot.settings.database:
        return LocalRunner(Jobs(store), _notifier(bot))
    from meetbot.service.queue import Queue

    return Queue(bot.settings, store, _notifier(bot))


async def work(bot: Bot, meetings: int, terminal: Callable[[str], None]) -> None:
    """Until cancelled."""
    from meetbot.service.queue import Queue

    _check_the_eu_question(bot)
    with Store(bot.settings) as store:
        async with Queue(bot.settings, store, _notifier(bot)) as queue:
            terminal(f"Taking up to {meetings} calls and 1 recording at once.")
            try:
                await queue.work(meetings)
            except* MeetbotError as errors:
                raise errors.exceptions[0] from None


async def enqueue(bot: Bot, recordings: Sequence[dict[str, Any]]) -> list[str]:
    """Leave recordings for the workers, and give the ids that their meetings will have."""
    from meetbot.service.queue import Queue

    settings = travelling(bot.settings)
    jobs = [Job(secrets.token_hex(4), settings, recording=one) for one in recordings]
    with Store(bot.settings) as store:
        async with Queue(bot.settings, store, _notifier(bot)) as queue:
            for job in jobs:
                await queue.start(job)
    return [job.id for job in jobs]
