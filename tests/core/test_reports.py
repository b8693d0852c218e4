"""What a report says about a meeting, and about several."""

import json
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from bench.simulator import script
from meetbot import Meeting
from meetbot.individuals.readings import PersonReading
from meetbot.nudges.policy import rehearse
from meetbot.report.report import Report
from meetbot.report.trends import drops_by_minute, series_of, usual_sag
from meetbot.store.store import Store
from meetbot.text import clock
from tests.support.calls.routes import LOOPBACK_ONLY, lacking
from tests.support.needs import need
from tests.support.rooms import noisy


def report_of(rng, seconds, dips=(), title="Weekly", **fields):
    acts = script.steady(rng, seconds, 16)
    for start, length in dips:
        acts[start : start + length, :10] = script.Act.AWAY
    readings = noisy(acts, rng)
    meeting = Meeting(title, False, "behaviour", "attention", "normal", duration=seconds, **fields)
    meeting.partial, meeting.nudges = None, rehearse(readings, "normal")
    return Report(meeting, readings)


def stored(report, people=()):
    with Store() as store:
        store.save(report.meeting, report.readings, people)
    return report.meeting.id


def test_the_three_weightiest_dips_come_first_with_their_words_and_what_followed(rng, tmp_path):
    (tmp_path / "t.vtt").write_text(
        "".join(
            f"{clock(t)}.0 --> {clock(t + 30)}.0\nWill Guest: <script>Will, we will see {t}\n\n"
            for t in range(0, 3000, 30)
        )
    )
    dips = [(300, 70), (900, 200), (1500, 100), (2100, 150), (2940, 60)]
    report = report_of(rng, 3000, dips, files={"transcript": str(tmp_path / "t.vtt")})
    assert [m.start for m in report.moments] == pytest.approx([900, 2100, 1500], abs=10)
    assert "[name], we will see 900" in report.moments[0].said
    assert len(report.other_dips) == 2
    assert not any(report.best.overlaps(moment) for moment in report.moments)
    assert [outcome.recovered for outcome in report.outcomes.values()] == [True] * 4 + [False]
    page = report.render("html")
    assert "Will" not in page
    assert "<script" not in page

    (tmp_path / "t.vtt").unlink()
    assert "has moved" in Report(report.meeting, report.readings).render("html")


def test_a_steady_meeting_has_no_moment_made_up_for_it(rng):
    report = report_of(rng, 1800)
    assert (report.moments, report.best.kind) == ([], "best")
    assert "Nothing stood out" in report.render("html")


def test_a_monologue_and_a_burst_of_chat_are_moments(rng, tmp_path):
    (tmp_path / "t.srt").write_text("1\n00:01:00,0 --> 00:14:00,0\nGuest 1: On and on\n")
    lines = (f"00:10:{10 + n}\tGuest {n}:\tWhich page?\n" for n in range(5))
    (tmp_path / "chat.txt").write_text("".join(lines))
    files = {"transcript": str(tmp_path / "t.srt"), "chat": str(tmp_path / "chat.txt")}
    monologue, burst = report_of(rng, 900, files=files).moments
    assert (monologue[:2], monologue.cause) == ((60, 840), "One voice spoke for 13 minutes.")
    assert (burst.start, burst.cause) == (610, "5 chat lines came within a minute.")
    assert burst.chat.startswith("Which page? · Which")


@pytest.mark.parametrize(
    ("name", "dips", "gap"), [("dip", [(360, 480)], None), ("steady", [], (330, 390))]
)
def test_the_shared_recordings_get_their_true_moments(data, command, name, dips, gap):
    video = data / "recordings" / f"{name}.mp4"
    result = json.loads(
        command("analyze", video, "--json", "--every", 4, "--signals", "behaviour")[1]
    )
    found = [(moment["start"], moment["end"]) for moment in result["moments"]]
    assert found == [pytest.approx(dip, abs=20) for dip in dips]
    assert len(result["nudges"]) == len(dips)
    gaps = [(one["start"], one["end"]) for one in result["gaps"]]
    assert gaps == ([pytest.approx(gap, abs=15)] if gap else [])


