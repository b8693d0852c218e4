"""The process that reads one meeting. It takes its Job on standard input."""

import asyncio
import contextlib
import logging
import os
import sys
import threading

from meetbot.bot import Bot, Origin
from meetbot.calls.invitation import Invitation
from meetbot.channels.delivery import Delivery
from meetbot.errors import MeetbotError
from meetbot.run import Abandoned
from meetbot.service.job import Job
from meetbot.service.jobs import Jobs
from meetbot.sources.recording import Recording
from meetbot.store import schema
from meetbot.store.store import Forgotten, Store

log = logging.getLogger("meetbot.job")

NICENESS = 10  # the server that answers commands comes first


class Progress(logging.Handler):
    """Passes each line, and each warning, to whoever invited the bot. Safe from any thread."""

    def __init__(self, job: Job, jobs: Jobs, delivery: Delivery) -> None:
        super().__init__(logging.WARNING)
        self._job, self._jobs, self._delivery = job, jobs, delivery
        self._lines: asyncio.Queue[str | None] = asyncio.Queue()
        self._loop = asyncio.get_running_loop()
        self._passing = asyncio.create_task(self._pass_on())

    def __call__(self, line: str | None) -> None:
        self._loop.call_soon_threadsafe(self._lines.put_nowait, line)

    def emit(self, record: logging.LogRecord) -> None:
        if record.name != Delivery.__module__:  # a failure to send must not be sent
            self(record.getMessage())

    async def _pass_on(self) -> None:
        while line := await self._lines.get():
            with contextlib.suppress(MeetbotError):
                await asyncio.to_thread(self._jobs.change, self._job.id, progress=line)
            if self._job.owner:
                await self._delivery.tell(line)

    async def finish(self) -> None:
        self(None)
        await self._passing


async def attend(job: Job, attempt: int, orphaned: threading.Event) -> None:
    bot = Bot(terminal=None, **job.settings)
    if job.owner:  # the administrator's own channels must not get other hosts' nudges
        bot.channels = [bot.channel_to(job.owner)]

    async def follow_the_parent() -> None:
        while True:
            await asyncio.sleep(0.2)
            if orphaned.is_set():
                bot.abandon() if job.can_move else bot.stop()

    with Store(bot.settings) as store:
        jobs = Jobs(store)
        progress = Progress(job, jobs, Delivery(bot.channels, None))
        logging.getLogger("meetbot").addHandler(progress)
        following = asyncio.create_task(follow_the_parent())
        target = Recording(**job.recording) if job.recording else Invitation(job.invitation or "")
        origin = Origin(job.id, attempt, job.owner, job.inviter, progress)
        last_words = {}
        try:
            await bot.start(target, origin)
        except (Abandoned, Forgotten):
            if not jobs.get(job.id):  # a first save may have come just after the forgetting
                store.forget(schema.meetings.c.id == job.id)
            return
        except MeetbotError as error:
            log.warning("%s", error)
        else:
            last_words = {"progress": ""}  # a warning may have had a name in it
        finally:
            following.cancel()
        await progress.finish()
        jobs.change(job.id, ended=True, **last_words)


def main() -> None:
    if sys.platform != "win32":
        os.nice(NICENESS)
    logging.basicConfig(format="meetbot: %(message)s")
    parent, orphaned = open(0, "rb", buffering=0, closefd=False), threading.Event()  # noqa: SIM115
    job = Job.from_json(parent.readline())

    def wait_for_the_pipe_to_close() -> None:
        parent.read()
        orphaned.set()

    threading.Thread(target=wait_for_the_pipe_to_close, daemon=True).start()
    try:
        asyncio.run(attend(job, int(sys.argv[1]), orphaned))
    except MeetbotError as error:
        sys.exit(f"meetbot: {error}")


if __name__ == "__main__":
    main()
