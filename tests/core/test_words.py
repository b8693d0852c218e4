"""Transcripts, chat and ratings, as platforms write them and as people save them again."""

import pytest

from meetbot import MeetbotError
from meetbot.report.ratings import read_ratings
from meetbot.sources.folder import beside, recordings_in, time_in_name
from meetbot.words.chat import read_chat
from meetbot.words.lines import Line
from meetbot.words.timing import Timing, place
from meetbot.words.transcript import read_transcript

SPOKEN = [Line(1, 4.5, "Zoë One", "Is 3 < 4 & so on?"), Line(3605, 3606, "Guest 2", "Yes: it is.")]
TRANSCRIPTS = {
    "zoom": "WEBVTT\n\n1\n00:00:01.000 --> 00:00:04.500\nZoë One: Is 3 < 4 & so on?\n\n"
    "2\n01:00:05.000 --> 01:00:06.000\nGuest 2: Yes: it is.\n",
    "teams": "WEBVTT\n\nNOTE made by Teams\n\n0a1b2c3d-0000-4000-8000-0a1b2c3d4e5f/12-0\n"
    "00:01.000 --> 00:04.500 align:start\n<v Zoë One>Is 3 &lt; 4\n&amp; so on?</v>\n\n"
    "NOTE between\n\n0a1b2c3d-0000-4000-8000-0a1b2c3d4e5f/13-0\n"
    "1:0:5.0 --> 1:0:6.0\n<v Guest 2>Yes: it is.</v>\n",
    "srt": "1\n00:00:01,000 --> 00:00:04,500\n<i>Zoë One: Is 3 < 4 & so on?</i>\n\n"
    "2\n01:00:05,000 --> 01:00:06,000\n>> Guest 2: Yes: it is.\n",
    "sbv": "0:00:01.000,0:00:04.500\n(Zoë One)\nIs 3 < 4 & so on?\n\n"
    "1:00:05.000,1:00:06.000\n(Guest 2)\nYes: it is.\n",
}
CHATS = {
    "cloud": "00:01:00\tZoë One:\tFirst line\nand more\n"
    '00:02:00\tGuest 2:\tReacted to "First" with 👍\n'
    "00:02:30\tGuest 2 to Host(Privately):\tsecret\n00:03:00\tGuest 2:\tto be: or not\n",
    "local": "2027-01-04 10:01:00 From Zoë One to Everyone:\n\tFirst line\n\tand more\n"
    "2027-01-04 10:02:00 From Guest 2 to Host (direct message):\n\tsecret\n"
    "\t10:02:01 From Guest 2 to Everyone: secret\n"
    "2027-01-04 10:02:10 From Dr: X to Everyone: to Host(Direct Message):\n\tsecret\n"
    "2027-01-04 10:02:20 From Guest 2 to Hosts and panelists:\n\tsecret to Everyone: secret\n"
    "2027-01-04 10:03:00 From Guest 2 to Everyone:\n\tto be: or not\n",
    "old local": "10:01:00\t From  Zoë One : First line\nand more\n"
    "10:02:00\t From  Guest 2  to  Host(Privately) : secret\nsecret\n"
    "10:03:00\t From  Guest 2 : to be: or not\n",
}
RESAVED = {
    "clean": lambda text: text,
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "empty rows": lambda text: text.replace("\n", "\n\n"),
    "title": lambda text: "Notes of week 3\n\n" + text,
    "trailing spaces": lambda text: text.replace("\n", " \n").rstrip(),
}


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "file").write_bytes(text.encode(encoding))
        return tmp_path / "file"

    return save


@pytest.mark.parametrize("resave", RESAVED)
@pytest.mark.parametrize("kind", TRANSCRIPTS)
def test_every_transcript_gives_the_same_lines(saved, kind, resave):
    assert read_transcript(saved(RESAVED[resave](TRANSCRIPTS[kind]))).lines == SPOKEN


