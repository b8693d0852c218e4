"""Situations 26 and 27, and the webhooks."""

import asyncio
import hmac
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

import meetbot
from meetbot.individuals.readings import PersonReading
from meetbot.store.store import Store
from tests.support.rooms import Scripted

HOSTILE = "=1+1 <!channel> @everyone <users/all> <script> [x](y) \x1b[2J"
KINDS = ("discord", "teams", "google_chat", "generic")


@pytest.fixture
def hooks(monkeypatch):
    """Every kind of webhook, each named private, and what each has been sent."""
    received, statuses = {}, []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            received[self.path.split("/")[1]] = body, self.headers
            self.send_response(statuses.pop(0) if statuses else 204)
            self.send_header("Retry-After", "0.25")
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        for kind in KINDS:
            url = f"http://127.0.0.1:{server.server_port}/{kind}/hunter2"
            monkeypatch.setenv(f"MEETBOT_WEBHOOKS_{kind.upper()}__URL", url)
            monkeypatch.setenv(f"MEETBOT_WEBHOOKS_{kind.upper()}__PRIVATE", "true")
        monkeypatch.setenv("MEETBOT_WEBHOOKS_GENERIC__SECRET", "key")
        yield received, statuses
        server.shutdown()


def gap_nudge(bot):
    return bot.run(Scripted([np.zeros((64, 64, 3), np.uint8)] * 4, 30, live=True))


@pytest.mark.parametrize("status", [429, 500])
def test_26_a_stale_nudge_is_dropped_and_the_report_still_arrives_and_says_so(
    slack, monkeypatch, status
):
    monkeypatch.setattr("meetbot.channels.delivery.NUDGE_PATIENCE", 1)
    monkeypatch.setattr("meetbot.channels.delivery.FIRST_PAUSE", 0.2)
    bot = meetbot.Bot(signals="behaviour", terminal=None)

    @bot.event
    async def on_start(meeting):
        slack.outages += [429, 500, 500] if status == 429 else [500] * 5

    meeting = gap_nudge(bot)
    assert (meeting.duration, slack.messages, slack.outages) == (90, [], [])
    assert b"dropped, as Slack could not be reached in time" in slack.files[-1]["content"]


def test_27_text_stays_text_in_every_channel(hooks, slack):
    meeting = meetbot.Meeting(HOSTILE, True, "behaviour", "attention", "normal")
    bot = meetbot.Bot()
    for channel in (*bot.channels[1:], bot.channel_to(f"slack:{slack.HOST}")):
        asyncio.run(channel.send_nudge(meeting, meetbot.Nudge(1, "drop", HOSTILE)))
    discord, teams, google_chat, generic = (json.loads(hooks[0][kind][0]) for kind in KINDS)
    assert discord["allowed_mentions"] == {"parse": []}
    assert "\\@everyone \\<users/all\\> \\<script\\> \\[x\\](y)" in discord["content"]
    (block,) = teams["attachments"][0]["content"]["body"]
    assert block["inlines"] == [{"type": "TextRun", "text": HOSTILE}]
    assert "<" not in google_chat["text"] + slack.messages[0]["text"]
    assert "mrkdwn" not in json.dumps(slack.messages[0]["blocks"])

    body, headers = hooks[0]["generic"]
    signed = hmac.digest(b"key", f"{headers['X-Meetbot-Timestamp']}.".encode() + body, "sha256")
    assert (generic["text"], headers["X-Meetbot-Signature"]) == (HOSTILE, f"v1={signed.hex()}")


def test_27_a_name_a_title_and_a_chat_line_stay_text_in_reports_and_the_terminal(command, tmp_path):
    (tmp_path / "chat.txt").write_text(f"00:00:01\tGuest 1:\t{HOSTILE}\n" * 5)
    meeting = meetbot.Meeting(HOSTILE, True, "behaviour", "attention", "normal", True, duration=900)
    with Store() as store:
        meeting.files["chat"] = str(tmp_path / "chat.txt")
        store.save(
            meeting,
            [meetbot.Reading(0, 4, 0, meetbot.Gap.TOO_FEW)],
            [PersonReading(HOSTILE, 0, 1, 1)],
        )
    page = command("report")[1]
    assert (page.count("&lt;script&gt;") >= 4, "<script" in page) == (True, False)
    assert "=1+1" not in command("report", "--format", "csv")[1]
    assert "<script> [x](y)  [2J" in command("list")[1]


def test_a_webhook_gets_nudges_only_once_it_is_named_private(hooks, monkeypatch, caplog):
    monkeypatch.delenv("MEETBOT_WEBHOOKS_DISCORD__PRIVATE")
    monkeypatch.setattr("meetbot.channels.delivery.FIRST_PAUSE", 0.01)
    hooks[1].extend([429, 404])
    meeting = gap_nudge(meetbot.Bot(signals="behaviour"))
    assert set(hooks[0]) == set(KINDS[1:])
    assert [outcome.count(" and ") for outcome in meeting.deliveries.values()] == [1]
    assert "refused (HTTP 404)" in caplog.text
    assert "hunter2" not in caplog.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[webhooks.discord]\nurl = "http://example.com/hunter2"', "https://"),
        ('[webhooks.generic]\nurl = "https://example.com/hunter2"', "needs a secret"),
        ('[webhooks.teams]\nurl = "https://example.com/hunter2"\nprivat = true', "teams.privat"),
    ],
)
def test_a_webhook_that_is_set_up_wrongly_says_how(home, text, cause):
    home.mkdir()
    (home / "settings.toml").write_text(text)
    with pytest.raises(meetbot.MeetbotError, match=cause) as error:
        meetbot.Bot()
    assert "hunter2" not in str(error.value)
