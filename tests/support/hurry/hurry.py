"""A plugin that speeds a call's clock up inside a job's process, and logs each reading."""

import itertools
import os
import threading
import time

import meetbot.calls.visit
import meetbot.run


def setup(bot):
    speed, waited, ticks = float(os.environ["HURRY"]), [0.0], itertools.count()

    class Hurried(threading.Event):
        def wait(self, timeout):
            waited[0] += timeout
            return super().wait(timeout / speed)

    meetbot.run.Event = Hurried
    meetbot.calls.visit.monotonic = lambda: waited[0] + 1e-6 * next(ticks)

    @bot.event
    async def on_reading(meeting, reading):
        log = os.open(os.environ["HURRY_LOG"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        os.write(log, f"{meeting.id} {reading.t!r} {time.time()} {os.getppid()}\n".encode())
        os.close(log)
