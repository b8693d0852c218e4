"""A meeting's transcript and chat, set against its video."""

import json
import stat
import sys
from datetime import datetime

import pytest

from meetbot import MeetbotError
from meetbot.cli import main
from meetbot.meeting import Meeting
from meetbot.store.store import Store
from meetbot.words.attach import attach_words
from meetbot.words.files import read_files

CLOUD = "00:26:20\tGuest 1:\tI am lost\n"
VOICES = "00:01.000 --> 00:09.000\nHost: Hello\n\n00:09.000 --> 00:11.000\nGuest 1: Hi\n"


def local(*messages):
    return "".join(f"{t} From Guest 1 to Everyone:\n\t{text}\n" for t, text in messages)


TWO_DAYS = local(("10:06:20", "a"), ("11:30:00", "b"), ("10:00:30", "c"), ("10:06:40", "d"))


@pytest.fixture
def meeting():
    held = datetime(2027, 1, 4, 10).astimezone()
    return Meeting("Algebra", False, "behaviour", "attention", "normal", held=held, duration=600)


@pytest.fixture
def saved(tmp_path):
    def save(text, name="file.txt"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return save


@pytest.fixture
def chat(meeting, saved):
    def read(text, started="10:00", **options):
        attach_words(meeting, None, saved(text), started, **options)
        contents = read_files(meeting)
        return [(line.start, line.text) for line in contents.typed], " ".join(contents.problems)

    return read


@pytest.fixture
def command(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["meetbot", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code or 0, *capsys.readouterr()

    return run


def test_a_cloud_chat_says_that_its_offset_is_assumed_and_what_falls_outside(chat):
    lines, problems = chat(CLOUD)
    assert lines == []
    assert "assumed to be none" in problems
    assert "1 of 1 line outside the video (1 after it)" in problems


def test_an_offset_moves_a_cloud_chat(chat):
    assert chat(CLOUD, chat_offset="20:00") == ([(380, "I am lost")], "")


def test_an_offset_needs_its_unit(chat):
    with pytest.raises(MeetbotError, match="minutes and seconds"):
        chat(CLOUD, chat_offset="20")


@pytest.mark.parametrize("started", ["22:00", "11:00", "09:00"])
def test_a_wrong_start_is_pointed_out(chat, started):
    lines, problems = chat(local(("10:06:20", "a")), started)
    assert lines == []
    assert f"did not begin at {started}:00, give --started" in problems


def test_a_chat_timed_by_the_clock_needs_the_start(chat):
    with pytest.raises(MeetbotError, match="--started"):
        chat(local(("10:06:20", "a")), None)


def test_midnight_does_not_end_a_session(chat):
    text = local(("23:59:00", "a"), ("00:01:00", "b"))
    assert chat(text, "23:58") == ([(60, "a"), (180, "b")], "")


def test_of_two_sessions_one_is_used_and_named(chat):
    lines, problems = chat(TWO_DAYS)
    assert lines == [(30, "c"), (400, "d")]
    assert "Only session 2 is used, from 10:00:30 to 10:06:40" in problems


def test_the_host_may_choose_the_session(chat):
    assert chat(TWO_DAYS, chat_session=1)[0] == [(380, "a")]
    with pytest.raises(MeetbotError, match="holds 2 sessions"):
        chat(TWO_DAYS, chat_session=3)


def test_of_dated_sessions_the_meetings_day_is_used(chat):
    days = [("2027-01-04 10:01:00", "a"), ("2027-01-11 10:02:00", "b")]
    assert chat(local(*days))[0] == [(60, "a")]


def test_an_opt_out_from_before_the_recording_is_kept(chat):
    assert chat(local(("09:58:00", "!optout"), ("09:59:00", "a")))[0] == [(0, "!optout")]


def test_a_chat_that_cannot_be_placed_still_gives_its_names_and_opt_outs(meeting, saved):
    meeting.files["chat"] = str(saved(local(("10:01:00", "!optout"), ("10:02:00", "a"))))
    _, typed, names, problems = read_files(meeting)
    assert ([line.text for line in typed], names) == (["!optout"], {"Guest 1"})
    assert "without --started" in problems[0]


def test_a_transcript_ends_with_the_video(meeting, saved):
    text = "09:58.000 --> 10:04.000\nLast\n\n12:00.000 --> 12:04.000\nLater\n"
    attach_words(meeting, saved(text), None, None)
    contents = read_files(meeting)
    assert [(line.start, line.end) for line in contents.spoken] == [(598, 600)]
    assert "1 after it" in contents.problems[0]


@pytest.mark.parametrize("name", ["file.txt", "other.txt"])
def test_a_replaced_transcript_takes_its_talk_shares_with_it(meeting, saved, name):
    attach_words(meeting, saved(VOICES), None, None)
    assert [talker.seconds for talker in meeting.talk] == [8, 2]
    attach_words(meeting, saved("00:01.000 --> 00:09.000\nHello", name), None, None)
    assert meeting.talk == []


def test_a_file_beside_the_video_that_cannot_be_read_is_named(meeting, saved, caplog):
    meeting.files["recording"] = str(saved("", "week.mp4"))
    saved("Just notes", "week.vtt")
    attach_words(meeting, None, None, None)
    assert "week.vtt has no timed lines" in caplog.text
    assert "cannot be read" in read_files(meeting).problems[0]


def test_inspect_counts_from_the_first_line_and_says_so(command, saved):
    path = saved(local(("10:06:20", "a"), ("10:06:30", "b")))
    status, out, err = command("inspect", path, "--json")
    assert (status, json.loads(out)["kind"]) == (0, "chat")
    assert json.loads(out)["lines"] == [{"t": 0, "text": "a"}, {"t": 10, "text": "b"}]
    assert "from its first line, at 10:06:20" in err


def test_inspect_shows_lines_as_they_would_be_quoted(command, saved):
    path = saved("[Quokka] 10:06:15\nHello Wombat\n\n[Wombat] 10:06:30\nHello\n")
    _, out, err = command("inspect", path, "--started", "10:00")
    assert ("6:15  Hello [name]" in out, "a transcript" in out, err) == (True, True, "")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
def test_a_saved_report_is_for_its_owner_alone(command, meeting, saved):
    with Store() as store:
        store.save(meeting, is_stored=False)
    page = saved("", "page.html")
    page.chmod(0o644)
    assert command("report", "--output", page)[0] == 0
    assert stat.S_IMODE(page.stat().st_mode) == 0o600
