"""What is kept about people, and that it can be seen and erased."""

import json
import os
import re
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from importlib.util import find_spec
from pathlib import Path

import pytest

import meetbot
from bench.simulator import pixels
from bench.simulator.script import Act, attentive
from meetbot.individuals.readings import PersonReading
from meetbot.pipeline import Step
from meetbot.report.report import Report
from meetbot.settings import load_settings
from meetbot.store.recorder import Recorder
from meetbot.store.store import Store
from tests.support.needs import need
from tests.support.rooms import SMALL, Scripted, cast

NAMES = ["Quokka Red", "Quokka Blue", "Wombat Green", "Numbat Pink"]
TRANSCRIPT = """WEBVTT

03:15.000 --> 03:25.000
Quokka Red: Over to you, Wombat, for the budget.

03:25.000 --> 03:28.000
Wombat Green: The figures are confidential.
"""


def on_disk(home):
    return b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file()).lower()


def labelled(rng, count=8, labels=NAMES):
    actors = cast(rng, 4)
    return [
        SMALL.draw(pixels.pictures(actors, acts, n), labels)
        for n, acts in enumerate(attentive(count, 4))
    ]


@pytest.fixture
def names_extra():
    need(find_spec("rapidocr"), "the names extra")


def test_a_default_run_leaves_no_name_word_or_image_in_the_data_folder(
    command, dip_video, tmp_path, home
):
    shutil.copy(dip_video, tmp_path / "talk.mp4")
    (tmp_path / "talk.vtt").write_text(TRANSCRIPT)
    (tmp_path / "chat.txt").write_text("00:03:30\tNumbat Pink:\tWhich page?\n")
    page = Path(command("analyze", tmp_path / "talk.mp4")[1].split("Report: ")[1].strip())
    assert all(words in page.read_text() for words in ("you, [name], for", "Which page?", "77%"))
    assert not re.search("Quokka|Wombat|Numbat|Guest", page.read_text())
    assert not re.search(rb"quokka|wombat|numbat|guest|budget|\x89png|jfif|base64", on_disk(home))
    for path in [home, *home.rglob("*"), page, page.parent]:
        assert os.name == "nt" or path.stat().st_mode & 0o077 == 0

    assert command("forget", "--person", "wombat green")[0] == 0
    assert not page.exists()
    assert "confidential" not in command("report")[1]
    assert "budget" in command("report")[1]
    assert b"wombat" not in on_disk(home)


def test_people_are_named_from_their_tiles_and_can_be_exported_and_forgotten(
    names_extra, command, rng, home
):
    bot = meetbot.Bot(per_person=True, title="Tutorial with Wombat Green")
    meeting = bot.run(Scripted(labelled(rng), 4))
    assert [person.name for person in Report.load().people] == sorted(NAMES)
    assert all(name in bot.report() for name in NAMES)
    assert b"wombat green" in on_disk(home)

    theirs = command("export", "--person", "wombat")[1]
    assert {row["name"] for row in json.loads(theirs)["meetings"][0]["readings"]} == {NAMES[2]}
    assert "may be Quokka Blue or Quokka Red" in command("forget", "--person", "Quokka")[2]
    assert "had scores in 1 meeting" in command("forget", "--person", "Wombat")[1]
    assert b"wombat" not in on_disk(home)
    assert len({row["name"] for row in json.loads(command("export")[1])["people"]}) == 3

    assert command("forget")[0] == command("forget", "")[0] == 1
    assert command("forget", meeting.id)[1] == "Erased 1 meeting.\n"
    assert not re.search(rb"quokka|" + meeting.id.encode(), on_disk(home))


def test_an_excluded_name_is_left_out_of_a_gallery_even_if_no_label_can_be_read(
    names_extra, rng, home
):
    bot = meetbot.Bot(signals="behaviour", per_person=True, exclude=["quokka red"])
    bot.run(Scripted(labelled(rng), 4))
    assert [person.name for person in Report.load().people] == sorted(NAMES[1:])
    assert b"quokka red" not in on_disk(home)
    bot.run(Scripted(labelled(rng, 4, [" ", *NAMES[1:]]), 4))
    assert Report.load().readings[-1].scored == 3


def test_one_learners_webcam_gets_a_curve_and_no_index(rng):
    (learner,) = cast(rng, 1)
    frames = [learner(Act.AWAY if 40 <= n < 50 else Act.FACING, n) for n in range(60)]
    meetbot.Bot(signals="behaviour", per_person=True).run(Scripted(frames, 3))
    (person,) = Report.load().people
    assert person.engaged == pytest.approx(5 / 6, abs=0.06)
    assert (Report.load().mean_index, sum(person.histogram)) == (None, pytest.approx(1, abs=0.01))


