"""What a report says where the readings stop, are few or say little."""

import csv
import io
import json

import pytest

from meetbot import Meeting, Reading
from meetbot.cues.cues import Sight
from meetbot.nudges.nudge import Nudge
from meetbot.report.coverage import percent
from meetbot.report.gaps import find_gaps
from meetbot.report.quotes import quotes_of
from meetbot.report.report import Report
from meetbot.room.reading import Gap
from meetbot.text import clock
from meetbot.words.lines import Line
from meetbot.words.words import Words
from tests.support.scripted import AWAY, FACING, NAMES, SHUT, SLIDES, played


def dipping(start, end, then=FACING, until=0):
    """Six of eight drift, and afterwards those six do `then`, or everybody does if it is slides."""

    def behaviour(t, person):
        if end <= t < until and (person < 6 or then is SLIDES):
            return then
        return SHUT if start <= t < end and person < 6 else FACING

    return behaviour


def only_outcome(report):
    (outcome,) = report.outcomes.values()
    return outcome


def of_readings(readings, duration, nudges=()):
    meeting = Meeting("Weekly", True, "behaviour", "attention", "normal", duration=duration)
    meeting.nudges = list(nudges)
    return Report(meeting, readings)


def test_a_file_that_ends_during_a_dip_has_an_unknown_outcome():
    report = played(330, 8, dipping(240, 999))
    (nudge,) = json.loads(report.render("json"))["nudges"]
    assert (nudge["outcome"], nudge["recovered"]) == ("unknown", False)
    assert nudge["followed"].endswith("readings stop, at 5:30. What followed is unknown.")


def test_a_room_that_is_back_just_before_the_end_is_not_said_to_have_stayed_away():
    outcome = only_outcome(played(372, 8, dipping(240, 360)))
    assert (outcome.state, outcome.text[:27]) == ("unknown", "The index was back up to 90")


def test_a_room_that_stays_away_for_five_measured_minutes_has_not_recovered():
    assert only_outcome(played(660, 8, dipping(240, 999))).state == "not_recovered"


def test_a_recovery_is_not_claimed_across_slides():
    outcome = only_outcome(played(1100, 8, dipping(240, 320, SLIDES, 920)))
    assert (outcome.state, Gap.NO_GALLERY.cause in outcome.text) == ("unknown", True)


def test_cameras_going_off_are_no_recovery():
    outcome = only_outcome(played(600, 12, dipping(240, 330, Sight.OFF, 600)))
    assert (outcome.state, "6 people in view instead of 12" in outcome.text) == ("unknown", True)


def test_chairs_that_stay_empty_are_no_recovery():
    report = played(900, 4, lambda t, person: Sight.EMPTY if t > 400 and person < 2 else FACING)
    assert only_outcome(report).state == "not_recovered"


def test_a_fall_that_is_cut_off_before_it_is_a_dip_is_still_a_moment():
    report = played(264, 8, dipping(240, 999))
    (moment,) = report.moments
    assert (report.dips, moment.kind, "unknown" in moment.open_end) == ([], "low", True)
    assert "The index was down to" in report.summary
    assert "Nothing stood out" not in report.render("html")


def test_a_meeting_that_was_hardly_measured_says_so_beside_its_mean():
    report = played(600, 6, lambda t, person: Sight.OFF if t >= 24 and person else FACING)
    assert report.summary.startswith("10:00 read, 4% of it measured: mean index 90")
    assert Gap.TOO_FEW.cause in report.summary
    assert "dips unknown" in report.summary
    assert "Whether attention dipped is unknown" in report.render("html")


def test_a_share_is_never_rounded_to_none_or_all():
    assert [percent(share) for share in (0, 0.001, 0.5, 0.999, 1)] == [
        "0%",
        "1%",
        "50%",
        "99%",
        "100%",
    ]


def test_time_without_readings_is_a_gap_though_no_reading_says_so():
    times = [*range(100), *range(400, 500)]
    report = of_readings([Reading(t, 5, 5, None, 90.0, 1.0) for t in times], 600)
    assert report.gaps == [(100, 400, Gap.HOLE), (500, 600, Gap.HOLE)]
    assert report.measured_share == pytest.approx(1 / 3)


def test_a_gap_whose_cause_flickers_is_one_gap():
    readings = [Reading(t, 5, 5, None, 90.0, 1.0) for t in range(100)]
    for t in range(20, 60):
        readings[t] = readings[t].as_gap(Gap.TOO_FEW if t % 4 else Gap.NO_GALLERY)
    assert of_readings(readings, 100).gaps == [(20, 60, Gap.TOO_FEW)]


