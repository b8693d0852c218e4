import asyncio

import pytest

from meetbot import Channel, ChannelBusy, MeetbotError, Nudge
from meetbot.channels.delivery import NUDGE_PATIENCE, Delivery
from tests.support.clock import run_on_fake_clock

NUDGE = Nudge(400.0, "drop", "Try a question.")


class Flaky(Channel):
    name, private = "Pager", True

    def __init__(self, *failures):
        self.failures, self.tries = list(failures), 0

    async def send(self, text):
        self.tries += 1
        if self.failures:
            raise self.failures.pop(0) or await asyncio.sleep(1e6)


def deliver(*channels):
    terminal = []
    outcome, seconds = run_on_fake_clock(Delivery(channels, terminal.append).nudge(None, NUDGE))
    return outcome, seconds, terminal


def test_with_no_other_channel_the_terminal_shows_the_words():
    assert deliver() == ("shown in the terminal", 0, ["6:40  Try a question."])


def test_a_busy_channel_is_tried_again_when_it_asks():
    outcome, seconds, terminal = deliver(Flaky(ChannelBusy("busy", 7), ChannelBusy("busy")))
    assert (outcome, seconds) == ("sent by Pager", pytest.approx(9))
    assert NUDGE.text not in terminal[0]


@pytest.mark.parametrize(
    ("failure", "tries"),
    [
        (ChannelBusy("down"), 5),
        (ChannelBusy("slow down", 90), 1),
        (None, 1),
        (MeetbotError("no"), 1),
        (KeyError("secret"), 1),
    ],
    ids=["down", "long wait", "hangs", "refuses", "crashes"],
)
def test_a_nudge_is_given_up_before_it_is_stale(failure, tries, caplog):
    channel = Flaky(*[failure] * 99)
    outcome, seconds, terminal = deliver(channel)
    assert (channel.tries, terminal) == (tries, ["6:40  Try a question."])
    assert seconds <= NUDGE_PATIENCE + 1e-6
    assert "Pager could not be reached" in outcome
    assert "secret" not in caplog.text
