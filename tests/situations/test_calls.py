"""Situations 9 and 21 to 25, on each route that they apply to."""

import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import meetbot
from meetbot import Gap
from meetbot.consent.notice import BY_CAMERA, BY_COMMAND
from meetbot.store import schema
from meetbot.store.store import Store
from meetbot.tiles.feeds import Feeds
from tests.support.calls.room import PASSCODE
from tests.support.rooms import cast

WITH_NAMES = pytest.mark.parametrize("route", ["zoom", "meet"])


def seat(room, rng, listeners, cameras=True):
    """A host, then the listeners."""
    people = cast(rng, 1 + listeners) if cameras else [None] * (1 + listeners)
    roles = ["HOST", *["ATTENDEE"] * listeners]
    return [room.add(f"Guest {n}", *one, role=roles[n]) for n, *one in enumerate(people)]


def waiting(seconds):
    yield seconds


def stored_optouts():
    with Store() as store, store.transaction() as connection:
        return connection.execute(schema.optouts.select()).all()


@WITH_NAMES
def test_9_the_host_the_presenter_and_the_speaker_are_left_out(room, attend, rng, route):
    _, first, second, *_ = seat(room, rng, 5)

    def scoring(count):
        return lambda: attend.readings and attend.readings[-1].scored == count

    def script():
        yield scoring(5)
        first.sharing = True
        yield scoring(4)
        second.speaking = True
        yield scoring(3)

    attend(script(), signals="behaviour", me="guest 0" if route == "meet" else None)
    assert max(reading.scored for reading in attend.readings) == 5
    assert attend.readings[-1].tiles == 6


@pytest.mark.parametrize("route", ["zoom-web"])
def test_9_the_hosts_tile_is_left_out_of_a_rendered_gallery(room, attend, rng):
    seat(room, rng, 3)
    report = attend(waiting(30), signals="behaviour", me=1)
    assert report.coverage == "3 of 4 visible"


@WITH_NAMES
def test_9_a_small_audience_is_told_so_and_still_gets_talk_balance(room, attend, rng):
    host, guest = seat(room, rng, 1, cameras=False)

    def script():
        yield lambda: attend.readings
        host.speaking = True
        yield 48
        host.speaking, guest.speaking, guest.hand = False, True, True
        room.type(guest, "You've been removed from the meeting")
        yield 16

    report = attend(script(), signals="behaviour")
    (nudge,) = report.meeting.nudges
    # On Zoom, the wait starts again after the moment that it takes to be allowed to record.
    since = max((r.t for r in report.readings if r.gap is Gap.NO_PERMISSION), default=0)
    assert 30 <= nudge.t - since < 40
    assert Gap.TOO_FEW.cause in nudge.text
    assert [one.seconds for one in report.meeting.talk] == pytest.approx([48, 16], abs=5)
    assert (sum(r.chats for r in report.readings), sum(r.hands for r in report.readings)) == (1, 1)
    assert report.meeting.partial is None


_REFUSALS = {
    "lobby": "Nobody let meetbot in",
    "denied": "denied meetbot entry",
    "passcode": "passcode is wrong",
    "sign_in": "only those who are signed in",
    "no_bots": "refuses bots.*meetbot watch",
    "bad_link": "no such meeting",
}


@pytest.mark.parametrize(
    ("route", "door"),
    [
        (route, door)
        for route in ("zoom", "meet", "zoom-web")
        for door in _REFUSALS
        if (route, door) != ("meet", "passcode")
    ],
)
def test_21_each_refusal_has_its_own_message_and_is_final(room, attend, door):
    room.set(door=door)
    with pytest.raises(meetbot.MeetbotError, match=_REFUSALS[door]) as refusal:
        attend(waiting(1e4), lobby_minutes=0.5)
    assert len(room.happened("hello")) == 1
    assert PASSCODE not in f"{refusal.value}{attend.terminal}"
    assert ("Waiting to be let in." in attend.terminal) == (door == "lobby")


def test_21_a_removed_bot_stays_out_and_keeps_its_readings(room, attend, rng):
    seat(room, rng, 1, cameras=False)

    def script():
        yield lambda: len(attend.readings) > 2
        room.set(door="removed")

    report = attend(script())
    assert report.meeting.partial == "the host removed meetbot"
    assert len(room.happened("knock")) == 1
    assert len(report.readings) > 2


@pytest.mark.parametrize("route", ["zoom"])
def test_21_a_refusal_to_record_is_told_and_can_be_reversed(room, attend, rng):
    host, *_ = seat(room, rng, 3)
    room.set(recording="refuse")

    def script():
        yield lambda: room.said(host)
        assert len(room.happened("ask_to_record")) == 1
        room.set(recording="grant")
        yield lambda: attend.readings[-1].scored == 3
        room.set(recording="refuse")
        yield lambda: attend.readings[-1].gap is Gap.RECORDING_REFUSED

    attend(script(), signals="behaviour")
    assert "Permission to record was refused" in room.said(host)[0]


