"""Several workers on a real PostgreSQL."""

import json
import time

import psutil
import pytest

from meetbot.report.report import Report
from meetbot.store.store import Store
from tests.support.calls.room import PASSCODE
from tests.support.service import until


@pytest.fixture
def route():
    return "zoom"


def test_a_killed_workers_meetings_are_taken_over_with_no_nudge_twice(
    postgres, room, service, slack
):
    room.add("Guest 0")  # too small an audience, which brings each meeting one nudge
    service.serve(signals="behaviour")
    doomed = service.start("worker", "--meetings", 2, speed=6)
    until(lambda: "Taking up to" in service.output)
    links = [f"https://zoom.us/j/8451234567{n}?pwd={PASSCODE}" for n in range(3)]
    ids = [service.ask(slack.HOST, f"join {link}", r"as meeting (\w+)")[1] for link in links[:2]]
    survivor = service.start("worker", "--meetings", 3, speed=6)
    until(lambda: service.output.count("Taking up to") == 2)
    ids.append(service.ask(slack.HOST, f"join {links[2]}", r"as meeting (\w+)")[1])

    def nudges():
        return [message for message in slack.messages if message.get("blocks")]

    until(lambda: len(nudges()) == 3)
    assert [service.readings(one)[0][2] for one in ids] == [doomed.pid, doomed.pid, survivor.pid]
    with Store() as store, store.transaction() as connection:
        queued = str(connection.exec_driver_sql("SELECT args FROM procrastinate_jobs").all())
    assert (ids[0] in queued, PASSCODE in queued) == (True, False)

    # One meeting's process dies with its worker, as in a power cut. The other is orphaned.
    victim, orphan = psutil.Process(doomed.pid).children()
    doomed.kill()
    victim.kill()
    killed_at = time.time()
    for one in ids[:2]:
        after = until(lambda one=one: [r for r in service.readings(one) if r[2] == survivor.pid])
        assert after[0][1] - killed_at < 60
        before = len(service.readings(one))  # it then goes on for long enough to nudge again
        until(lambda one=one, before=before: len(service.readings(one)) > before + 45)
    assert not orphan.is_running() or orphan.status() == psutil.STATUS_ZOMBIE

    room.set(door="ended")
    until(lambda: len(slack.files) == 6)
    assert len(nudges()) == 3
    for one in ids:
        report = Report.load(one)
        stored = {reading.t for reading in report.readings}
        lost = [at for t, at, _ in service.readings(one) if t not in stored]
        assert max(lost, default=0) - min(lost, default=0) <= 5
        assert (report.meeting.partial, len(report.meeting.nudges)) == (None, 1)
        assert ("rejoining" in [gap.gap for gap in report.gaps]) == (one != ids[2])


def test_a_worker_takes_queued_recordings_and_with_none_a_call_is_refused(
    postgres, room, service, slack, command, dip_video
):
    queued = command("analyze", dip_video, "--queue", "--json", "--every", 20)[1]
    service.serve()
    service.ask(slack.HOST, f"join {room.link}", "no worker is free")
    worker = service.start("worker")
    until(lambda: '"partial": false' in command("list", "--json")[1])
    assert Report.load(json.loads(queued)["id"]).coverage == "5 of 6 visible"
    worker.terminate()
    assert (worker.wait(60), room.events) == (0, [])


def test_a_worker_that_is_stopped_hands_its_meeting_over(postgres, room, service, slack):
    room.add("Guest 0")
    service.serve(signals="participation")
    first = service.start("worker")
    until(lambda: "Taking up to" in service.output)
    meeting_id = service.ask(slack.HOST, f"join {room.link}", r"as meeting (\w+)")[1]
    until(lambda: service.readings(meeting_id))
    second = service.start("worker")
    first.terminate()
    assert first.wait(60) == 0
    until(lambda: service.readings(meeting_id)[-1][2] == second.pid)
    assert (len(room.happened("leave")), slack.files) == (1, [])
