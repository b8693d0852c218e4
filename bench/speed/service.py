"""How fast `meetbot serve` answers while meetings fill the CPU, and how long a takeover takes."""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from bench.simulator import actors
from bench.simulator.script import Act
from meetbot.report.report import Report
from tests.support.calls import routes
from tests.support.calls.room import LoopbackRoom
from tests.support.postgres import Postgres
from tests.support.service import Service, call_api, until
from tests.support.slack import LoopbackSlack

PEOPLE, TRIES = 16, 30


def _invite(service: Any, slack: Any, number: int) -> str:
    link = f"https://zoom.us/j/{84512345600 + number}"
    meeting_id: str = service.ask(slack.HOST, f"join {link}", r"as meeting (\w+)")[1]
    until(lambda: service.readings(meeting_id))
    return meeting_id


def _timed(name: str, action: Callable[[], object]) -> None:
    times = []
    for _ in range(TRIES):
        started = time.perf_counter()
        action()
        times.append(1000 * (time.perf_counter() - started))
        time.sleep(0.1)
    print(
        f"{name}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms", flush=True
    )


def under_load(service: Any, slack: Any) -> None:
    meetings = 2 * (os.cpu_count() or 1)
    server = service.serve(every=0.04, cpu=400, most_meetings=meetings)
    last = [_invite(service, slack, number) for number in range(meetings)][-1]
    token = service.token(slack.HOST)
    psutil.cpu_percent()
    _timed("/meetbot status, acknowledged", lambda: slack.slash(slack.HOST, f"status {last}"))
    _timed("/meetbot status, answered", lambda: service.ask(slack.HOST, f"status {last}", "Zoom"))
    _timed("GET /api/live", lambda: call_api(service.site, token, "live"))
    _timed("GET /api/meetings", lambda: call_api(service.site, token, "meetings"))
    memory = psutil.Process(server.pid).memory_info().rss / 1e6
    print(f"CPU {psutil.cpu_percent():.0f}% with {meetings} meetings; the server {memory:.0f} MB")


def takeover(service: Any, slack: Any) -> None:
    service.serve()
    doomed = service.start("worker")
    until(lambda: "Taking up to" in service.output)
    meeting_id = _invite(service, slack, 0)
    survivor = service.start("worker")
    time.sleep(11)
    for process in (*psutil.Process(doomed.pid).children(), doomed):
        process.kill()
    killed_at = time.time()
    back_at = until(
        lambda: [at for _, at, pid in service.readings(meeting_id) if pid == survivor.pid]
    )
    stored = {reading.t for reading in Report.load(meeting_id).readings}
    lost = sum(t not in stored for t, at, _ in service.readings(meeting_id) if at < killed_at)
    print(
        f"Takeover: reading again after {back_at[0] - killed_at:.0f} s; {lost} s of readings lost"
    )


def run(seed: int, folder: Path) -> None:
    rng = np.random.default_rng(seed)
    with LoopbackRoom() as room, Postgres() as postgres:
        room.add("Guest 0", role="HOST")
        for number in range(1, PEOPLE + 1):
            room.add(f"Guest {number}", actors.filmed(rng, {Act.FACING}))
        for scenario, database in ((under_load, ""), (takeover, postgres.create("bench"))):
            with LoopbackSlack() as slack, tempfile.TemporaryDirectory(dir=folder) as home:
                os.environ |= routes.environment("zoom", room) | slack.environment(serving=True)
                os.environ |= {"MEETBOT_HOME": home, "MEETBOT_EU_WORK_OR_SCHOOL": "false"}
                os.environ |= {"MEETBOT_DATABASE": database, "MEETBOT_SECRET": "s" * 32}
                with Service(slack, Path(home)) as service:
                    scenario(service, slack)
