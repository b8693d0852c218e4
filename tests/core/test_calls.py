"""What calls share, with no platform behind it."""

import asyncio
import sys
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import meetbot
from meetbot import Frame, Invitation, Person, Reading
from meetbot.bot import Origin
from meetbot.calls.rotation import TURN, Rotation
from meetbot.consent.notice import notice
from meetbot.consent.optouts import OptOuts
from meetbot.nudges.policy import rehearse
from meetbot.room.participation import Participation
from meetbot.service.jobs import Jobs
from meetbot.settings import Settings
from meetbot.store.store import Store
from meetbot_meet import meeting_path
from meetbot_zoom.links import ZoomMeeting, read_invitation
from tests.support.rooms import Scripted

EMAIL = """You are invited to a scheduled Zoom meeting.
Join Zoom Meeting
<https://school.zoom.us/j/84512345678>.

Meeting ID: 845 1234 5678
Passcode: a1.B
Find your local number: https://school.zoom.us/u/abc"""


@pytest.mark.parametrize(
    "text",
    [
        "https://us02web.zoom.us/j/84512345678?pwd=a1.B#success",
        "ZOOM.US/j/84512345678/?from=addon&amp;pwd=a1.B",
        "https://app.zoom.us/wc/84512345678/join?pwd=a1.B",
        "https://zoom.com/wc/join/84512345678?pwd=a1.B",
        "zoommtg://zoom.us/join?action=join&confno=84512345678&pwd=a1.B",
        "<https://zoom.us/j/84512345678?pwd=a1.B|this class>",
        "https://www.google.com/url?q=https://zoom.us/j/84512345678?pwd%3Da1.B&sa=D",
        "https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2Fzoom.us%2Fj%2F"
        "84512345678%3Fpwd%3Da1.B&data=05",
        "Meeting ID: 845 1234 5678\r\nPasscode: a1.B",
        "845 1234 5678 passcode: a1.B",
        EMAIL,
    ],
)
def test_a_zoom_invitation_as_people_paste_it(text):
    assert read_invitation(Invitation(text)) == ZoomMeeting(84512345678, "", "a1.B")
    assert "a1.B" not in repr(Invitation(text)) + repr(read_invitation(Invitation(text)))


def test_ids_codes_and_personal_links():
    assert read_invitation(Invitation("845-1234-5678", "x")) == ZoomMeeting(84512345678, "", "x")
    assert read_invitation(Invitation("zoom.us/my/Maths.7")).personal_name == "maths.7"
    for text in ("ABC-DEFG-HIJ", "Join: meet.google.com/abcdefghij?authuser=1&hs=1."):
        assert meeting_path(Invitation(text)) == "abc-defg-hij"


@pytest.mark.parametrize(
    "text",
    [
        "https://zoom.us.example.com/j/84512345678?pwd=secret",
        "https://notzoom.us/j/84512345678",
        "https://zoom.us@example.com/j/84512345678",
        "https://example.com\\.zoom.us/j/84512345678",
        "https://zoom.us:8443/j/84512345678",
        "https://z\u043e\u043em.us/j/84512345678",
        "https://example.com/?next=https://zoom.us/j/84512345678",
        "https://www.google.com/url?q=https://example.com/j/84512345678",
        "https://meet.google.com.example.com/abc-defg-hij",
        "https://meet.google.com/../abc-defg-hij",
        "https://teams.microsoft.com/l/x Meeting ID: 845 123 456",
        "file:///etc/passwd",
        "http://[::1/",
        "",
    ],
)
def test_any_other_link_is_refused_without_being_quoted(text, command):
    status, _, err = command("join", text)
    assert (status, err.count("\n")) == (1, 1)
    assert "not a Zoom or Google Meet invitation" in err
    assert "secret" not in err


@given(streams=st.integers(3, 34), extra=st.integers(0, 60), every=st.sampled_from([0.5, 1, 4]))
def test_streams_are_shared_fairly(streams, extra, every):
    people, rotation = [str(n) for n in range(streams + extra)], Rotation(streams)
    times = np.arange(0, 12 * TURN * len(people) / max(1, min(streams, extra)), every).tolist()
    chosen = [rotation.choose(people, t) for t in times]
    assert {len(set(shown)) for shown in chosen} == {streams}
    shares = Counter(person for shown in chosen for person in shown)
    assert min(shares[person] for person in people) > 0.8 * max(shares.values())


