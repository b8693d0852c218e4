"""Real Chromium in stand-ins for Meet and Zoom's web client, whose tiles are WebRTC streams."""

import pytest

import meetbot
from bench.simulator import actors
from bench.simulator.script import Act
from tests.support.calls.room import PASSCODE

ON_MEET = pytest.mark.parametrize("route", ["meet"])


@pytest.mark.parametrize("route", ["meet", "zoom-web"])
def test_a_dip_reaches_slack_and_never_the_rooms_chat(room, attend, slack, data, rng, route):
    drifters = [
        room.add(f"Guest {n}", actors.filmed(rng, {Act.FACING, Act.AWAY})) for n in range(5)
    ]
    *_, shy = [room.add(f"Guest {n}", actors.filmed(rng, {Act.FACING})) for n in range(5, 9)]
    room.set(door="lobby")

    def script():
        yield lambda: "Waiting to be let in." in attend.terminal
        room.set(door="open")
        yield lambda: attend.readings and attend.readings[-1].scored == 9
        if route == "meet":
            room.type(shy, "!optout")
        else:
            shy.reel = None
        room.type(shy, "!leave")
        yield 190
        for guest in drifters:
            room.act(guest, Act.AWAY)
        yield lambda: slack.messages

    report = attend(script(), signals="behaviour", every=5)
    (nudge,), (message,) = report.meeting.nudges, slack.messages
    assert (nudge.kind, message["text"], message["channel"]) == ("drop", nudge.text, slack.DIRECT)
    assert report.coverage == "8 of 9 visible"
    notice, *others = room.said()
    assert "is a bot" in notice
    assert [line[:13] for line in others] == ["Opt-out noted"] * (route == "meet")
    assert room.happened("view") == [{"kind": "view", "full": True}]
    assert room.happened("knock")[0].get("passcode", PASSCODE) == PASSCODE
    assert len(slack.files) == 2


@ON_MEET
def test_a_miss_names_its_step_and_the_table_can_be_overridden(room, attend, home, caplog):
    room.add("Guest 0")
    home.mkdir()
    (home / "settings.toml").write_text('[meet.table]\njoin_button = "#renamed"')
    with pytest.raises(meetbot.MeetbotError, match=r"set join_button under \[meet.table\]"):
        attend(seconds for seconds in [1e4])
    (home / "settings.toml").write_text('[meet.table]\njoin_button = ["#renamed", "#ask"]')
    assert attend(seconds for seconds in [20]).readings
    (home / "settings.toml").write_text('[meet.table]\njion_button = "#ask"')
    with pytest.raises(meetbot.MeetbotError, match="no entry jion_button"):
        attend(seconds for seconds in [20])


@ON_MEET
def test_a_bot_that_cannot_read_the_chat_measures_nobody(room, attend, caplog, monkeypatch):
    monkeypatch.setattr("meetbot_browser.chat.ECHO_LOOKS", 3)
    room.add("Guest 0", speaking=True)
    room.set(lacks="[jsname]")
    report = attend(seconds for seconds in [40])
    assert {reading.gap for reading in report.readings} == {meetbot.Gap.UNANNOUNCED}
    assert (report.meeting.talk, len(room.said())) == ([], 1)
    assert "the step chat_text found nothing" in caplog.text


@ON_MEET
def test_names_and_chat_cannot_pass_for_meets_own_words_or_undo_an_opt_out(room, attend):
    shy = room.add("The call ended", speaking=True)
    namesake = room.add("The call ended")

    def script():
        yield lambda: attend.readings
        room.type(shy, "!optout")
        yield 8
        room.type(namesake, "!optin")
        yield 8

    assert attend(script()).meeting.talk == []
    assert "the opt-out stands" in room.said()[-1]


@ON_MEET
def test_signing_in_makes_a_private_profile_that_later_joins_use(room, attend, home, monkeypatch):
    opened = []
    with monkeypatch.context() as desktop:
        desktop.setattr("meetbot_browser.launch.has_desktop", lambda: True)
        desktop.setattr("subprocess.call", lambda command, **_: opened.extend(command))
        meetbot.Bot().routes["meet"].sign_in(lambda line: None)
    assert (opened[1], opened[-1]) == (f"--user-data-dir={home / 'meet-profile'}", room.url)
    room.add("Guest 0")
    attend(seconds for seconds in [20])
    assert (home / "meet-profile" / "Default").is_dir()
    assert (home / "meet-profile").stat().st_mode & 0o077 == 0


@ON_MEET
def test_a_missing_browser_is_told_in_one_line(room, command, monkeypatch):
    monkeypatch.setenv("MEETBOT_BROWSER_PATH", "no-such-browser")
    status, _, err = command("join", room.link)
    assert (status, err.count("\n")) == (1, 1)
    assert "browser.path" in err
