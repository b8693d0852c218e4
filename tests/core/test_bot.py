import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import EntryPoint

import numpy as np
import psutil
import pytest

import meetbot
from tests.support.rooms import Scripted

BLANK = np.zeros((64, 64, 3), np.uint8)


class Noticeboard(meetbot.Channel):
    name = "Noticeboard"

    def __init__(self, private):
        self.private, self.posts = private, []

    async def send(self, text):
        self.posts.append(text)


def plugin(bot):
    bot.add_channel(Noticeboard(private=True))
    bot.add_channel(Noticeboard(private=False))


def test_events_come_in_order_and_survive_a_faulty_handler(caplog):
    bot, heard = meetbot.Bot(signals="behaviour"), []
    for name in ("on_start", "on_reading", "on_nudge", "on_end"):

        async def handler(meeting, *_, name=name):
            heard.append(name)
            raise ValueError

        handler.__name__ = name
        bot.event(handler)
    meeting = bot.run(Scripted([BLANK] * 2, 30, live=True))
    assert heard == ["on_start", "on_reading", "on_reading", "on_nudge", "on_end"]
    assert "The on_nudge handler failed" in caplog.text
    assert meeting.id in bot.report(meeting, "json")
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("meetbot")]


def test_a_handler_that_would_never_run_is_refused():
    async def on_nudges(): ...

    def on_nudge(): ...

    for handler, cause in ((on_nudges, "not an event"), (on_nudge, "async def")):
        with pytest.raises(meetbot.MeetbotError, match=cause):
            meetbot.Bot().event(handler)


def test_a_plugins_private_channel_alone_gets_the_words(monkeypatch):
    found = [EntryPoint("board", f"{__name__}:plugin", "meetbot.plugins")]
    monkeypatch.setattr("meetbot.bot.entry_points", lambda group: found)
    terminal = []
    bot = meetbot.Bot(signals="behaviour", terminal=terminal.append)
    (nudge,) = bot.run(Scripted([BLANK] * 2, 30, live=True)).nudges
    assert [channel.posts for channel in bot.channels] == [[nudge.text], []]
    assert terminal == ["0:30  Message sent by Noticeboard."]


def test_a_cancelled_meeting_is_kept_as_partial():
    bot = meetbot.Bot(signals="behaviour", grid="1x1")

    @bot.event
    async def on_reading(meeting, reading):
        if reading.t == 3:
            asyncio.current_task().cancel()

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(bot.start(Scripted([BLANK] * 99, 1)))
    assert "partial" in bot.report()
    assert bot.report(form="csv").count("\n") == 5


def test_meetings_in_turn_leave_no_thread_or_file_open(dip_video):
    def held():
        bot = meetbot.Bot(every=60)
        with ThreadPoolExecutor() as elsewhere:
            elsewhere.submit(bot.report, bot.run(dip_video)).result()
        return threading.active_count(), len(psutil.Process().open_files())

    first, *later = (held() for _ in range(4))
    assert all(threads <= first[0] and files <= first[1] for threads, files in later)
