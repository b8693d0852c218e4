"""What the names that Zoom, Meet and Teams give to recordings say."""

import time
from datetime import datetime
from pathlib import Path

import pytest

from meetbot import Meeting
from meetbot.report.trends import series_of
from meetbot.sources.folder import beside
from meetbot.sources.stamps import time_in_name

CLOUD, LOCAL = "GMT20260324-100000_Recording", "2026-03-24 10.00.00 Lab meeting 84512345678"
MEET, TEAMS = "Maths - 2026_03_24 09_41 EDT", "Maths-20260324_094100"


@pytest.fixture(autouse=True)
def in_china(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CST-8")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("name", "utc", "series"),
    [
        (f"{MEET} - Recording", "13:41", "Maths"),
        ("Maths - 2026_03_24 09_41 GMT-03_00 - Grabación 2", "12:41", "Maths"),
        ("Maths \u2013 2026_03_24 09_41 CET \u2013 Aufzeichnung", "08:41", "Maths"),
        ("Maths - 2026\uff0f03\uff0f24 09\uff1a41 CST - Recording", "01:41", "Maths"),
        ("Maths_-_2026_03_24_09_41_IST_-_Recording", "04:11", "Maths"),
        ("abc-defg-hij (2026-03-24 14_02 GMT-3)", "17:02", "abc-defg-hij"),
        ("Maths (2026-03-24 at 1402 GMT+5_30)", "08:32", "Maths"),
        ("Maths (2026-03-24 at 2_02 PM GMT-7)", "21:02", "Maths"),
        (f"{TEAMS}-Meeting Recording", "01:41", "Maths"),
        (f"{TEAMS}UTC-Besprechungsaufzeichnung", "09:41", "Maths"),
        (f"Algorithms/{CLOUD}_gvo_1280x720", "10:00", "Algorithms"),
        (f"Databases/Week 3/{CLOUD}_1920x1080 (1)", "10:00", "Databases"),
        (f"Downloads/{CLOUD}_1920x1080", "10:00", "Mondays at about 10:00"),
        ("Downloads/GMT20260324-100000_Maths_gallery_1920x1080", "10:00", "Maths"),
        (f"{LOCAL}/video1234567890", "02:00", "Lab meeting"),
        ("2026-03-24 10.00.00 CAT club/zoom_0", "02:00", "CAT club"),
        ("Year 2 Marketing, March 24th 2026", None, "Year 2 Marketing"),
        ("Video editing week 2", None, "Video editing"),
        ("Maths 2026-13-24 10.00", None, "Maths"),
    ],
)
def test_a_name_gives_the_time_and_the_series(name, utc, series):
    path = Path(f"/term/{name}.mp4")
    meeting = Meeting(path.name, False, "behaviour", "attention", "normal")
    meeting.files, meeting.held = {"recording": str(path)}, datetime(2027, 1, 4, 10).astimezone()
    held = time_in_name(path)
    assert (held and f"{held:%F %H:%M}", series_of(meeting)) == (
        utc and f"2026-03-24 {utc}",
        series,
    )


def test_a_calls_series_is_its_whole_meeting_id():
    meeting = Meeting("Zoom 20260324678", True, "behaviour", "attention", "normal")
    assert series_of(meeting) == "Zoom 20260324678"


@pytest.mark.parametrize(
    ("video", "transcript", "chat", "others"),
    [
        ("video123.mp4", "closed_caption.txt", "meeting_saved_new_chat.txt", ["recording.conf"]),
        ("zoom_0.mp4", "meeting_saved_closed_caption.txt", "chat.txt", ["notes.txt", "a.docx"]),
        ("video123.mp4", None, None, ["video456.mp4", "chat.txt", "closed_caption.txt"]),
        (f"{CLOUD}_640x360.mp4", f"{CLOUD}.transcript.vtt", f"{CLOUD}.txt", [f"{CLOUD}.cc.vtt"]),
        (f"{CLOUD}_640x360 (1).mp4", None, f"{CLOUD}newChat (1).txt", [f"{CLOUD}.m4a"]),
        (
            f"{MEET} - Recording.mp4",
            f"{MEET} - Transcript.docx",
            f"{MEET} - Chat transcript",
            [f"{MEET} - Notes by Gemini.docx", f"{MEET.replace('24', '17')} - Chat.txt"],
        ),
        (f"{MEET} - Grabación.mp4", f"{MEET} - Transcripción.txt", f"{MEET} - Chat.sbv", []),
        ("a (2026-03-24 14_02 GMT-3).mp4", None, "a (2026-03-24 14_02 GMT-3).sbv", []),
        (f"{TEAMS}-Meeting Recording.mp4", "Maths.vtt", None, ["Maths.docx", "Maths.txt"]),
        (f"{TEAMS}-Meeting Recording.mp4", f"{TEAMS}-Meeting Recording-en-US.docx", None, []),
        (f"{TEAMS}-Meeting Recording.mp4", None, None, ["Maths.vtt", "Maths-20260317_094100-.mp4"]),
        ("Fireside chat.mp4", "Fireside chat.en.srt", "Fireside chat chat.txt", []),
        ("Week 1.mp4", None, None, ["Week 10.vtt", "._Week 1.vtt", "Week 1 plan.docx"]),
        ("Class (1).mp4", None, None, ["Class.mp4", "Class.vtt", "Class (2).vtt"]),
    ],
)
def test_a_recordings_own_words_are_found_beside_it(tmp_path, video, transcript, chat, others):
    for name in filter(None, (video, transcript, chat, *others)):
        (tmp_path / name).touch()
    found = {kind: path.name for kind, path in beside(tmp_path / video).items()}
    assert (found.get("transcript"), found.get("chat")) == (transcript, chat)
