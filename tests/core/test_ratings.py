"""Ratings as forms, polls and spreadsheets export them."""

import pytest

from meetbot import MeetbotError
from meetbot.report.ratings import read_ratings
from tests.core.test_reports import report_of, stored

POLL = "#,User Name,User Email,Submitted Date/Time"
OVERVIEW = (
    "Overview\nGenerate Time,Meeting Topic,Meeting/Webinar ID,Actual Start Time\n"
    "01/04/2027 11:00,Maths,84512345678,01/04/2027 10:00\n\n"
    "Launched Polls\n#,Poll Name,Questions,Responses\n1,Start,1,1\n2,End,1,2\n\n"
)


@pytest.fixture
def read(tmp_path):
    def run(text, encoding="utf-8", **options):
        (path := tmp_path / "ratings.csv").write_bytes(text.encode(encoding))
        return read_ratings(path, **options)

    return run


@pytest.mark.parametrize(
    "text",
    [
        "Student_ID,Event_Name,Rating\nGuest A,Seminar,2\nGuest B,Seminar,5\n",
        "Student ID,Teacher's name,Student,Rating\n17,X,Guest A,2\n18,X,Guest B,5\n",
        "Last name,First name,How clear was it?,Age\nA,Guest,2,19\nB,Guest,5,20\n",
        "Vorname;Name;Wie klar, kurz, gut war es?\nGuest;A;2,0\nGuest;B;5,0\n",
        '"Timestamp","Username","Total score","Your name","Did you attend?","How was it?",'
        '"Explain your rating"\n"2027/01/04 6:52:12 PM EST","a@example.org","0 / 0","Guest A",'
        '"Yes","2","Too\nfast"\n"2027/01/04 6:53:12 PM EST","","0 / 0","Guest B","Yes","5",""\n',
        "ID,Start time,Email,Name,Total points,Name2,How was it?,Points - How was it?\n"
        "1,1/4/27 9:00,anonymous,,0,Guest A,2,0\n2,1/4/27 9:01,anonymous,,0,Guest B,5,0\n",
        f"Poll Report\nTopic,Meeting ID\nMaths,845 1234 5678\n{POLL},\n"
        "1,Guest A,,2027-01-04 15:06,Which topic?,Sets,How engaged were you (1-5)?,2\n"
        '2,Guest B,,"Jan 4, 2027 15:06",How engaged were you (1-5)?,5\n',
        f"{POLL},Question,Answer\n1,Guest A,,2027-01-04,Clear?,2\n2,Guest A,,2027-01-04,Why?,Fast\n"
        "3,Guest B,,2027-01-04,Clear?,5\n",
        f"{OVERVIEW}Start\n{POLL},Which topic?\n1,Guest A,,01/04/2027,Sets,,\n\n"
        f"End\n{POLL},How was it?\n1,Guest A,,01/04/2027,2,,\n2,Guest B,,01/04/2027,5,,\n",
        f"Maths\n\ufeff{POLL},,\n1.0,Guest A,,46391.6,Clear?,2\n2.0,Guest B,,46391.6,Clear?,5\n",
        "Unit name,Name of student,Score,How was it?,Any comments?\n"
        "Sets,Guest A,3 / 5,2,Good\nSets,Guest B,1 / 5,5,\n",
        "Ratings, week 3, group B\nResponses,2\n\nName,How was it?\nGuest A,2\nGuest B,5\n",
        "name,rating 2027-01-04\nGuest A,2 - Poor\nGuest B,Excellent (5)\nMedian,3.5\n",
        "name,rating\nGuest A,★★☆☆☆\nGuest B,5 stars\n",
        "name,Engaged\nGuest A,Disagree\nGuest B,STRONGLY AGREE\nGuest C,Not applicable\n",
    ],
)
def test_the_people_and_their_ratings_are_found_among_other_columns(read, text):
    assert read(text) == ([("Guest A", 25), ("Guest B", 100)], (1, 5))


@pytest.mark.parametrize(
    ("answers", "values"),
    [
        ("Strongly agree|Neutral", [100, 50]),
        ("Somewhat agree|Neither agree nor disagree", [75, 50]),
        ("Somewhat agree|Agree", [400 / 6, 500 / 6]),
        ("Very dissatisfied|Satisfied", [0, 75]),
        ("Not at all engaged|Slightly engaged|Very engaged", [0, 25, 75]),
        ("Poor|Good|Very good|Excellent", [0, 50, 75, 100]),
        ("Totalmente de acuerdo|En desacuerdo", [100, 25]),
        ("Yes|No", [100, 0]),
    ],
)
def test_words_are_steps_on_their_scale(read, answers, values):
    found = read("How was it?\n" + answers.replace("|", "\n")).values
    assert [value for _, value in found] == pytest.approx(values)


@pytest.mark.parametrize(
    ("heading", "scale"),
    [
        ("Rate it from 1 to 10", (1, 10)),
        ('"Clear? (1 = not at all, 7 = very)"', (1, 7)),
        ("Rating out of 10", (0, 10)),
        ("Rating for weeks 3-4", (1, 5)),
    ],
)
def test_a_heading_may_give_the_scale(read, heading, scale):
    assert read(f"name,{heading}\nGuest A,3\nGuest B,4\n").scale == scale


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_excels_encodings(read, encoding):
    assert read("name,rating\r\nZoë,4\r\n", encoding).values == [("Zoë", 75)]


def test_several_questions_are_listed_and_one_can_be_chosen(read):
    text = "Name,How clear?,How useful?\nGuest A,2,Agree\n"
    with pytest.raises(MeetbotError, match=r'"How clear\?", "How useful\?"\. Pass --column'):
        read(text)
    assert read(text, column="USEFUL").values == [("Guest A", 75)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,rating\nGuest A,1\nGuest B,1\n", "best or worst"),
        ("name,rating\nGuest A,Agree\nGuest B,Often\n", "not of one scale"),
        ("name,rating\nGuest A,Agree\nGuest B,4\n", "line 2: Agree"),
        ("name,rating\nGuest A,great\nGuest B,4\n", "line 2: great"),
        ("name,rating\nGuest A,4/5\nGuest B,4/10\n", "line 2: 4/5"),
        ("name,rating\nAverage,4\n", "nobody's own"),
        ("ID,Name,Age\n1,Guest A,19\n", "no column of ratings"),
        ("Guest A,Agree\nGuest B,Neutral\n", "header row"),
        ("Guest A,3\nGuest B,4\n", "header row"),
        ("rating\n" + "4\n" * 10_000, "over 10,000 rows"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_unclear_gets_a_message(read, text, cause):
    with pytest.raises(MeetbotError, match=cause):
        read(text)


def test_a_series_that_was_hardly_measured_is_not_said_to_be_steady(command, rng):
    for _ in range(2):
        stored(report_of(rng, 8, title="Maths"))
    assert "Too little was measured" in command("trends")[1]


def test_every_mean_index_comes_with_the_share_that_was_measured(command, rng, tmp_path):
    for _ in range(2):
        report = report_of(rng, 200, title="Maths")
        report.meeting.duration = 800
        meeting_id = stored(report)
    (ratings := tmp_path / "ratings.csv").write_text("rating\n4\n")
    for arguments in (["list"], ["trends"], ["compare", meeting_id, ratings]):
        lines = [line for line in command(*arguments)[1].splitlines() if "visible" in line]
        assert lines
        assert all(" 25% " in line for line in lines)
