"""The always-on bot, driven by Slack's real client against the loopback Slack."""

import json
import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import psutil
import pytest

from bench.simulator.script import Act
from meetbot.report.report import Report
from tests.support.calls.room import PASSCODE
from tests.support.rooms import cast
from tests.support.service import call_api, until

ROOT = Path(__file__).parents[2]
JOINING = r"as meeting (\w+)"


@pytest.fixture
def route():
    return "zoom"


def test_from_join_to_nudge_snooze_and_report_while_a_second_user_gets_nothing(
    room, service, slack, rng, home
):
    room.add("Guest 0", role="HOST")
    listeners = [room.add(f"Guest {n}", actor) for n, actor in enumerate(cast(rng, 8), 1)]
    room.set(fps=40)
    service.serve(speed=40, every=4)
    first, second = slack.SECOND, slack.HOST  # so that the installer is the one kept out
    meeting_id = service.ask(first, f"join <{room.link}>", JOINING)[1]
    until(lambda: len(service.readings(meeting_id)) > 50)
    for guest in listeners[:5]:
        room.act(guest, Act.AWAY)
    room.show()
    nudge = until(lambda: next((m for m in slack.messages if m.get("blocks")), None))
    assert (nudge["channel"], "5 of 8" in nudge["text"]) == ("D0SECOND", True)
    assert f"invited by name-of-{first}" in room.said()[0]
    assert "Joined Zoom 84512345678." in slack.told(first)

    for text in ("status", f"leave {meeting_id}", "snooze", "report", f"forget {meeting_id}"):
        service.ask(second, text, "You have no such meeting")
    service.ask(second, "list", "no meetings yet")
    for label in ("Snooze", "Not helpful"):
        slack.press(second, nudge, label)
    theirs, own = service.token(second), service.token(first)
    for path, method, body in (
        (f"meetings/{meeting_id}/report.html", "GET", None),
        (f"meetings/{meeting_id}", "DELETE", None),
        (f"meetings/{meeting_id}/ratings", "POST", {"nudge": "x", "helpful": False}),
        (f"live/{meeting_id}/commands", "POST", {"command": "leave"}),
    ):
        assert call_api(service.site, theirs, path, method, body)[0] == 404
    assert call_api(service.site, theirs, "live")[1]["live"] == []
    assert call_api(service.site, theirs, "meetings")[1]["meetings"] == []
    assert call_api(service.site, own, "live")[1]["live"][0]["snoozed"] is False
    assert "not on meetbot's list" in slack.slash(slack.STRANGER, f"join {room.link}")["text"]

    slack.press(first, nudge, "Helpful")
    slack.press(first, nudge, "Snooze")
    until(lambda: any("No nudges for 15 min" in line for line in slack.told(first)))
    service.ask(first, "status", "Index .* snoozed until")
    service.ask(first, f"Agenda two proofs {meeting_id}", "Noted! two proofs$")
    asked = call_api(
        service.site, own, f"live/{meeting_id}/commands", "POST", {"command": "agenda"}
    )
    assert asked == (200, {"answer": "Zoom 84512345678: Noted! "})
    service.ask(first, "leave", "Leaving")
    chart, page = until(lambda: len(slack.files) == 2 and slack.files)
    assert {chart["channel_id"], page["channel_id"]} == {"D0SECOND"}
    assert (chart["content"][1:4], "1 dip, 1 nudge" in chart["initial_comment"]) == (b"PNG", True)
    assert b"You found it helpful" in page["content"]
    assert len(room.happened("knock")) == len(room.happened("leave")) == 1
    assert not [line for line in slack.told(second) if re.search("Zoom|Attention", line)]

    slack.slash(first, "report")
    until(lambda: len(slack.files) == 4)
    service.ask(first, "list", meeting_id)
    kept = service.output + str(slack.messages) + str((home / "meetbot.db").read_bytes())
    assert not [secret for secret in (PASSCODE, slack.TOKEN, "name-of") if secret in kept]
    service.ask(first, f"forget {meeting_id}", "erased")
    assert meeting_id.encode() not in (home / "meetbot.db").read_bytes()


