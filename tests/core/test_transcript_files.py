"""Transcripts from Zoom, Teams and Meet, as text, in a document and inside a video."""

import shutil
import subprocess
import zipfile

import pytest

from meetbot import MeetbotError
from meetbot.words.lines import Line
from meetbot.words.timing import Timing, place
from meetbot.words.transcript import read_transcript

FIRST, SECOND = "Here is the next lemma.", "Once more, please?"
TWO_VOICES = {
    "saved captions": f"[Host] 10:06:15\n{FIRST}\n\n[Guest 1] 10:06:30\n{SECOND}\n",
    "saved transcript": f"Host 10:06:15\n{FIRST}\n\nGuest 1 10:06:30\n{SECOND}\n",
    "labelled captions": f"10:06:15 Host: {FIRST}\n10:06:30 Guest 1: {SECOND}\n",
    "older Teams": f"0:6:15.0 --> 0:6:25.0\nHost\n{FIRST}\n"
    f"0:6:30.0 --> 0:6:35.0\nGuest 1\n{SECOND}",
    "padded Teams": f"00:06:15.000 --> 00:06:25.000\nHost\n{FIRST}\n\n"
    f"00:06:30.000 --> 00:06:35.000\nGuest 1\n{SECOND}",
    "newer Teams": "Algebra-Meeting Recording\n4 January 2027, 10:00\n47m 45s\n"
    f"Host started transcription\nHost   6:15\n{FIRST}\nGuest 1   6:30\n{SECOND}\n"
    "Host stopped transcription",
    "Meet": f"Algebra - Transcript\nSummary: short\n00:00:00\n00:06:15\nHost: {FIRST}\n00:06:30\n"
    f"Guest 1: {SECOND}\nTranscription ended after 00:06:40\nThis was generated.",
    "Meet in Markdown": f"### 00:00:00\n### 00:06:15 {{#00:06:15}}\n**Host:** {FIRST}\n"
    f"### 00:06:30\n**Guest 1:** {SECOND}\n### **Meeting ended after 00:06:40** 👋",
}
MEET_SRT = (
    f"1\n00:00:01,000 --> 00:00:05,100\n(Host)\n{FIRST}\n-\n(Guest 1 (she/her))\n{SECOND}\n\n"
    "2\n00:00:06,000 --> 00:00:08,000\n()\nWho is this?\n"
)
MEET_LINES = [
    Line(1, pytest.approx(3.3), "Host", FIRST),
    Line(pytest.approx(3.3), pytest.approx(5.1), "Guest 1 (she/her)", SECOND),
    Line(6, 8, "", "Who is this?"),
]


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "file").write_text(text, "utf-8")
        return read_transcript(tmp_path / "file")

    return read


def document(path, text):
    rows = (row.replace("   ", "</w:t><w:t>   ") for row in text.split("\n"))
    body = "".join(f"<w:p><w:r><w:br/><w:t>{row}</w:t></w:r></w:p>" for row in rows)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f'<w:document xmlns:w="w">{body}</w:document>')
    return path


def placed(parsed):
    lines = place(parsed, "transcript", Timing(started=36000)).lines
    return [(line.start, line.speaker, line.text) for line in lines]


@pytest.mark.parametrize("form", TWO_VOICES)
def test_every_form_gives_the_same_words_and_voices(read, form):
    assert placed(read(TWO_VOICES[form])) == [(375, "Host", FIRST), (390, "Guest 1", SECOND)]


@pytest.mark.parametrize("form", ["older Teams", "newer Teams", "Meet"])
def test_a_word_document_reads_as_its_text_does(read, tmp_path, form):
    path = document(tmp_path / "a.docx", TWO_VOICES[form])
    assert read_transcript(path) == read(TWO_VOICES[form])


def test_a_document_that_is_cut_short_gets_a_message(tmp_path):
    path = document(tmp_path / "a.docx", TWO_VOICES["newer Teams"])
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(MeetbotError, match="damaged"):
        read_transcript(path)


def test_a_document_is_not_unpacked_past_the_limit(tmp_path):
    with pytest.raises(MeetbotError, match="over 50 MB"):
        read_transcript(document(tmp_path / "a.docx", "x" * 50_000_000))


