"""`!optout`, `--exclude` and `forget --person`, from the first reading to the disk."""

import hashlib
import json
import random
import re
import unicodedata
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pytest

from bench.simulator import script
from meetbot import Meeting, Person, Reading
from meetbot.consent.roll import Roll
from meetbot.individuals.marks import leave_out
from meetbot.individuals.readings import PersonReading
from meetbot.pipeline import Step
from meetbot.report.pages import save_page
from meetbot.report.report import Report
from meetbot.service.jobs import Jobs
from meetbot.store import schema
from meetbot.store.recorder import Recorder
from meetbot.store.store import Store
from meetbot.words.attach import attach_words
from meetbot.words.words import NO_SPEAKERS, Words
from tests.support.rooms import cast, noisy

SHY, OTHER = "Quokka Red", "Wombat Green"
TALK = [(SHY, "My secret"), ("", "goes on"), (OTHER, "Over to quokka")]


def a_meeting(title="Lesson", live=False, **more):
    return Meeting(title, live, "behaviour", "attention", "normal", partial=None, **more)


def transcript(path, lines):
    cues = (
        f"{n // 6:02}:{n % 6}0.000 --> {n // 6:02}:{n % 6}9.000\n{f'<v {who}>' * bool(who)}{text}\n"
        for n, (who, text) in enumerate(lines)
    )
    path.write_text("\n".join(["WEBVTT\n", *cues]), "utf-8")
    return str(path)


def chat(path, lines):
    rows = (f"00:{n // 6:02}:{n % 6}5\t{who}:\t{text}\n" for n, (who, text) in enumerate(lines))
    path.write_text("".join(rows), "utf-8")
    return str(path)


def quotable(meeting):
    words = Words.of(meeting)
    return [words.redact(line.text) for line in (*words.spoken, *words.typed) if line.text]


def stored(meeting, *names):
    with Store() as store:
        store.save(meeting, [], [PersonReading(name, 0, 50, 1) for name in names])
    return meeting


def reloaded(meeting):
    return Report.load(meeting.id).meeting


def with_rows(meeting):
    return {row.name for row in Report.load(meeting.id).person_readings}


def step(t, *names):
    return Step(
        Reading(t, 3, 3), [], (), [PersonReading(n, t, 50, 1) for n in names], set(), [], None
    )


@pytest.mark.parametrize("route", ["zoom"])
def test_an_opt_out_in_a_call_holds_for_a_transcript_that_comes_later(room, attend, tmp_path, rng):
    shy, other = (room.add(name, one) for name, one in zip((SHY, OTHER), cast(rng, 2), strict=True))

    def play():
        yield lambda: attend.readings[1:]
        room.type(shy, "!optout")
        room.type(other, "!optout")
        yield 12
        room.type(other, "!optin")
        yield 12

    report = attend(play(), title="Tutoring wombat")
    assert json.loads(report.render("json"))["title"] == "Tutoring [name]"
    report.meeting.files["transcript"] = transcript(tmp_path / "t.vtt", TALK)
    assert quotable(report.meeting) == ["Over to [name]"]


def test_an_opt_out_in_a_chat_file_holds_when_that_file_has_gone(tmp_path, command):
    meeting = stored(a_meeting(per_person=True), SHY, OTHER)
    lines = [
        (SHY, "Hello"),
        (SHY, "!Opt out"),
        (OTHER, "!optout"),
        (OTHER, "!optin"),
        (OTHER, "Hi"),
    ]
    files = transcript(tmp_path / "t.vtt", TALK), chat(tmp_path / "c.txt", lines)
    told = command("report", "--transcript", files[0], "--chat", files[1], "--format", "json")[1]
    assert (len(json.loads(told)["talk"]), with_rows(meeting)) == (1, {OTHER})
    assert quotable(reloaded(meeting)) == ["Over to [name]", "Hi"]
    Path(files[1]).unlink()
    assert quotable(reloaded(meeting)) == ["Over to [name]"]


