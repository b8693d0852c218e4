"""The CPU budget, the choice of device, and decoding that skips frames."""

import itertools
import logging
from threading import Event

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import meetbot
import meetbot_models
from bench.simulator import pixels
from bench.simulator.script import attentive
from meetbot.faces import onnx
from meetbot.pipeline import read_room
from meetbot.settings import Settings
from meetbot.sources.budget import LONGEST_GAP, Budget
from meetbot.vision import Vision
from tests.support.rooms import SMALL, cast


def times(monkeypatch, costs, percent):
    """When each reading is taken, if each costs the processor so many seconds."""
    used = itertools.accumulate(costs, initial=0)
    monkeypatch.setattr("meetbot.sources.budget.process_time", lambda: next(used))
    budget = Budget(percent, every=1)
    return list(itertools.accumulate(costs, lambda t, _: t + budget.gap_after(t), initial=0))


@given(st.lists(st.floats(0, 1.2), min_size=1, max_size=300), st.integers(10, 200))
def test_the_share_of_a_core_is_kept(costs, percent):
    with pytest.MonkeyPatch.context() as monkeypatch:
        taken = times(monkeypatch, costs, percent)
    assert sum(costs) <= (taken[-1] + 5) * percent / 100 + 1e-6
    assert all(1 - 1e-9 <= gap <= LONGEST_GAP + 1e-9 for gap in np.diff(taken))


def test_one_costly_reading_delays_nothing_and_the_rate_returns_after_a_load(monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    gaps = np.diff(times(monkeypatch, [0.1] * 9 + [2] + [0.1] * 10 + [1.5] * 30 + [0.1] * 5, 50))
    assert (gaps[:20].tolist(), gaps[-5:]) == ([1] * 20, pytest.approx([1] * 5))
    assert gaps[25:50] == pytest.approx(3)
    assert caplog.messages == [
        "Reading every 3.0 s, to stay within 50% of a core. --cpu allows more."
    ]


@pytest.mark.parametrize(
    ("live", "index", "each_second"),
    [(True, "attention", 2), (True, "paper", 6), (False, "attention", 6)],
)
def test_the_faces_of_a_large_live_room_take_turns(monkeypatch, rng, live, index, each_second):
    asked = itertools.count(1)

    def numbered(model, faces, geometry):
        return np.array([[next(asked)] * 8 for _ in faces], float), None

    monkeypatch.setattr("meetbot.faces.turns.FACES_A_SECOND", 2)
    monkeypatch.setattr("meetbot.faces.expression.ExpressionModel.__call__", numbered)
    frames = pixels.gallery(SMALL, cast(rng, 6), attentive(14, 6))
    with Vision(Settings(index=index), live=live) as vision:
        views = [vision.see(frame, float(t)) for t, frame in enumerate(frames)][-7:]
    answers = np.array([[view.sighting.cues.expression[0] for view in row] for row in views])
    is_new = np.diff(answers, axis=0) > 0
    assert is_new.sum(axis=1).tolist() == [each_second] * 6
    assert is_new.sum(axis=0).tolist() == [each_second] * 6


def test_a_watch_slows_down_and_its_frames_are_still_fresh(display, monkeypatch):
    now, used = [0.0], itertools.count()

    class Skipping(Event):
        def wait(self, timeout):
            now[0] += timeout

    monkeypatch.setattr("meetbot.sources.screen.monotonic", lambda: now[0])
    monkeypatch.setattr("meetbot.sources.budget.process_time", lambda: next(used))
    display.show(np.full((480, 960, 3), 90, np.uint8))
    steps = read_room(meetbot.Screen(), Settings(signals="behaviour", cpu=25), Skipping())
    taken = [(step.reading.t, now[0]) for step in itertools.islice(steps, 6)]
    assert all(t == clock for t, clock in taken)
    assert taken[-1][0] - taken[-2][0] == 4


@pytest.mark.parametrize("device", ["cpu", "auto", "CPUExecutionProvider"])
def test_the_device_that_was_used_is_told(caplog, device):
    caplog.set_level(logging.INFO)
    onnx.OnnxModel(meetbot_models.EXPRESSION, device)
    assert caplog.messages == ["expression.onnx runs on cpu."]


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_device_that_does_not_start_is_not_claimed(caplog, monkeypatch, capfd):
    caplog.set_level(logging.INFO)
    monkeypatch.setattr(onnx, "provider_for", lambda _: "CUDAExecutionProvider")
    onnx.OnnxModel(meetbot_models.EXPRESSION, "cuda")
    assert caplog.messages == ["expression.onnx runs on cpu, as cuda did not start."]
    assert not capfd.readouterr().out


@pytest.mark.parametrize("device", ["abacus", "azure"])
def test_a_device_that_is_not_installed_gets_one_line(command, dip_video, device):
    status, _, err = command("analyze", dip_video, "--device", device)
    assert (status, err.count("\n"), "Use cpu or auto" in err) == (1, 1, True)


@pytest.mark.parametrize("every", [0.04, 0.3, 1, 2.5])
def test_skipping_frames_changes_no_picture_or_time(tmp_path, rng, every):
    scene = rng.integers(0, 255, (16, 400, 3), np.uint8).repeat(4, 0).repeat(4, 1)
    video = pixels.write_video(
        tmp_path / "pan.mp4", (scene[:, n : n + 96].copy() for n in range(150)), 25
    )
    with av.open(video) as container:
        decoded = list(container.decode(video=0))
    assert any(picture.pict_type == av.video.frame.PictureType.B for picture in decoded)
    wanted = [
        next(one) for _, one in itertools.groupby(decoded, lambda p: (p.time + 1e-3) // every)
    ]
    recording = meetbot.Recording(video)
    frames = list(recording.frames(every, None, Event()))
    assert [frame.t for frame in frames] == pytest.approx([picture.time for picture in wanted])
    for frame, picture in zip(frames, wanted, strict=True):
        assert np.array_equal(frame.image, picture.to_ndarray(format="bgr24"))
    assert (recording.duration, recording.damage) == (pytest.approx(6), None)