def test_a_rare_colon_makes_no_speaker(saved):
    text = "".join(
        f"0:00:0{n}.0,0:00:0{n}.9\n{'Question: why' if n else 7}\n\n" for n in (0, 0, 0, 1)
    )
    assert [(line.speaker, line.text) for line in read_transcript(saved(text)).lines][2:] == [
        ("", "7"),
        ("", "Question: why"),
    ]


@pytest.mark.parametrize("resave", RESAVED)
@pytest.mark.parametrize("kind", CHATS)
def test_every_chat_gives_its_public_lines_alone(saved, kind, resave):
    parsed = read_chat(saved(RESAVED[resave](CHATS[kind])))
    assert place(parsed, "chat", Timing(started=36000)).lines == [
        Line(60, 60, "Zoë One", "First line and more"),
        Line(180, 180, "Guest 2", "to be: or not"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "name,rating\nZoë One,3.5\nGuest 2,5\n",
        "\ufeffNAME;RATING\r\nZoë One;3,5\r\n;\r\nGuest 2;5\r\nGuest 3;\r\nAverage;4,25\r\n",
        'Ratings, week 3\n\nRating (1-5), Student\n"3,5", Zoë One\n5 ,Guest 2\n',
        "sep=\t\nTimestamp\tFirst name\tLast name\tHow engaged were you?\n"
        "1\tZoë\tOne\t3.5/5\n2\tGuest\t2\t5/5",
        "name|score\nZoë One|62,5 %\nGuest 2|100%\nGuest 3|n/a\n",
    ],
)
def test_ratings_as_people_save_them(saved, text):
    assert read_ratings(saved(text)).values == [("Zoë One", 62.5), ("Guest 2", 100)]


def test_one_column_of_ratings_may_have_decimal_commas(saved):
    assert read_ratings(saved("rating\n7,5\n10\n")) == ([("", 75), ("", 100)], (0, 10))


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (read_transcript, "Just notes", "no timed lines"),
        (read_transcript, "WEBVTT\n\n00:01.000 --> soon\nHello", "line 3"),
        (read_transcript, "x" * 10_000_001, "over 10 MB"),
        (read_transcript, CHATS["local"], "--chat"),
        (read_chat, "10:02:00 Frá Gestur 2 til Host:\n\tsecret", "line 1.*private"),
        (read_ratings, "name,rating\nGuest 1,3,5\n", "line 2 has more cells"),
        (read_ratings, "name,rating\nGuest 1,3\nGuest 2,high\n", "line 3: high"),
        (read_ratings, "name,rating (1-5)\nGuest 1,6\n", "outside 1 to 5"),
        (read_ratings, "name,rating A,rating B\nGuest 1,3,4\n", "--column"),
        (read_ratings, "Guest 1,3\n", "header row"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_unclear_gets_a_message(saved, read, text, cause):
    with pytest.raises(MeetbotError, match=cause):
        read(saved(text))


def test_a_folder_gives_each_meetings_gallery_and_its_own_words(tmp_path):
    one, two = "GMT20270104-100000_Recording", "GMT20270111-100000_Recording"
    local = "2027-01-05 14.30.02 Maths"
    names = [
        *(f"{one}{end}" for end in ("_avo_640x360.mp4", "_gvo_1280x720.mp4", "_1920x1080.mp4")),
        *(f"{one}{end}" for end in (".cc.vtt", ".transcript.vtt", "newChat.txt", ".m4a")),
        *(f"{two}{end}" for end in ("_as_1920x1080.mp4", "_gallery_1920x1080.MP4")),
        *("chat.txt", "._video.mp4", f"{local}/video123.mp4", f"{local}/meeting_saved_chat.txt"),
    ]
    (tmp_path / local).mkdir()
    for name in names:
        (tmp_path / name).touch()
    third, first, second = recordings_in(tmp_path)
    assert [first.name, second.name] == [names[1], names[8]]
    assert beside(first) == {"transcript": tmp_path / names[4], "chat": tmp_path / names[5]}
    assert (beside(second), beside(third)) == ({}, {"chat": tmp_path / names[-1]})
    assert f"{time_in_name(first):%d %H}{time_in_name(third).astimezone():%T}" == "04 1014:30:02"