def test_an_opt_out_from_before_the_recording_began_counts(tmp_path):
    rows = [
        f"09:50:00 From {SHY} to Everyone:",
        "\t!optout",
        f"10:01:00 From {SHY} to Everyone:",
        "\tHi",
    ]
    (tmp_path / "c.txt").write_text("\n".join(rows))
    meeting = a_meeting(duration=600)
    attach_words(meeting, transcript(tmp_path / "t.vtt", TALK), None, "10:00")
    attach_words(meeting, None, tmp_path / "c.txt", None)
    assert (quotable(meeting), len(meeting.talk)) == (["Over to [name]"], 1)


def test_an_opt_out_covers_the_names_that_they_had_before(tmp_path):
    meeting = a_meeting(
        live=True, per_person=True, files={"transcript": transcript(tmp_path / "t", TALK)}
    )
    with Store() as store:
        recorder = Recorder(meeting, store)
        recorder.add(step(60, SHY, OTHER))
        recorder.save()
        recorder.follow(Roll().with_person(Person("1", SHY)).with_opt_out(Person("1", "Q")))
        recorder.save()
    assert (quotable(reloaded(meeting)), with_rows(meeting)) == (["Over to [name]"], {OTHER})


def test_a_name_stays_out_of_the_title_when_the_transcript_has_gone(tmp_path):
    meeting = a_meeting(f"Tutoring ({SHY}).mp4", files={"recording": f"/{OTHER}/a.mp4"})
    attach_words(meeting, transcript(tmp_path / "t.vtt", TALK), None, None)
    (tmp_path / "t.vtt").unlink()
    words = Words.of(meeting)
    assert (words.title(meeting), words.recording(meeting)) == ("Tutoring ([name]).mp4", None)


def test_an_opt_out_reaches_back_past_a_restart(tmp_path):
    earlier = stored(a_meeting(live=True, files={"transcript": transcript(tmp_path / "t", TALK)}))
    with Store() as store:
        recorder = Recorder(a_meeting(live=True), store)
        recorder.follow(Roll().with_opt_out(Person("1", SHY)))
        recorder.save()
    assert quotable(reloaded(earlier)) == ["Over to [name]"]


def test_a_namesakes_opt_in_leaves_an_opt_out_standing():
    one, two = Person("1", SHY), Person("2", SHY)
    roll = Roll().with_opt_out(one).with_opt_out(two).with_opt_out(one._replace(name="Q"))
    assert roll.with_opt_in(one).opted_out == {SHY}
    assert not roll.with_opt_in(one).with_opt_in(two).opted_out


@pytest.mark.parametrize(
    "speaker", [SHY, "RED, Quokka (she/her)", "Dr Quökka Red", f"iPad ({SHY})"]
)
def test_a_mark_of_the_first_release_still_holds(tmp_path, speaker):
    lines = [(speaker, "My secret"), (OTHER, "Over to quokka red")]
    meeting = a_meeting(files={"transcript": transcript(tmp_path / "t.vtt", lines)})
    meeting.left_out = [hashlib.sha256(f"{meeting.id} quokka red".encode()).hexdigest()[:24]]
    assert quotable(meeting) == ["Over to [name]"]


def test_an_excluded_name_is_hidden_though_no_file_has_it_as_a_speaker(tmp_path):
    meeting = a_meeting(
        "quokka_red.mp4", files={"transcript": transcript(tmp_path / "t", TALK[2:])}
    )
    leave_out(meeting, [SHY])
    assert (quotable(meeting), Words.of(meeting).title(meeting)) == (
        ["Over to [name]"],
        "[name].mp4",
    )


def test_a_transcript_with_no_speakers_is_not_quoted_once_somebody_is_left_out(tmp_path):
    meeting = a_meeting(files={"transcript": transcript(tmp_path / "t", [("", "My secret")])})
    assert quotable(meeting) == ["My secret"]
    leave_out(meeting, [SHY])
    assert (quotable(meeting), Words.of(meeting).problems) == ([], [NO_SPEAKERS])


