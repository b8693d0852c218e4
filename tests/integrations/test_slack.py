"""The real Slack client, against a stand-in on loopback."""

import asyncio
import logging
import threading

import av
import pytest

import meetbot


def channel():
    (slack,) = meetbot.Bot().channels
    return slack


def test_watching_a_screen_sends_a_direct_message_and_then_the_report(
    display, slack, dip_video, command, monkeypatch
):
    with av.open(dip_video) as container:
        frames = [frame.to_ndarray(format="bgr24") for frame in container.decode(video=0)]
    display.show(frames[0])

    class Playing(threading.Event):
        """Waiting for the next reading plays the gallery on, and moves a fake clock."""

        shown = 0

        def wait(self, timeout):
            Playing.shown += 1
            display.show(frames[Playing.shown]) if Playing.shown < len(frames) else self.set()

    monkeypatch.setattr("meetbot.run.Event", Playing)
    monkeypatch.setattr("meetbot.sources.screen.monotonic", lambda: 4.0 * Playing.shown)
    status, out, err = command("watch", "--signals", "behaviour")

    assert status == 0
    (message,), (chart, report) = slack.messages, slack.files
    assert message["channel"] == report["channel_id"] == slack.DIRECT
    assert "4 of 5 visible people" in message["text"]
    assert slack.calls.index("chat.postMessage") < slack.calls.index("files.getUploadURLExternal")
    assert chart["content"].startswith(b"\x89PNG")
    assert "1 dip, 1 nudge" in chart["initial_comment"]
    assert b"sent by Slack" in report["content"]
    assert b"partial:" not in report["content"]
    assert "Message sent by Slack" in err
    assert "Attention has been" not in out + err


def test_text_stays_text_and_the_token_stays_out_of_logs(slack, caplog):
    caplog.set_level(logging.DEBUG)
    asyncio.run(channel().send("<!channel> *now* & then"))
    assert slack.messages[0]["text"] == "&lt;!channel&gt; *now* &amp; then"
    assert slack.messages[0]["mrkdwn"] is False
    assert slack.TOKEN not in caplog.text + repr(meetbot.Bot().settings)


@pytest.mark.parametrize(("status", "wait"), [(429, 7), (500, 0), (503, 0)])
def test_an_outage_is_worth_another_try(slack, status, wait):
    slack.outages.append(status)
    with pytest.raises(meetbot.ChannelBusy) as busy:
        asyncio.run(channel().send("Hello"))
    assert busy.value.retry_after == wait


@pytest.mark.parametrize(
    ("setting", "value", "cause"),
    [
        ("USER", "C0GENERAL", "one member ID"),
        ("USER", "U0HOST,U0GUEST", "one member ID"),
        ("USER", "", "one member ID"),
        ("USER", "U0NOBODY", "user_not_found"),
        ("TOKEN", "", "no usable token"),
        ("TOKEN", "xoxb-revoked", "invalid_auth"),
    ],
)
def test_a_wrong_set_up_stops_before_watching(slack, command, monkeypatch, setting, value, cause):
    monkeypatch.setenv(f"MEETBOT_SLACK_{setting}", value)
    status, _, err = command("watch")
    assert (status, err.count("\n"), slack.messages) == (1, 1, [])
    assert cause in err
    assert "xoxb-" not in err
