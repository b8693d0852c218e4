import contextlib
import csv
import io
import json
import os
import re
import sqlite3
import stat
import subprocess
import sys

import cv2
import numpy as np
import pytest

from bench.simulator import pixels
from bench.simulator.script import Act
from meetbot.cues.cues import EXPRESSIONS
from tests.support.rooms import SMALL, cast


@pytest.fixture
def gallery(tmp_path, rng):
    acts = [Act.FACING, Act.AWAY, Act.SHUT, Act.OFF, Act.PHOTO]
    pictures = pixels.pictures(cast(rng, 5), acts, 0)
    pictures[4] = pictures[4][:, 84:300]
    cv2.imwrite(str(tmp_path / "gallery.png"), SMALL.draw(pictures))
    return tmp_path / "gallery.png"


def test_a_recording_from_analysis_to_every_report(command, dip_video, slack, home, tmp_path):
    status, out, err = command("analyze", tmp_path / "missing.mp4", dip_video, "--json")
    result = json.loads(out)
    assert (status, err.count("\n")) == (1, 1)  # the bad file does not stop the good one
    assert result["duration"] == pytest.approx(300, abs=4)
    assert {"t": 100, "scored": 5, "tiles": 6}.items() <= result["timeline"][25].items()
    assert result["timeline"][0]["index"] is None
    (nudge,) = result["nudges"]
    assert nudge["kind"] == "drop"
    assert 230 < nudge["t"] < 275
    assert "4 of 5 visible people" in nudge["text"]
    assert slack.calls == []

    assert json.loads(command("report", result["id"], "--format", "json")[1]) == result
    assert command("report", "--output", tmp_path / "rows.csv")[0] == 0
    rows = list(csv.DictReader(io.StringIO((tmp_path / "rows.csv").read_text())))
    assert len(rows) == len(result["timeline"])
    assert [row["nudge"] for row in rows if row["nudge"]] == [nudge["text"]]
    page = command("report")[1]
    assert all(part in page for part in ("<svg", nudge["text"], "Expression mix", "5 of 6 visible"))
    assert not re.search(r"<img|<link|(src|href)=\"(?!#|file:)", page)

    rehearsed = json.loads(command("rehearse", "--json")[1])
    assert [n["t"] for n in rehearsed["normal"]] == [nudge["t"]]
    assert rehearsed["high"][0]["t"] < nudge["t"]
    assert all(late["t"] > nudge["t"] + 10 for late in rehearsed["low"])

    assert [path.name for path in home.iterdir()] == ["meetbot.db"]
    assert os.name == "nt" or stat.S_IMODE((home / "meetbot.db").stat().st_mode) == 0o600
    with contextlib.closing(sqlite3.connect(home / "meetbot.db")) as database:
        assert "X'" not in "".join(database.iterdump())  # no blobs, so no pictures


def test_behaviour_nudges_without_the_expression_model_or_its_words(dip_video, home):
    program = (
        "import sys; from meetbot.cli import run; run(sys.argv[1:]);"
        "[run(['report', '--format', form]) for form in ('html', 'json', 'csv')];"
        "run(['list']); run(['export']);"
        "assert not {'onnxruntime', 'slack_sdk', 'torch'} & set(sys.modules)"
    )
    arguments = [sys.executable, "-c", program, "analyze", dip_video, "--signals", "behaviour"]
    out = subprocess.run(arguments, capture_output=True, text=True, check=True).stdout
    assert "Attention has been down" in out
    assert not re.search("|".join([*EXPRESSIONS, "emotion", "expression"]), out.lower())


@pytest.mark.parametrize("detector", ["blazeface", "haar", "faster-rcnn"])
def test_inspect_describes_each_tile(command, gallery, detector, tmp_path):
    status, out, _ = command(
        "inspect", gallery, "--json", "--detector", detector, "-o", tmp_path / "seen.png"
    )
    facing, away, shut, off, photo = (tile["face"] for tile in json.loads(out)["tiles"])
    assert (status, off, photo) == (0, None, None)
    assert SMALL.boxes(5)[0].holds(facing["box"][:2])
    assert facing["eyes_open"] > 0.8 > 0.2 > shut["eyes_open"]
    assert facing["engagement"] > shut["engagement"]
    assert list(facing["expression"]) == list(EXPRESSIONS)
    assert sum(facing["expression"].values()) == pytest.approx(1, abs=0.01)
    if detector == "blazeface":
        assert away["yaw"] > 30 > abs(facing["yaw"])
    assert cv2.imread(str(tmp_path / "seen.png")).shape == (480, 960, 3)


def test_inspect_single_takes_a_tight_crop_and_the_papers_index(command, tmp_path, rng):
    cv2.imwrite(str(tmp_path / "crop.png"), cast(rng, 1)[0](Act.LAUGHING, 0)[40:165, 120:260])
    (tile,) = json.loads(
        command("inspect", tmp_path / "crop.png", "--single", "--json", "--index", "paper")[1]
    )["tiles"]
    assert tile["box"] == [0, 0, 140, 125]
    looks, top = max(tile["face"]["expression"].items(), key=lambda item: item[1])
    weight = {"neutral": 0.9, "happy": 0.6}[looks]
    assert tile["face"]["engagement"] == pytest.approx(weight * top, abs=1e-3)
    assert tile["face"]["engaged"] is True


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["analyze"], "Missing argument"),
        (["analyze", "https://zoom.us/j/1?pwd=secret"], "meetbot join"),
        (["analyse", "x"], "No such command"),
        (["analyze", "x.mp4", "--every", "0"], "every"),
        (["analyze", "x.mp4", "--every", "nan"], "every"),
        (["analyze", "x.mp4", "--grid", "3by4"], "ROWSxCOLS"),
        (["analyze", "x.mp4", "--sensitivity", "loud"], "loud"),
        (["analyze", "x.mp4", "--index", "paper", "--signals", "behaviour"], "needs signals"),
        (["inspect", "nothing.png"], "is not a file"),
        (["inspect", "notes.png"], "is not a picture"),
        (["inspect", "huge.png"], "limit of 8K"),
        (["inspect", "notes.png", "--output", "notes.png"], "overwrite"),
        (["inspect", "notes.png", "--signals", "participation"], "reads no faces"),
        (["report", "abc"], "No meeting is stored"),
    ],
)
def test_bad_input_gets_one_line(command, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.png").write_text("notes")
    if "huge.png" in arguments:
        cv2.imwrite("huge.png", np.zeros((7000, 7000), np.uint8))
    status, out, err = command(*arguments)
    assert status
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


def test_help_loads_nothing_heavy():
    program = "import sys, meetbot.cli; meetbot.cli.run([]);"
    program += "assert not {'numpy', 'pydantic'} & set(sys.modules)"
    assert b"analyze" in subprocess.check_output([sys.executable, "-c", program])


def test_doctor_counts_what_is_visible_and_tests_each_channel(command, dip_video, slack):
    status, out, _ = command("doctor", dip_video)
    assert status == 0
    assert "5 of 6 tiles can be scored (1 no face)" in out
    assert len(slack.messages) == 1


def test_doctor_names_each_fix(command, tmp_path, rng, slack, monkeypatch):
    (speaker,) = cast(rng, 1)
    video = pixels.write_video(
        tmp_path / "speaker.mp4", (speaker(Act.FACING, n) for n in range(20))
    )
    monkeypatch.setenv("MEETBOT_SLACK_TOKEN", "xoxb-stale")
    status, out, _ = command("doctor", video)
    assert status == 1
    assert "Record gallery view" in out
    assert "Slack refused: invalid_auth" in out
    assert "xoxb-stale" not in out