def test_a_forgotten_person_is_not_quoted_from_a_transcript_that_comes_later(tmp_path, command):
    meeting = stored(a_meeting())
    assert "Nothing was stored under that name" in command("forget", "--person", SHY)[1]
    command("report", "--transcript", transcript(tmp_path / "t.vtt", TALK))
    assert quotable(reloaded(meeting)) == ["Over to [name]"]


@pytest.mark.parametrize(("given", "kept"), [("Guest", "Guest (2)"), ("Guest (2)", "Guest")])
def test_forgetting_leaves_a_namesake_and_says_so(command, given, kept):
    meeting = stored(a_meeting("Guest lecture", per_person=True), given, kept)
    assert f"somebody else: {kept}." in command("forget", "--person", given)[1]
    assert (with_rows(meeting), reloaded(meeting).title) == ({kept}, "Guest lecture")


def test_forgetting_finds_the_name_wherever_it_stands_and_leaves_others(command):
    theirs = [SHY, f"iPad ({SHY})", f"{OTHER} ({SHY})", f"{SHY}'s iPhone", f"Dr {SHY} - Zoo"]
    others = {OTHER, f"iPad ({OTHER})", f"{SHY} Numbat", "Quokka Blue"}
    meeting = stored(a_meeting(f"Tutoring ({SHY}).mp4", per_person=True), *theirs, *others)
    elsewhere = stored(a_meeting("Tutoring (Quokka Blue).mp4"))
    assert "Erased their scores and 1 title." in command("forget", "--person", SHY)[1]
    assert (with_rows(meeting), reloaded(meeting).title) == (others, "Title erased")
    assert reloaded(elsewhere).title == elsewhere.title


def test_forgetting_finds_a_misread_label(command):
    meeting = stored(a_meeting(per_person=True, facts={"read_labels": True}), "Quokka Rcd", OTHER)
    command("forget", "--person", SHY)
    assert with_rows(meeting) == {OTHER}


def test_forgetting_clears_a_jobs_last_warning(command, home):
    with Store() as store:
        Jobs(store).add("ab", None, "")
        Jobs(store).change("ab", progress=f"No tile was labelled {SHY}.")
    command("forget", "--person", SHY)
    assert b"quokka" not in (home / "meetbot.db").read_bytes().lower()


@pytest.mark.parametrize("what", [["--person", SHY], ["--all"]])
def test_a_page_under_another_temporary_folder_is_erased(tmp_path, command, monkeypatch, what):
    meeting = stored(a_meeting(per_person=True), SHY)
    page = save_page(meeting.id, SHY, personal=True)
    (tmp_path / "other").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "other"))
    command("forget", *what)
    assert not page.parent.exists()


def test_a_running_meeting_does_not_bring_a_forgotten_person_back(either_database, command):
    meeting = a_meeting(f"With {SHY}", True, per_person=True, files={"recording": f"/{SHY}/a.mp4"})
    with Store() as store:
        recorder = Recorder(meeting, store)
        for t in (1, 2, 11):
            recorder.add(step(t, SHY, OTHER))
            if t == 2:
                command("forget", "--person", SHY)
            recorder.save()
        assert "quokka" not in recorder.report().render("json").lower()
        (kept,) = store.meetings(schema.meetings.c.id == meeting.id)
    assert (kept.title, kept.files, kept.duration) == ("Title erased", {}, 11)
    assert with_rows(meeting) == {OTHER}


FIRST = ["Quokka", "Wombät", "Numbat", "Bilbý", "Квокка", "Κοάλα", "Potoroo", "Ɖingo"]
LAST = ["Echidna", "Galah", "Cassowary", "Düngong", "Вомбатова", "Kookaburra", "Taipan", "Quoll"]
DISPLAYED = ["{}", "{} (she/her)", "iPad ({})", "{} - Biology Room 2", "Dr {}", "{}'s iPhone"]
WHOLE = ["{0} {1}", "{1}, {0}", "{0}_{1}", "{0}.{1}", "{0}{1}", "{0}-{1}7", "({0} {1})"]
IN_TEXT = ["{0}", "{1}", "{0}'s", "@{0}{1}", "{0}.{1}@example.org", "example.com/in/{0}-{1}"]