def conversation(seconds, speakers, ignored=()):
    participation = Participation(True)
    readings = [
        participation.add(
            Reading(float(t), 3, 0),
            [Person(n, n, speaking=n in speakers(t), ignored=n in ignored) for n in "abc"],
            [],
        )
        for t in range(seconds)
    ]
    return [nudge.t for nudge in rehearse(readings, "normal")], participation.talk


def test_an_hours_lecture_with_pauses_and_coughs_brings_one_nudge():
    times, talk = conversation(3600, lambda t: "a" * (t % 20 < 14) + "b" * (t % 90 == 15))
    assert times == [600]
    assert [talker.seconds for talker in talk] == [2509, 30]  # ten seconds were shared


@pytest.mark.parametrize("ignored", ["", "b"])
def test_a_dialogue_is_no_monologue_even_if_one_side_is_not_measured(ignored):
    times, talk = conversation(3600, lambda t: "b" if t % 400 > 390 else "a", ignored)
    assert (times, len(talk)) == ([], 2 - len(ignored))


@pytest.mark.parametrize("signals", ["expression", "behaviour", "participation"])
def test_the_notice_names_what_is_measured_and_fits_a_chat_line(signals):
    text = notice(Settings(signals=signals, name="bot" * 20), True, True, "x" * 99)
    assert len(text) <= 500
    assert ("expression" in text, "eye" in text) == (signals[0] == "e", signals[0] != "p")


def test_an_opt_out_by_name_overrules_an_earlier_opt_in():
    with Store() as store:
        optouts, person = OptOuts(store, "A call"), Person("1", "Guest 1")
        optouts.choose(person, out=False)
        optouts.choose(person._replace(id=""), out=True)
        assert optouts.covers(person)


def test_rejoining_keeps_a_persons_talk_while_they_wait_to_be_told():
    participation, person = Participation(True), Person("1", "Guest 1", speaking=True)
    for t, one in enumerate([person, person, person._replace(id="2", ignored=True)]):
        participation.add(Reading(t, 1, 0), [one], [])
    assert participation.talk == [(1, False)]


def test_a_meeting_taken_over_after_a_removal_is_not_joined_again():
    meeting = meetbot.Meeting("A call", True, "behaviour", "attention", "normal", partial="removed")
    with Store() as store:
        store.save(meeting)
        Jobs(store).add(meeting.id, None, meeting.title)
    never_read = Scripted(None, 1, live=True)
    assert asyncio.run(meetbot.Bot().start(never_read, Origin(meeting.id))).partial == "removed"


def test_the_bot_cannot_pass_for_a_person():
    with pytest.raises(meetbot.MeetbotError, match='"bot" in it'):
        meetbot.Bot(name="Guest 1")


def test_participation_loads_no_model(monkeypatch):
    class Voices(Scripted):
        def frames(self, every, region, stop):
            yield from (Frame(t, people=[Person("a", "a", speaking=True)]) for t in range(11))

    monkeypatch.setattr("meetbot.pipeline.Vision", None)
    bot = meetbot.Bot(signals="participation")
    assert "1 voice spoke" in bot.report(bot.run(Voices([], 1, live=True)))


def test_a_snoozed_nudge_is_listed_and_not_sent():
    terminal, answers = [], []
    bot = meetbot.Bot(signals="behaviour", terminal=terminal.append)

    @bot.event
    async def on_start(meeting):
        answers.extend([await bot.ask("snooze 5"), await bot.ask("!status")])

    meeting = bot.run(Scripted([np.zeros((64, 64, 3), np.uint8)] * 2, 30, live=True))
    assert (terminal, [*meeting.deliveries.values()]) == ([], ["not sent, as nudges were snoozed"])
    assert "snoozed until 5:00" in answers[1]
    assert asyncio.run(bot.ask("status")) == "meetbot is not in a meeting."


def test_watch_prints_the_notice_and_can_show_it_on_a_camera(display, command, monkeypatch, rng):
    shown = []

    class Camera(SimpleNamespace):
        def __init__(self, width, height, fps):
            self.send = shown.append

        def __enter__(self): ...

        def __exit__(self, *_): ...

    display.show(rng.integers(255, size=(480, 960, 3)))
    monkeypatch.setitem(sys.modules, "pyvirtualcam", SimpleNamespace(Camera=Camera))
    monkeypatch.setattr("meetbot.run.GIVE_UP_WITHOUT_GALLERY", 0)
    status, _, err = command("watch", "--camera-card", "--signals", "behaviour")
    assert status == 0
    assert "turn your camera off" in err
    assert shown[0].shape == (720, 1280, 3)
    assert (shown[0] == 255).mean() > 0.01