def test_a_click_on_a_moment_seeks_the_recording_and_nothing_else_is_loaded(
    rng, dip_video, tmp_path
):
    need(not lacking("meet"), lacking("meet"))
    from playwright.sync_api import sync_playwright

    video = shutil.copy(dip_video, tmp_path / 'clase #1 "ñ".mp4')
    report = report_of(rng, 300, [(200, 80)], files={"recording": str(video)})
    (tmp_path / "report.html").write_text(report.render("html"), "utf-8")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=LOOPBACK_ONLY
        )
        page, loaded = browser.new_page(viewport={"width": 360, "height": 700}), set()
        page.on("request", lambda request: loaded.add(request.url))
        page.goto((tmp_path / "report.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.click(".moment a")
        page.locator("video").evaluate(
            "v => v.readyState > 1 || new Promise(done => v.oncanplay = done)"
        )
        shown = page.locator("video").evaluate("video => video.currentTime")
    assert shown == pytest.approx(report.moments[0].start, abs=10)
    assert loaded == {(tmp_path / "report.html").as_uri(), video.as_uri()}


def test_a_folder_is_read_once_and_survives_a_bad_file(command, dip_video, tmp_path):
    folder = tmp_path / "term"
    folder.mkdir()
    (folder / "a.mp4").write_text("not a video")
    (folder / "b_avo_640x360.mp4").write_text("the speaker's view")
    shutil.copy(dip_video, folder / "b_gvo_960x480.mp4")
    (folder / "b.vtt").write_text("not a transcript")
    arguments = "analyze", folder, "--json", "--every", 60, "--signals", "behaviour"
    status, out, err = command(*arguments)
    assert (status, json.loads(out)["title"]) == (1, "b_gvo_960x480.mp4")
    assert "a.mp4 is not a video" in err
    (folder / "a.mp4").unlink()
    status, out, err = command(*arguments)
    assert (status, out) == (0, "")
    assert "was read before" in err


def test_trends_find_the_usual_sag_of_a_recurring_meeting(command, rng):
    monday = datetime(2027, 1, 4, 10, tzinfo=UTC)
    for week, start in enumerate([(1190, 100), (1230, 120), (400, 90), (1200, 150)]):
        held = monday + timedelta(weeks=week)
        stored(report_of(rng, 1500, [start], f"Maths {held:%Y-%m-%d}", held=held))
    stored(report_of(rng, 300, title="History"))
    (series,) = map(json.loads, command("trends", "--json")[1].splitlines())
    assert (series["title"], len(series["meetings"])) == ("Maths", 4)
    assert series["sag"]["minute"] in (20, 21)
    assert "(3 of 4 meetings)" in command("trends", "maths")[1]
    assert command("trends", "History")[0] == 1
    assert command("list")[1].count("visible") == 5


def test_steady_meetings_have_no_usual_sag(rng):
    assert usual_sag([drops_by_minute(report_of(rng, 1800).readings) for _ in range(3)]) is None


@pytest.mark.parametrize(
    ("path", "series"),
    [
        ("/r/Year 9 maths - week 3.mp4", "Year 9 maths"),
        ("/r/Stand-up (2027-01-04 09:58 GMT+1).mp4", "Stand-up"),
        ("/r/2027-01-04 10.00.05 Maths/video123.mp4", "Maths"),
        ("/r/GMT20270104-100000_Recording_gvo_1280x720.mp4", "Mondays at about 10:00"),
    ],
)
def test_a_series_is_named_without_its_occasion(path, series):
    meeting = Meeting(path.rpartition("/")[2], False, "behaviour", "attention", "normal")
    meeting.files, meeting.held = {"recording": path}, datetime(2027, 1, 4, 9, 58).astimezone()
    assert series_of(meeting) == series


def test_ratings_are_compared_as_a_class_or_person_by_person(command, rng, tmp_path):
    ratings = tmp_path / "ratings.csv"
    ratings.write_text("name,rating\nzoe one,1\nTwo,4\nGuest Three,5\nGuest,2\n")
    plain = json.loads(command("compare", stored(report_of(rng, 200)), ratings, "--json")[1])
    assert (plain["mean_rating"], "score" in plain) == (50, False)

    scores = {"Zoë One": 20, "Guest Two": 40, "Guest Three": 90}
    people = [PersonReading(name, 0, score, 1) for name, score in scores.items()]
    meeting_id = stored(report_of(rng, 200, per_person=True), people)
    named = json.loads(command("compare", meeting_id, ratings, "--json")[1])
    assert (named["matched"], named["unmatched"]) == (3, ["Guest"])
    expected = {"agreement": 2 / 3, "mean_difference": 65 / 3, "pearson": 0.866, "spearman": 1}
    assert named["score"] == pytest.approx(expected, abs=0.04)
    assert "Spearman 1.00" in command("compare", meeting_id, ratings)[1]
