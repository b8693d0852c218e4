import json
import sqlite3
from contextlib import closing
from datetime import timedelta

import alembic.command
import pytest
import sqlalchemy as sa
from alembic import config
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from meetbot import MeetbotError, Meeting, Nudge, Reading
from meetbot.consent.optouts import OptOuts
from meetbot.individuals.readings import PersonReading
from meetbot.people import Person
from meetbot.report.report import Report
from meetbot.room.reading import Gap
from meetbot.store import schema
from meetbot.store.store import Store

READINGS = [
    Reading(0.0, 4, 0, Gap.TOO_FEW),
    Reading(1.5, 4, 3, None, 81.25, 4.5, -2.0, 3, 2, 1, 1, 0, (0.5, 0.25, 0.25, 0, 0, 0, 0, 0)),
]


def meeting(title="Weekly"):
    return Meeting(title, True, "expression", "attention", "normal")


def test_a_meeting_comes_back_as_it_was_saved(either_database):
    first, second = meeting("Robert'); DROP TABLE meetings;--"), meeting()
    with Store() as store:
        store.save(first, READINGS[:1])
        store.save(second)
        first.nudges += [Nudge(1.5, "drop", "Try a question."), Nudge(9.0, "gap", "No gallery.")]
        first.deliveries[first.nudges[0]], first.partial = "sent by Slack", None
        store.save(first, READINGS[1:])
    assert Report.load(first.id) == Report(first, READINGS)
    assert Report.load() == Report(second, [])
    with pytest.raises(MeetbotError, match=f"The latest is {second.id}"):
        Report.load("%")


def test_the_list_and_the_report_give_the_same_figures(either_database):
    counts, listed = [3, 3, 3, 9, 9], meeting()
    readings = [Reading(t + 1.0, 9, n, None, 10.0 * n, 1.0) for t, n in enumerate(counts)]
    listed.duration = 8
    with Store() as store:
        store.save(listed, [READINGS[0], *readings])
        assert store.overview(listed)[1:] == (54, "3 of 9 visible", 7 / 8)
    assert (Report.load().coverage, Report.load().measured_share) == ("3 of 9 visible", 7 / 8)


def test_the_migrations_build_the_schema(either_database):
    with Store() as store, store.transaction() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, schema.metadata) == []
        assert context.get_current_revision() == schema.REVISION


def test_a_meeting_from_the_last_revision_opens_whole_and_keeps_its_dip(either_database):
    rows = [
        Reading(float(t), 10, 10, None, 90.0 - lost, 5.0, -lost, 10, lost // 9)
        for t in range(600)
        for lost in [63 * (300 <= t < 420)]
    ]
    old = meeting()
    with Store() as store, store.transaction() as connection:
        schema.metadata.drop_all(connection)
        connection.exec_driver_sql("DROP TABLE alembic_version")
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", "meetbot.store:migrations")
        alembic.command.upgrade(settings, "0004")
        values = {column.name: getattr(old, column.name) for column in schema.meetings.c}
        connection.execute(schema.meetings.insert(), values)
        table = sa.Table("readings", sa.MetaData(), autoload_with=connection)
        names = set(table.c.keys()) - {"meeting", "expression"}
        stored = [{name: getattr(row, name) for name in names} for row in rows]
        connection.execute(table.insert().values(meeting=old.id), stored)
    report = Report.load(old.id)
    assert report == Report(old, rows)
    assert [(dip.start, dip.end) for dip in report.dips] == [(300, 419)]
    first = json.loads(report.render("json"))["timeline"][0]
    assert (first["cameras"], first["sharing"]) == (None, None)
    assert "<svg" in report.render("html")


def test_a_newer_or_damaged_database_is_refused_and_left_alone():
    with Store() as store, closing(sqlite3.connect(store.path)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    for content, cause in (
        (store.path.read_bytes(), "newer meetbot"),
        (b"notes " * 99, "not a database"),
    ):
        store.path.write_bytes(content)
        with pytest.raises(MeetbotError, match=cause):
            Store()
        assert store.path.read_bytes() == content


@pytest.mark.parametrize("readings", [[], READINGS[:1], READINGS])
def test_a_title_stays_text_in_every_report(readings, command, either_database):
    titled = meeting("=1+1 <script>[red]\x1b[2J")
    with Store() as store:
        store.save(titled, readings)
    assert "=1+1 &lt;script&gt;" in command("report")[1]
    assert "=1+1" not in command("report", "--format", "csv")[1]
    assert "<script>[red] [2J" in command("rehearse")[1]


def test_listing_rating_opting_out_and_forgetting(either_database, command, monkeypatch):
    kept, erased = meeting("Kept"), meeting("Erased")
    kept.nudges = [Nudge(1.5, "drop", "Try a question.")]
    people = [PersonReading(name, 0, 50, 1) for name in ("Guest One", "Guest Two")]
    with Store() as store:
        for one in (kept, erased):
            store.save(one, READINGS, people)
        for helpful in (True, False):
            store.rate(kept, kept.nudges[0], helpful)
        OptOuts(store, "A call").choose(Person("1", "Guest One"), out=True)
        assert OptOuts(store, "A call").covers(Person("2", "guest one"))
    monkeypatch.setenv("MEETBOT_KEEP_DAYS", "1")
    monkeypatch.setattr("meetbot.store.store.LONGEST_CALL", timedelta(0))
    assert command("forget", erased.id)[0] == command("forget", "--person", "guest two")[0] == 0
    assert "81      100%  3 of 4 visible         1  Kept" in command("list")[1]
    assert "You found it not helpful" in command("report")[1]
    with Store() as store, store.transaction() as connection:
        assert [row.name for row in connection.execute(schema.people.select())] == ["Guest One"]
        assert not connection.execute(schema.optouts.select()).all()


@pytest.mark.parametrize(
    "url", ["postgresql://u:hunter2@127.0.0.1:{}/x", "postgres://u:hunter2%zz@/"]
)
def test_a_database_out_of_reach_is_told_without_its_password(postgres, command, monkeypatch, url):
    monkeypatch.setenv("MEETBOT_DATABASE", url.format(postgres.rpartition(":")[2].split("/")[0]))
    status, _, err = command("list")
    assert (status, err.count("\n"), "hunter2" in err) == (1, 1, False)