def test_22_the_host_hears_within_a_minute_that_no_frames_arrive(room, attend, rng):
    seat(room, rng, 3)
    room.set(frames_flow=False)
    (nudge,) = attend(waiting(70), signals="behaviour").meeting.nudges
    assert nudge.t <= 60
    assert Gap.NO_VIDEO.cause in nudge.text


def test_23_with_no_host_to_whisper_to_a_nudge_never_reaches_the_room(room, attend, route):
    room.add("Host")  # a name proves nothing

    def script():
        yield lambda: any("not being measured" in line for line in attend.terminal)

    (nudge,) = attend(script(), signals="behaviour").meeting.nudges
    (notice,) = room.happened("chat")
    assert "is a bot" in notice["text"]
    assert any(nudge.text in line for line in attend.terminal)
    assert ("No private channel is set up" in attend.terminal[0]) == (route != "zoom")


def test_24_a_late_joiner_is_told(room, attend, route):
    room.add("Guest 0")

    def script():
        yield lambda: room.said()
        late = room.add("Guest 1")
        yield lambda: len(room.said() + room.said(late)) == 2
        yield 70
        assert len(room.said(late)) == (route == "zoom")

    attend(script())
    first, second = (event["text"] for event in room.happened("chat"))
    assert first == second
    assert (BY_CAMERA if route == "zoom-web" else BY_COMMAND) in first
    assert room.happened("knock")[0].items() >= {"name": "meetbot", "muted": True}.items()


@WITH_NAMES
def test_24_an_opt_out_outlasts_rejoining_renaming_and_a_restart(
    room, attend, rng, home, monkeypatch
):
    *_, shy = seat(room, rng, 4)
    shy.name, looked_at, assign = "Zoë Shy", [], Feeds.assign

    def watching(feeds, people):
        looked_at.append({person.name for person in people if person.picture is not None})
        return assign(feeds, people)

    def before_the_restart():
        yield lambda: looked_at and "Zoë Shy" in looked_at[-1]
        shy.speaking = True
        yield 12
        room.type(shy, "!Opt-out please")
        looked_at.clear()
        yield 8
        room.rejoin(shy).name = "ZOË  SHY"
        yield 70
        room.guests[-1].name = "Zoë Renamed"
        yield 8
        attend.bot.stop()

    def after_the_restart():
        yield 24
        assert len(looked_at[-1]) == 3
        assert not [name for names in looked_at for name in names if "zoë" in name.lower()]
        assert b"renamed" not in b"".join(path.read_bytes() for path in home.iterdir()).lower()
        room.type(room.guests[-1], "!optin")
        yield lambda: "Zoë Renamed" in looked_at[-1]
        room.type(room.guests[1], "!optout")
        yield lambda: len(looked_at[-1]) == 3
        assert stored_optouts()

    monkeypatch.setattr(Feeds, "assign", watching)
    first = attend(before_the_restart(), signals="behaviour", me="Guest 0")
    assert first.meeting.talk == []
    assert any("Opt-out noted" in event["text"] for event in room.happened("chat"))
    attend(after_the_restart(), signals="behaviour", me="Guest 0")
    assert stored_optouts() == []


@pytest.mark.parametrize("route", ["zoom-web"])
def test_24_an_opt_out_with_no_tile_to_tie_it_to_stops_all_video(room, attend, rng):
    _, shy, *_ = seat(room, rng, 3)

    def script():
        yield lambda: attend.readings and attend.readings[-1].scored == 4
        room.type(shy, "!optout")
        yield 4
        assert attend.readings[-1].gap is Gap.OPTED_OUT
        shy.reel = None
        room.type(shy, "!optin")
        yield lambda: attend.readings[-1].scored == 3

    attend(script(), signals="behaviour")
    assert "stopped reading all video" in room.said()[1]


@WITH_NAMES
def test_24_nobody_is_measured_unannounced_until_the_host_vouches(room, attend, rng):
    seat(room, rng, 3)
    room.set(chat_on=False)

    def script():
        yield lambda: any("could not post its notice" in line for line in attend.terminal)
        assert {reading.gap for reading in attend.readings} == {Gap.UNANNOUNCED}
        assert attend.ask("resume") == "Measuring and nudging again."
        yield lambda: attend.readings[-1].scored >= 3

    attend(script(), signals="behaviour", every=16)


def test_25_the_bot_leaves_when_everybody_else_has(room, attend):
    room.add("Guest 0")

    def script():
        yield lambda: attend.readings
        room.guests.clear()
        room.set(outlasts_script=True)

    report = attend(script(), every=10)
    assert 100 < report.meeting.duration < 150
    assert report.meeting.partial is None
    assert attend.terminal[-1] == "meetbot has left, as nobody else is there."
    assert room.happened("leave")


def test_25_no_process_outlives_a_killed_parent(room):
    room.add("Guest 0")
    arguments = [sys.executable, "-m", "meetbot", "join", room.link, "--signals", "participation"]
    with subprocess.Popen(arguments, stdin=subprocess.DEVNULL) as parent:
        while not room.said():
            assert parent.poll() is None
            room.show()
            time.sleep(0.05)
        children = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    _, alive = psutil.wait_procs(children, 30)
    assert children
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    assert not [hello for hello in room.happened("hello") if Path(hello.get("home", "/-")).exists()]
