"""`python -m bench.soak.replay VIDEO SPEED`: a video as a live meeting, with each reading's time
and the memory then in use printed. A SPEED of 0 is as fast as it goes."""

import sys
from collections.abc import Generator
from contextlib import closing
from threading import Event

import psutil

import meetbot
from meetbot.geometry import Box


class Replay(meetbot.Recording):
    live = True

    def frames(self, every: float, region: Box | None, stop: Event) -> Generator[meetbot.Frame]:
        speed = float(sys.argv[2])
        with closing(super().frames(every, region, stop)) as frames:
            for frame in frames:
                yield frame
                stop.wait(speed and every / speed)


if __name__ == "__main__":
    bot, process = meetbot.Bot(terminal=None), psutil.Process()

    @bot.event
    async def on_reading(meeting: meetbot.Meeting, reading: meetbot.Reading) -> None:
        print(reading.t, process.memory_info().rss / 1e6, flush=True)

    bot.report(bot.run(Replay(sys.argv[1])))