@pytest.mark.parametrize("route", ["zoom"])
def test_in_a_call_an_opt_out_erases_rows_and_an_excluded_name_has_none(room, attend, rng, home):
    host, *people = cast(rng, 5)
    room.add("Guest 0", host, role="HOST")
    shy, excluded, *_ = [room.add(name, one) for name, one in zip(NAMES, people, strict=True)]

    def script():
        yield lambda: Report.load().people if attend.readings[1:] else False
        yield 60
        assert b"quokka red" in on_disk(home)
        room.type(shy, "!optout")
        yield 8

    report = attend(script(), signals="expression", every=2, per_person=True, exclude=["Blue"])
    assert [person.name for person in report.people] == sorted(NAMES[2:])
    assert b"quokka" not in on_disk(home)
    assert excluded.id not in {event["person"] for event in room.happened("subscribe")}
    assert "for each person, by name" in room.said()[0]
    assert "sent its notice in the chat 1 time" in report.receipt["Participants told"]
    assert "Host or presenter" in report.render("html")


def test_an_export_leaves_a_namesakes_rows_out(command):
    meeting = meetbot.Meeting("Twins", True, "behaviour", "attention", "normal", per_person=True)
    with Store() as store:
        store.save(meeting, [], [PersonReading(name, 0, 1, 1) for name in ("Guest", "Guest (2)")])
    for name in ("Guest", "Guest (2)"):
        (theirs,) = json.loads(command("export", "--person", name)[1])["meetings"]
        assert [row["name"] for row in theirs["readings"]] == [name]


def test_an_option_adds_to_the_standing_exclusions(home, monkeypatch):
    home.mkdir()
    (home / "settings.toml").write_text('exclude = "Guest A"')
    monkeypatch.setenv("MEETBOT_EXCLUDE", "Guest B; Guest C")
    assert len(load_settings(exclude=["Guest D"]).exclude) == 4


def test_meetings_past_the_retention_period_are_erased(command, home, monkeypatch):
    with Store() as store:
        for days in (29, 31):
            meeting = meetbot.Meeting(f"Aged {days}", True, "behaviour", "attention", "normal")
            meeting.started = datetime.now(UTC) - timedelta(days)
            store.save(meeting, [], [PersonReading(f"Guest {days}", 0, 50, 1)])
    assert command("list")[1].count("Aged") == 2
    monkeypatch.setenv("MEETBOT_KEEP_DAYS", "30")
    assert "It is erased after" in command("report")[1]
    assert re.findall(rb"(?:aged|guest) 31", on_disk(home)) == []
    assert b"guest 29" in on_disk(home)


def test_a_meeting_that_is_forgotten_while_it_runs_stays_forgotten(command, rng, monkeypatch):
    monkeypatch.setattr("meetbot.store.recorder.SAVE_EVERY", 0)
    bot = meetbot.Bot(signals="behaviour")

    @bot.event
    async def on_reading(meeting, reading):
        if reading.t == 2:
            command("forget", "--all")

    with pytest.raises(meetbot.MeetbotError, match="has been erased"):
        bot.run(Scripted(labelled(rng, 4), 1, live=True))
    assert command("list")[1] == "No meeting is stored.\n"


def test_a_database_of_the_first_revision_opens_whole(home, command):
    from alembic import command as alembic
    from alembic.config import Config
    from sqlalchemy import NullPool, create_engine

    home.mkdir()
    with create_engine(f"sqlite:///{home}/meetbot.db", poolclass=NullPool).begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "meetbot.store:migrations")
        alembic.upgrade(config, "0001")
    with closing(sqlite3.connect(home / "meetbot.db")) as old, old:
        old.executescript("""
            INSERT INTO meetings VALUES
                ('ab', 'Old', 'behaviour', 'attention', 'low', 1, '2027-01-02 10:00:00', 9, NULL);
            INSERT INTO readings VALUES ('ab', 1, 4, 3, 3, 0, 0, 0, 0, 80, 2, 0, NULL, NULL);
            INSERT INTO nudges VALUES ('ab', 1, 'drop', 'Try a question.', 'sent by Slack');
        """)
    page = command("report", "ab")[1]
    assert all(part in page for part in ("Old", "3 of 4", "sent by Slack"))


def test_a_persons_unfinished_span_is_saved_and_then_replaced(either_database):
    meeting = meetbot.Meeting("Lesson", True, "behaviour", "attention", "normal", per_person=True)
    with Store() as store:
        recorder, seen = Recorder(meeting, store), []
        for t, score in ((1, 20), (9, 60), (11, 80)):
            person = PersonReading("Quokka", t, score, 1)
            recorder.add(Step(meetbot.Reading(t, 1, 1), [], (), [person], set(), [], None))
            recorder.save()
            seen.append([(row.t, row.score) for row in store.people(meeting)])
        assert recorder.report().person_readings == store.people(meeting)
    assert seen == [[(0, 20)], [(0, 40)], [(0, 40), (10, 80)]]
