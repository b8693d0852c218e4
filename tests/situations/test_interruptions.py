"""Holes, set tasks and other things that the host or the source does to a meeting."""

import csv
import io
import json
import os
import signal
import subprocess
import sys
from fractions import Fraction

import av
import pytest

import meetbot
import run
from bench.simulator import pixels
from bench.simulator.script import Act, attentive
from meetbot.report.report import Report
from meetbot.room.reading import Gap
from meetbot.sources.holes import HoleFinder
from meetbot.sources.source import Frame
from tests.support.rooms import SMALL, Scripted, cast

STEP = 4


def gallery(rng, seconds, *spells):
    """Five people, of whom four do each (act, start, end), at a frame every STEP seconds."""
    script = attentive(seconds // STEP, 5)
    for act, start, end in spells:
        script[start // STEP : end // STEP, :4] = act
    return list(pixels.gallery(SMALL, cast(rng, 5), script))


def with_hole(path, frames, start, length):
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", 1, {"preset": "superfast", "bf": "0"})
        stream.cctx.height, stream.cctx.width = frames[0].shape[:2]
        for number, image in enumerate(frames):
            frame, t = av.VideoFrame.from_ndarray(image, "bgr24"), number * STEP
            frame.pts, frame.time_base = t + length * (t >= start), Fraction(1)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def test_a_hole_is_a_gap_with_a_dip_of_its_own_on_either_side(rng, tmp_path, command):
    video = with_hole(tmp_path / "a.mkv", gallery(rng, 420, (Act.SHUT, 200, 360)), 280, 600)
    result = json.loads(command("analyze", video, "--json", "--signals", "behaviour")[1])
    assert result["gaps"][-1] == {"start": 280, "end": 880, "gap": "hole"}
    times = [t for dip in result["dips"] for t in dip.values()]
    assert times == pytest.approx([200, 276, 880, 960], abs=9)
    assert "What followed is unknown" in command("report")[1]


def test_one_odd_frame_after_a_hole_counts_for_no_more_than_any_other(rng, tmp_path):
    video = with_hole(tmp_path / "a.mkv", gallery(rng, 300, (Act.AWAY, 240, 244)), 240, 900)
    report = Report.load(meetbot.Bot(signals="behaviour").run(video).id)
    assert (report.dips, report.meeting.nudges) == ([], [])
    assert [reading.scored for reading in report.readings if reading.t >= 1140] == [5] * 15
    assert report.best.end < 240


@pytest.mark.parametrize(
    ("times", "holes"),
    [([0, 1, 2, 8, 9], 0), ([0, 30, 60, 90], 0), ([0, 1, 2, 3, 99, 199, 200], 2), ([0, 900], 1)],
    ids=["stutter", "time-lapse", "one frame between two", "straight away"],
)
def test_only_missing_frames_are_a_hole(times, holes):
    finder = HoleFinder(every=1)
    assert sum(finder.before(t) is not None for t in times) == holes


def test_a_skipped_stretch_is_a_gap_and_no_dip(dip_video, command):
    result = json.loads(command("analyze", dip_video, "--json", "--skip", "3:15-4:45")[1])
    assert (result["nudges"], result["dips"]) == ([], [])
    assert result["gaps"][-1] == {"start": 196, "end": 288, "gap": "task"}


@pytest.mark.parametrize("stretch", ["5", "4:00-3:00", "1:75-2:00", "soon-later"])
def test_a_stretch_that_makes_no_sense_is_refused_in_a_line(dip_video, command, stretch):
    status, _, err = command("analyze", dip_video, "--skip", stretch)
    assert (status, err.count("\n"), "skip" in err) == (1, 1, True)


def test_saying_that_it_was_asked_for_takes_back_the_dip(rng):
    bot = meetbot.Bot(signals="behaviour", terminal=None)

    @bot.event
    async def on_nudge(meeting, nudge):
        await bot.ask("task 2")

    meeting = bot.run(Scripted(gallery(rng, 440, (Act.AWAY, 200, 340)), STEP, live=True))
    report = Report.load(meeting.id)
    (nudge,), task = meeting.nudges, report.gaps[-1]
    assert (task.gap, task.end, report.dips) == (Gap.TASK, pytest.approx(nudge.t + 120), [])
    assert report.readings[-1].index > 85


def test_turning_aside_before_class_is_put_right_afterwards(rng):
    frames = gallery(rng, 400, (Act.AWAY, 0, 140))
    report = Report.load(meetbot.Bot(signals="behaviour").run(Scripted(frames, STEP)).id)
    assert max(reading.index for reading in report.measured if 20 < reading.t < 136) < 40
    assert report.best.start > 136
    assert [dip.end for dip in report.dips] == pytest.approx([140], abs=10)


def test_the_class_size_reaches_every_nudge_and_report(dip_video, command):
    result = json.loads(command("analyze", dip_video, "--json", "--class-size", "40")[1])
    coverage = "5 of 40 visible (under a third of the class)"
    assert "Under a third of the class of 40" in result["nudges"][0]["text"]
    assert coverage in command("report")[1]
    assert coverage in command("list", "--json")[1]
    row = list(csv.DictReader(io.StringIO(command("report", "--format", "csv")[1])))[25]
    assert (row["cameras"], row["sharing"], row["class_size"]) == ("5", "False", "40")


def test_a_call_says_who_shares_and_how_many_there_are(rng):
    class Call(Scripted):
        def frames(self, every, region, stop):
            actors = cast(rng, 4)
            for t in range(12):
                people = [
                    meetbot.Person(str(n), "", camera=True, picture=actor(Act.FACING, t))
                    for n, actor in enumerate(actors)
                ]
                yield Frame(t, people=[*people, meetbot.Person("4", "", presenting=t >= 8)])

    report = Report.load(meetbot.Bot(signals="behaviour").run(Call([], 1, live=True)).id)
    last = report.readings[-1]
    assert (report.shares, last.cameras, last.coverage) == ([(8, 11)], 4, "4 of 5 visible")


WATCH = """
import itertools, numpy, signal, meetbot.cli, meetbot.sources.screen
from meetbot.sources.source import Frame

def frames(self, every, region, stop):
    for t in itertools.count():
        yield Frame(t, numpy.zeros((64, 64, 3), numpy.uint8))
        if stop.wait(0.05):
            return

meetbot.sources.screen.Screen.frames = frames
signal.signal(signal.SIGHUP, signal.SIG_DFL)  # in case the tests run under nohup
meetbot.cli.main()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_watch_takes_commands_and_ends_tidily_when_its_terminal_is_closed(home):
    window, terminal = os.openpty()
    process = subprocess.Popen(
        [sys.executable, "-c", f"import os; os.login_tty({terminal})\n{WATCH}", "watch"],
        pass_fds=[terminal],
        env=os.environ | {"MEETBOT_EU_WORK_OR_SCHOOL": "true"},
    )
    os.close(terminal)
    shown = b""
    for awaited, typed in ((b"Type task", b"task 5\n"), (Gap.TASK.cause.encode(), b"")):
        while awaited not in shown:
            shown += os.read(window, 4096)
        os.write(window, typed)
    os.close(window)
    assert process.wait(60) == 0
    assert Report.load().meeting.partial is None
    assert list(home.rglob("*.html"))


def test_on_windows_ctrl_c_is_left_to_meetbot(monkeypatch):
    def meetbot_takes_it(command):
        signal.raise_signal(signal.SIGINT)
        return 0

    before = signal.getsignal(signal.SIGINT)
    monkeypatch.setattr(run, "install", lambda target: None)
    monkeypatch.setattr(run, "os", type("Windows", (), {"name": "nt"}))
    monkeypatch.setattr(run.subprocess, "call", meetbot_takes_it)
    try:
        assert run.main(["watch"]) == 0
    finally:
        signal.signal(signal.SIGINT, before)
