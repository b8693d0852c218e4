"""Recordings and screens as they really come."""

import json
import signal
import subprocess
import sys
import time
import tracemalloc
import wave
from fractions import Fraction
from threading import Event

import av
import numpy as np
import pytest
import sqlalchemy as sa

import meetbot
from bench.simulator import pixels
from bench.simulator.script import attentive
from meetbot.report.report import Report
from meetbot.sources import screen
from tests.support.rooms import SMALL, Scripted, cast


def stamped(path, times, codec="libx264", size=(64, 48), start=0, rotation=0, options=None):
    """A video in which each frame's brightness tells its true time, at 8 levels a second."""
    with av.open(path, "w", options=options) as container:
        stream = container.add_stream(codec, 30)
        stream.cctx.width, stream.cctx.height = size
        stream.cctx.time_base = Fraction(1, 30000)
        stream.cctx.pix_fmt = "yuv444p" if size[0] % 2 else "yuv420p"
        if rotation:
            stream.set_display_rotation(rotation)
        for t in times:
            image = np.full((size[1], size[0], 3), round(8 * t) % 240, np.uint8)
            image[:8, :8] = 255
            frame = av.VideoFrame.from_ndarray(image, "bgr24")
            frame.pts, frame.time_base = round((start + t) * 30000), Fraction(1, 30000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def frames_of(path):
    source = meetbot.Recording(path)
    return list(source.frames(1.0, None, Event())), source


EVEN = np.arange(0, 20, 0.2)


@pytest.mark.parametrize(
    ("name", "times", "options"),
    [
        ("variable.mp4", np.r_[np.arange(0, 5, 0.04), np.arange(5, 20, 0.9), 19.9], {}),
        ("late.mkv", EVEN, {"start": 500}),
        ("late.mp4", EVEN, {"start": 40}),
        ("ntsc.mp4", np.arange(600) * 1001 / 30000, {}),
        ("endless.webm", EVEN, {"codec": "libvpx", "options": {"live": "1"}}),
        ("odd.mp4", EVEN, {"size": (65, 49)}),
        ("réunion 会议 50%.mp4", EVEN, {}),
    ],
)
def test_17_times_come_from_presentation_timestamps(tmp_path, name, times, options):
    frames, source = frames_of(stamped(tmp_path / name, times, **options))
    assert len(frames) == 20
    assert all(abs(image[30, 30, 1] / 8 - t) < 0.6 for t, image, *_ in frames)
    assert source.duration == pytest.approx(20, abs=1)
    assert source.damage is None


def test_a_title_in_a_legacy_encoding_is_no_obstacle(tmp_path):
    path = stamped(tmp_path / "tagged.mp4", [0, 1, 2])
    path.write_bytes(
        path.read_bytes().replace(b"Lavf", b"Caf\xe9").replace(b"Handler", b"H\xe4ndler")
    )
    assert len(frames_of(path)[0]) == 3


def test_17_rotation_metadata_is_applied(tmp_path):
    frames, _ = frames_of(stamped(tmp_path / "phone.mp4", EVEN, rotation=90))
    assert frames[0].image.shape == (64, 48, 3)
    assert frames[0].image[-3, 3, 1] > 200  # counter-clockwise: top left goes to bottom left


@pytest.mark.parametrize("second_start", [0, -10], ids=["one clock", "clock restarts"])
def test_17_the_resolution_may_change_midway(tmp_path, command, second_start):
    first = stamped(tmp_path / "a.ts", EVEN[:50])
    second = stamped(tmp_path / "b.ts", EVEN[50:], size=(128, 72), start=second_start)
    (tmp_path / "both.ts").write_bytes(first.read_bytes() + second.read_bytes())
    frames, _ = frames_of(tmp_path / "both.ts")
    assert [frames[0].image.shape[1], frames[-1].image.shape[1]] == [64, 128]
    assert all(abs(image[30, 30, 1] / 8 - t) < 1 for t, image, *_ in frames)
    assert command("analyze", tmp_path / "both.ts", "--json", "--signals", "behaviour")[0] == 0


@pytest.mark.parametrize(
    ("name", "options"), [("cut.mp4", {"movflags": "faststart"}), ("cut.mkv", None)]
)
def test_18_the_readable_part_of_a_cut_file_is_reported_as_partial(
    tmp_path, command, name, options
):
    path = stamped(tmp_path / name, np.arange(0, 60, 0.2), options=options)
    path.write_bytes(path.read_bytes()[: int(0.75 * path.stat().st_size)])
    status, out, err = command("analyze", path, "--json", "--signals", "behaviour")
    assert status == 0
    assert json.loads(out)["partial"] is True
    assert 5 < json.loads(out)["duration"] < 55
    assert "partial" in err


def audio(path):
    with wave.open(str(path), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16000))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "does not exist"),
        (lambda path: path.mkdir(), "holds no video"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.write_text("Minutes of the meeting\n" * 99), "is not a video file"),
        (audio, "has only audio"),
        (lambda path: path.write_bytes(stamped(path, EVEN).read_bytes()[:1500]), "was cut off"),
    ],
)
def test_18_an_unusable_file_gets_one_line_and_leaves_no_meeting(tmp_path, command, make, cause):
    make(tmp_path / "meeting.mp4")
    status, out, err = command("analyze", tmp_path / "meeting.mp4", "--json")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert cause in err
    assert "No meeting is stored" in command("report")[2]


