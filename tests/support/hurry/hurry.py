"""A plugin that speeds up a call's clock in a job's process and logs readings. It has a command."""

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

    @bot.command()
    async def agenda(context):
        await context.reply(f"Noted! {context.words}")

    @bot.event
    async def on_reading(meeting, reading):
        log = os.open(os.environ["HURRY_LOG"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        os.write(log, f"{meeting.id} {reading.t!r} {time.time()} {os.getppid()}\n".encode())
        os.close(log)