def unaccented(text):
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


def spelt(rng, person, forms):
    cased = rng.choice([str, str.lower, str.upper])(rng.choice(forms).format(*person))
    return rng.choice([str, unaccented, lambda text: unicodedata.normalize("NFD", text)])(cased)


def found(people, text):
    plain = unaccented(unquote(text)).casefold()
    return [word for person in people for word in person if unaccented(word).casefold() in plain]


def planted(rng, folder, **more):
    """A meeting with three people's names all over it, and how each of them is displayed."""
    people = list(zip(rng.sample(FIRST, 3), rng.sample(LAST, 3), strict=True))
    shown = [rng.choice(DISPLAYED).format(" ".join(person)) for person in people]

    def lines():
        for n in range(60):
            yield shown[n % 3], f"so {spelt(rng, rng.choice(people), WHOLE + IN_TEXT)} knows"

    folder /= f"own {spelt(rng, people[0], WHOLE)}" if rng.random() < 0.5 else "own"
    folder.mkdir()
    title = f"Tutoring {spelt(rng, people[0], WHOLE + IN_TEXT[:3])}.mp4"
    meeting = a_meeting(title, duration=600, files={"recording": str(folder / title)}, **more)
    said = transcript(folder / f"{spelt(rng, people[0], WHOLE)}.vtt", lines())
    attach_words(meeting, said, chat(folder / "chat.txt", lines()), None)
    return meeting, people, shown


@pytest.fixture(scope="module")
def dip():
    rng = np.random.default_rng(1)
    acts = script.steady(rng, 600, 12)
    acts[300:420, :8] = script.Act.AWAY
    return noisy(acts, rng)


@pytest.mark.parametrize("seed", range(12))
def test_no_planted_name_is_in_a_default_report(tmp_path, monkeypatch, dip, seed):
    monkeypatch.setattr("meetbot.report.page.as_svgs", lambda report: {})  # slow, with no words
    meeting, people, _ = planted(random.Random(seed), tmp_path)
    report = Report(meeting, dip)
    texts = [report.render(form) for form in ("html", "json", "csv")]
    assert all("knows" in text for text in texts[:2])
    texts[1] = json.dumps(json.loads(texts[1]), ensure_ascii=False)
    assert found(people, " ".join([*texts, *quotable(meeting)])) == []


@pytest.mark.parametrize("running", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_no_planted_name_is_on_disk_after_forgetting(tmp_path, home, command, seed, running):
    rng = random.Random(seed)
    meeting, (person, other, _), shown = planted(rng, tmp_path, per_person=True)

    def on_disk():
        pages = tmp_path.glob("meetbot-report-*/*")
        data = b" ".join(path.read_bytes() for path in (*home.rglob("*"), *pages) if path.is_file())
        text = data.decode(errors="replace")
        return re.sub(r"\\u([\da-f]{4})", lambda code: chr(int(code[1], 16)), text)

    with Store() as store:
        recorder = Recorder(meeting, store)
        recorder.add(step(1, *shown))
        recorder.save()
        save_page(meeting.id, " ".join(shown), personal=True)
        recorder.add(step(12, *shown))
        assert found([person], on_disk())
        assert command("forget", "--person", spelt(rng, person, WHOLE[:2]))[0] == 0
        for t in (13, 24) if running else ():
            recorder.add(step(t, *shown))
            recorder.save()
    save_page(meeting.id, " ".join([*quotable(reloaded(meeting)), *with_rows(meeting)]), True)
    assert found([person], on_disk()) == []
    assert found([other], on_disk())