def test_a_monologue_is_not_said_to_have_ended_in_a_pause():
    readings = [Reading(t, 5, 5, None, 90.0, 1.0, monologue=t) for t in range(700)]
    readings += [Reading(t, 5, 0, Gap.PAUSED) for t in range(700, 760)]
    report = of_readings(readings, 760, [Nudge(600, "monologue", "Long.")])
    assert only_outcome(report).state == "unknown"


def test_two_nudges_at_one_time_are_both_in_the_csv():
    nudges = [Nudge(0, "gap", "One."), Nudge(0, "monologue", "Two.")]
    report = of_readings([Reading(0, 0, 0, Gap.NO_GALLERY)], 1, nudges)
    (row,) = csv.DictReader(io.StringIO(report.render("csv")))
    assert row["nudge"] == "One. Two."


@pytest.mark.parametrize("cue", [3, 20, 600])
def test_a_quote_holds_the_start_of_its_moment_however_the_cues_fall(cue):
    lines = [
        Line(t, t + cue, "", " ".join(f"at{s:03} and so forth" for s in range(t, t + cue)))
        for t in range(0, 600, cue)
    ]
    for start in range(300, 320):
        quotes = quotes_of(Words(lines), start, start + 120, lead_in=10)
        assert {f"at{start}", f"at{start + 3}"} <= set(" ".join(q.text for q in quotes).split())
        assert start - 30 <= quotes[0].t <= start


def test_a_transcript_that_runs_past_the_end_is_cut_there_with_a_warning(tmp_path):
    cues = (f"{clock(t)}.0 --> {clock(t + 30)}.0\nGuest 1: On\n\n" for t in range(0, 1800, 30))
    (tmp_path / "t.vtt").write_text("WEBVTT\n\n" + "".join(cues))
    report = played(100, 4, lambda *_: FACING, files={"transcript": str(tmp_path / "t.vtt")})
    assert (report.moments, report.talk[0].seconds) == ([], 100)
    assert "56 of 60 lines outside the video" in report.render("html")


@pytest.mark.parametrize("every", [1, 7, 30])
def test_a_person_is_seen_only_while_they_are_in_their_chair(every):
    def behaviour(t, person):
        return {0: FACING if t < 210 else Sight.EMPTY, 1: Sight.OFF}.get(person, FACING)

    report = played(304, 6, behaviour, every=every, per_person=True)
    seconds = {person.name: person.seconds for person in report.people}
    assert (seconds[NAMES[0]], seconds[NAMES[2]]) == pytest.approx((210, 304), abs=0.1)
    assert report.never_seen == [NAMES[1]]
    assert f"Never seen, so unknown:</b> {NAMES[1]}" in report.render("html")


def test_scores_are_not_filed_under_the_like_name_of_somebody_unseen(monkeypatch):
    names = ["Quokka Marian", "Quokka Marion"]
    monkeypatch.setattr("tests.support.scripted.NAMES", names)
    report = played(30, 2, lambda t, n: FACING if n else Sight.OFF, per_person=True)
    assert report.never_seen + [person.name for person in report.people] == names


def test_somebody_who_opts_out_of_a_watched_screen_by_their_camera_is_not_named():
    sights = {0: Sight.OFF, 1: Sight.DARK}
    report = played(30, 6, lambda t, n: sights.get(n, AWAY), live=True, per_person=True)
    assert report.never_seen == [NAMES[1]]


def test_one_learner_has_the_papers_figure_though_the_room_has_none():
    report = played(60, 1, lambda *_: FACING, signals="expression", per_person=True)
    assert f"{NAMES[0]}</th><td>60" in report.render("html").partition("<details>")[2]


@pytest.mark.parametrize(
    ("index", "tag"), [("attention", "<details>"), ("paper", "<details open>")]
)
def test_the_papers_understanding_is_folded_away_unless_their_index_is_used(index, tag):
    report = played(60, 4, lambda *_: FACING, signals="expression", index=index, per_person=True)
    before, found, folded = report.render("html").partition(tag)
    assert found
    assert "understanding" not in before.partition("<body>")[2].lower()
    assert "Understanding" in folded


def test_a_brief_absence_from_the_call_is_not_put_down_to_the_gap_around_it():
    readings = [Reading(t, 1, 0, Gap.REJOINING if 30 <= t < 33 else Gap.TOO_FEW) for t in range(60)]
    assert (30, 33, Gap.REJOINING) in find_gaps(readings, range(1, 61), 60)