def test_captions_without_names_have_no_speaker(read):
    parsed = read(f"10:06:15 {FIRST}\n10:06:30 {SECOND}\n")
    assert placed(parsed) == [(375, "", FIRST), (390, "", SECOND)]


def test_a_silence_after_a_caption_is_not_talk(read):
    first, _ = read(f"[Host] 10:06:15\n{FIRST}\n[Host] 10:30:00\n{SECOND}\n").lines
    assert 2 < first.end - first.start < 10


def test_meets_lines_share_the_time_between_two_stamps(read):
    said = f"Host: {FIRST * 100}\nGuest 1: {FIRST * 100}\n"
    parsed = read(f"Attendees\nHost, Guest 1, Guest 2\nTranscript\n{said}00:05:00\n{said}")
    assert [line.start for line in parsed.lines][:3] == [0, 150, 300]
    assert "estimates" in parsed.problems[0]
    assert parsed.names == {"Host", "Guest 1", "Guest 2"}


def test_two_speakers_share_one_of_meets_cues(read):
    assert read(MEET_SRT).lines == MEET_LINES


def test_two_tagged_voices_share_a_cue(read):
    parsed = read("WEBVTT\n\n00:01.000 --> 00:03.000\n<v Host>Yes</v> <v Guest 1>No!</v>")
    assert parsed.lines == [Line(1, 2, "Host", "Yes"), Line(2, 3, "Guest 1", "No!")]


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs the ffmpeg command")
@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "mov_text"), ("a.mkv", "srt")])
def test_captions_are_read_from_inside_a_video(tmp_path, name, codec):
    (tmp_path / "in.srt").write_text(MEET_SRT)
    command = f"ffmpeg -v error -f lavfi -i color=s=64x64:r=1:d=9 -i in.srt -c:s {codec} {name}"
    subprocess.run(command.split(), cwd=tmp_path, check=True)
    assert read_transcript(tmp_path / name).lines == MEET_LINES


def test_rolling_captions_say_each_word_once(read):
    parsed = read(
        "WEBVTT\n\n00:01.000 --> 00:03.000 align:start\n \nthis<00:00:02.000><c> lemma</c>\n\n"
        "00:03.000 --> 00:03.010\nthis lemma\n \n\n00:03.010 --> 00:05.000\nthis lemma\nis easy\n"
    )
    assert [line.text for line in parsed.lines] == ["this lemma", "is easy"]


def test_words_that_were_said_twice_stay_twice(read):
    parsed = read("00:01.000 --> 00:02.000\nYes.\n\n00:02.000 --> 00:03.000\nYes.\n")
    assert [line.text for line in parsed.lines] == ["Yes.", "Yes."]


def test_a_wrapped_cue_has_no_speaker(read):
    parsed = read("1\n00:00:01,000 --> 00:00:02,000\nThank You\nfor coming.\n")
    assert parsed.lines == [Line(1, 2, "", "Thank You for coming.")]


def test_teams_may_name_nobody(read):
    parsed = read("0:0:1.0 --> 0:0:2.0\nOne\ntwo\n0:0:3.0 --> 0:0:4.0\nThree\n")
    assert parsed.lines == [Line(1, 2, "", "One two"), Line(3, 4, "", "Three")]


@pytest.mark.parametrize("setting", ["align:", "1:2:3 " * 60 + "x"])
def test_a_bad_cue_setting_is_ignored(read, setting):
    assert read(f"WEBVTT\n\n00:01.000 --> 00:02.000 {setting}\nHi").lines == [Line(1, 2, "", "Hi")]


def test_one_cue_with_bad_times_costs_only_itself(read):
    parsed = read("WEBVTT\n\n00:01.000 --> 00:02.000\nHi\n\n00:03.000 --> 00:0x\nLost")
    assert parsed.lines == [Line(1, 2, "", "Hi")]
    assert "1 cue left out" in parsed.problems[0]


@pytest.mark.parametrize("header", ["Frá B til C:\n\t", "Frá B til C : ", "Von B an C: "])
def test_a_chat_in_any_language_is_not_taken_for_captions(read, header):
    with pytest.raises(MeetbotError, match="is a chat file"):
        read(f"10:06:30 {header}secret\n")