def test_only_meeting_links_are_opened_and_a_full_server_says_so(room, service, slack, dip_video):
    room.add("Guest 0")
    server = service.serve(most_meetings=1, signals="participation")
    for text in (dip_video, f"file://{dip_video}", f"{room.url}/j/84512345678", "zoom.us.evil/j/1"):
        service.ask(slack.HOST, f"join {text}", "not a Zoom or Google Meet invitation")
    assert (room.events, psutil.Process(server.pid).children()) == ([], [])
    assert "/meetbot join LINK" in json.dumps(slack.slash(slack.HOST, ""))

    meeting_id = service.ask(slack.HOST, f"join {room.link}", JOINING)[1]
    service.ask(slack.HOST, f"join {room.link}", "already in")
    service.ask(slack.SECOND, f"join {room.link}", "busy: it is at its limit of 1")
    until(lambda: service.readings(meeting_id))
    service.ask(slack.HOST, "pause", "Paused")
    (job,) = psutil.Process(server.pid).children()
    assert job.nice() > psutil.Process(server.pid).nice()
    job.kill()
    until(lambda: len(room.happened("knock")) == 2)
    until(lambda: Report.load(meeting_id).meeting.duration > 10)

    server.terminate()
    assert server.wait(60) == 0
    report = Report.load(meeting_id)
    assert (report.meeting.partial, len(slack.files)) == (None, 1)
    assert report.readings[-1].gap == "paused"


def test_being_turned_away_reaches_the_inviter(room, service, slack):
    room.set(door="passcode")
    service.serve()
    service.ask(slack.HOST, f"join {room.link}", "passcode is wrong")
    (shown,) = until(lambda: call_api(service.site, service.token(slack.HOST), "live")[1]["live"])
    assert "passcode is wrong" in shown["progress"]


@pytest.mark.parametrize(
    ("setting", "value", "cause"),
    [("EU_WORK_OR_SCHOOL", "", "in the EU"), ("SLACK_APP_TOKEN", "xapp-stale", "slack.app_token")],
)
def test_serve_does_not_start_until_it_is_set_up(service, monkeypatch, setting, value, cause):
    monkeypatch.setenv(f"MEETBOT_{setting}", value)
    assert service.start("serve", "--port", 0).wait(60) == 1
    assert (service.output.count("\n"), cause in service.output) == (1, True)


def test_init_checks_the_tokens_sends_a_test_and_keeps_them_private(
    slack, command, home, monkeypatch
):
    monkeypatch.delenv("MEETBOT_SLACK_TOKEN")
    monkeypatch.delenv("MEETBOT_SLACK_USER")
    monkeypatch.delenv("MEETBOT_EU_WORK_OR_SCHOOL")
    wrong, right = ([token, "u0host", slack.APP_TOKEN] for token in ("xoxb-typo", slack.TOKEN))
    answers = iter([30, *wrong, *right])
    monkeypatch.setattr("typer.confirm", lambda *_, **__: True)
    monkeypatch.setattr("typer.prompt", lambda *_, **__: next(answers))
    status, _, err = command("init")
    assert (status, len(slack.messages)) == (0, 1)
    assert "invalid_auth" in err
    assert "xoxb-" not in err
    link = urlsplit(re.search(r"https://api\.slack\.com\S+", err)[0])
    manifest = json.loads((ROOT / "manifest/slack.json").read_text())
    assert json.loads(parse_qs(link.query)["manifest_json"][0]) == manifest
    saved = home / "settings.toml"
    assert saved.stat().st_mode & 0o077 == 0
    assert all(part in saved.read_text() for part in (slack.APP_TOKEN, "behaviour", "keep_days"))
    assert "A test message was delivered" in command("doctor")[1]
