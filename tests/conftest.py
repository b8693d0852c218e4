import asyncio
import os
import shutil
import uuid
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import psutil
import pytest
from hypothesis import HealthCheck, settings

import meetbot
from bench.simulator import actors, pixels, script
from meetbot import cli
from meetbot.demo.gallery import Style
from meetbot.report.report import Report
from meetbot_train.fer import data_folder
from tests.support.calls import routes
from tests.support.calls.room import LoopbackRoom
from tests.support.needs import need
from tests.support.postgres import Postgres, find_postgres
from tests.support.service import Service
from tests.support.slack import LoopbackSlack
from tests.support.xvfb import Xvfb

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=30,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a home of its own, and none of the user's settings or desktop."""
    desktop = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "BROWSER")
    for name in list(os.environ):
        if name in desktop or (name.startswith("MEETBOT_") and name != "MEETBOT_DATA"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("MEETBOT_HOME", str(tmp_path / "home"))
    monkeypatch.setattr("meetbot.report.pages.tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("webbrowser.open", lambda url: False)
    monkeypatch.setenv("MEETBOT_EU_WORK_OR_SCHOOL", "false")
    # Readings on a fake clock would cost real processor time.
    monkeypatch.setenv("MEETBOT_CPU", "6400")
    return tmp_path / "home"


@pytest.fixture
def rng():
    return np.random.default_rng(5)


@pytest.fixture(scope="session")
def data():
    need((data_folder() / "clips").is_dir(), "the evaluation data; set MEETBOT_DATA")
    return data_folder()


@pytest.fixture
def command(capfd):
    """Runs the command line, giving its status, standard output and standard error."""

    def run(*arguments):
        return cli.run([str(argument) for argument in arguments]), *capfd.readouterr()

    return run


@pytest.fixture(scope="session")
def dip_video(tmp_path_factory):
    """Five minutes at a frame every 4 s: four of five listeners drift from 200 s to 280 s."""
    rng, acts = np.random.default_rng(1), script.attentive(75, 6)
    acts[50:70, :4] = [script.Act.AWAY, script.Act.SHUT] * 2
    acts[:, 5] = script.Act.OFF
    frames = pixels.gallery(Style((960, 480)), [actors.drawn(rng) for _ in range(6)], acts)
    return pixels.write_video(tmp_path_factory.mktemp("video") / "dip.mp4", frames, Fraction(1, 4))


@pytest.fixture
def slack(monkeypatch):
    with LoopbackSlack() as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def display(tmp_path, monkeypatch):
    need(shutil.which("Xvfb"), "Xvfb")
    with Xvfb(tmp_path, 960, 480) as server:
        monkeypatch.setenv("DISPLAY", server.name)
        yield server


@pytest.fixture(params=list(routes.LINKS))
def route(request):
    """Each route in turn, unless a test parametrises this name itself."""
    return request.param


@pytest.fixture
def room(route, monkeypatch):
    """A meeting that the route reaches on loopback. Afterwards no process may be left of it."""
    need(not routes.lacking(route), routes.lacking(route))
    before = set(psutil.Process().children(recursive=True))
    with LoopbackRoom() as meeting:
        for name, value in routes.environment(route, meeting).items():
            monkeypatch.setenv(name, value)
        monkeypatch.syspath_prepend(routes.HERE / "sdk")
        meeting.link = routes.LINKS[route]
        yield meeting
    assert set(psutil.Process().children(recursive=True)) <= before


@pytest.fixture
def attend(room, monkeypatch):
    """Sends a bot to the room while a script plays, and gives the report. See `routes.play`."""

    def run(script, bot=None, **settings):
        settings = {"signals": "participation", "every": 4} | settings
        run.bot = bot = bot or meetbot.Bot(terminal=run.terminal.append, **settings)

        @bot.event
        async def on_reading(meeting, reading):
            run.readings.append(reading)

        room.connected = False
        room.set(door=room.settings["door"].replace("ended", "open"))
        routes.play(room, script, monkeypatch, bot.settings.every)
        meeting = bot.run(room.link)
        assert not script.gi_frame, "the bot left before the script ended"
        return Report.load(meeting.id)

    def ask(text):
        with ThreadPoolExecutor() as pool:  # a script's thread has Playwright's event loop
            return pool.submit(asyncio.run, run.bot.ask(text)).result()

    run.terminal, run.readings, run.ask = [], [], ask
    return run


@pytest.fixture(scope="session")
def postgres_server():
    need(find_postgres(), "PostgreSQL and the postgres extra")
    with Postgres() as server:
        yield server


@pytest.fixture
def postgres(postgres_server, monkeypatch):
    """An empty database, which meetbot is set to use."""
    url = postgres_server.create(f"test_{uuid.uuid4().hex}")
    monkeypatch.setenv("MEETBOT_DATABASE", url)
    monkeypatch.setenv("MEETBOT_SECRET", "a secret that all the machines share")
    return url


@pytest.fixture(params=["sqlite", "postgres"])
def either_database(request):
    return request.param == "postgres" and request.getfixturevalue("postgres")


@pytest.fixture
def service(slack, tmp_path, monkeypatch):
    """Starts `meetbot serve` and workers as processes, beside the loopback Slack."""
    for name, value in slack.environment(serving=True).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("MEETBOT_EU_WORK_OR_SCHOOL", "true")
    with Service(slack, tmp_path) as running:
        yield running
    print(running.output)