def test_19_memory_stays_flat_through_three_hours(rng):
    frames = list(pixels.gallery(SMALL, cast(rng, 3), attentive(6, 3)))
    bot, used = meetbot.Bot(signals="behaviour", grid="2x2"), []

    @bot.event
    async def on_reading(meeting, reading):
        if reading.t in (1800, 10740):
            used.append(tracemalloc.get_traced_memory()[0])

    tracemalloc.start()
    try:
        bot.run(Scripted(frames * 30, 60))
    finally:
        tracemalloc.stop()
    assert used[1] - used[0] < 300_000


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_19_what_was_measured_survives_an_interruption(dip_video, number, status):
    # Slowed down, so that the signal always arrives midway.
    program = (
        "import time, meetbot.cli, meetbot.vision as v; see = v.Vision.see;"
        "v.Vision.see = lambda *a: time.sleep(0.3) or see(*a); meetbot.cli.main()"
    )
    arguments = ["analyze", dip_video, "--json", "--signals", "behaviour"]
    with subprocess.Popen(
        [sys.executable, "-c", program, *arguments], stdout=subprocess.PIPE
    ) as child:
        while child.poll() is None and stored_readings() < 3:
            time.sleep(0.1)
        child.send_signal(number)
        child.communicate()
    assert child.returncode == status
    assert 3 <= stored_readings() < 75
    assert "This report is partial" in Report.load().render("html")


def stored_readings():
    try:
        return len(Report.load().readings)
    except meetbot.MeetbotError:
        return 0


@pytest.mark.parametrize("live", [False, True])
def test_19_a_full_disk_keeps_what_was_saved(monkeypatch, caplog, live):
    def fill_up(connection, _):
        connection.execute("PRAGMA max_page_count = 24")

    monkeypatch.setattr("meetbot.store.recorder.SAVE_EVERY", 0)
    source = Scripted([np.zeros((64, 64, 3), np.uint8)] * 400, 1, live)
    bot = meetbot.Bot(signals="behaviour", grid="2x2")
    sa.event.listen(sa.pool.Pool, "connect", fill_up)
    try:
        if live:
            assert bot.run(source).duration == 399
            assert caplog.text.count("disk is full") == 1
        else:
            with pytest.raises(meetbot.MeetbotError, match=r"disk is full.*Free some"):
                bot.run(source)
    finally:
        sa.event.remove(sa.pool.Pool, "connect", fill_up)
    assert 10 < stored_readings() < 400
    assert Report.load().meeting.partial


@pytest.mark.skipif(sys.platform != "linux", reason="these are Linux's desktops")
@pytest.mark.parametrize(
    ("environment", "fix"),
    [
        ({"XDG_SESSION_TYPE": "wayland", "DISPLAY": ":0"}, "X11"),
        ({"WAYLAND_DISPLAY": "wayland-0"}, "X11"),
        ({}, "Run this on the desktop"),
        ({"DISPLAY": "no display has this name"}, "check DISPLAY"),
    ],
)
def test_20_a_desktop_that_cannot_be_captured_stops_at_once(monkeypatch, command, environment, fix):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    status, _, err = command("watch")
    assert (status, err.count("\n")) == (1, 1)
    assert fix in err


def test_20_macos_without_permission_names_the_setting(monkeypatch):
    monkeypatch.setattr(screen, "_mac_allows_capture", lambda: False)
    with pytest.raises(meetbot.MeetbotError, match="Screen Recording"):
        screen.check_desktop("darwin")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((), "captures as black"),
        (("--monitor", 3), "no monitor 3"),
        (("--region", "900,0,640,360"), "outside the 960x480"),
    ],
)
def test_20_a_black_or_missing_screen_stops_at_once(display, command, options, cause):
    status, _, err = command("watch", *options)
    assert (status, err.count("\n")) == (1, 1)
    assert cause in err
