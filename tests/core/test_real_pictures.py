"""Against the evaluation data. bench/ has the full figures."""

import json
from threading import Event

import numpy as np
import pytest

from bench import galleries, head_pose
from meetbot.settings import Settings
from meetbot.sources.recording import Recording
from meetbot.tiles.speaker import speakers
from meetbot.vision import Vision

pytestmark = pytest.mark.usefixtures("data")


def counts(platforms):
    with Vision(Settings(signals="behaviour")) as vision:
        for truth, image in galleries.screenshots(platforms, fit_1080p=True):
            views = vision.inspect(image)
            yield (
                len(views),
                int(truth["tiles"]),
                sum(bool(v.sighting.cues) for v in views),
                int(truth["live_faces"]),
            )


def test_zoom_and_meet_screenshots():
    tiles, true_tiles, faces, true_faces = np.array(list(counts(("zoom", "meet")))).T
    assert (tiles == true_tiles).all()
    assert (faces <= true_faces).all()
    assert faces.sum() >= 0.97 * true_faces.sum()


def test_teams_screenshots_give_no_phantom_people():
    assert all(faces <= true_faces for *_, faces, true_faces in counts(("teams",)))


def test_most_teams_screenshots_have_the_right_tiles():
    assert sum(tiles == true_tiles for tiles, true_tiles, *_ in counts(("teams",))) >= 3


@pytest.mark.parametrize(
    ("name", "spans"),
    [
        ("share", {(30, 100): (10, 10, False), (100, 420): (5, 5, True)}),
        ("sparse", {(10, 70): (1, 1, False), (80, 440): (49, 5, False)}),
    ],
)
def test_tiles_cameras_and_shares_in_a_recording(data, name, spans):
    frames = Recording(data / "recordings" / f"{name}.mp4").frames(2.5, None, Event())
    seen = {span: set() for span in spans}
    with Vision(Settings(signals="behaviour")) as vision:
        for t, image, *_ in frames:
            sights = [view.sighting.sight for view in vision.see(image, t)]
            for span in (span for span in spans if span[0] <= t < span[1]):
                seen[span].add((len(sights), sum(s.is_camera for s in sights), bool(vision.share)))
    assert seen == {span: {counts} for span, counts in spans.items()}


def test_the_speakers_border_in_real_screenshots():
    found = {}
    with Vision(Settings(signals="behaviour")) as vision:
        for _, image in galleries.screenshots(("zoom", "meet"), fit_1080p=True):
            tiles = [view.tile for view in vision.inspect(image)]
            if speaking := speakers(image, tiles):
                found[len(tiles)] = [tiles.index(tile) + 1 for tile in speaking]
    assert found == {18: [18], 19: [19], 27: [16], 33: [2], 36: [3]}


def test_head_pose():
    assert head_pose.errors(every=20).mean() < 5


def analyzed(command, video):
    # Not every 3 s: one clip loops in step with that, and so shows the same picture each time.
    return json.loads(
        command("analyze", video, "--json", "--every", 4, "--signals", "behaviour")[1]
    )


def test_the_dip_recording_nudges_once(command, data):
    result = analyzed(command, data / "recordings" / "dip.mp4")
    (nudge,) = result["nudges"]
    assert 365 <= nudge["t"] <= 420
    assert {(row["scored"], row["tiles"]) for row in result["timeline"] if 20 < row["t"] < 360} == {
        (10, 12)
    }


def test_the_steady_recording_has_a_gap_and_no_dip(command, data):
    result = analyzed(command, data / "recordings" / "steady.mp4")
    assert result["nudges"] == result["dips"] == []
    (gap,) = (gap for gap in result["gaps"] if gap["start"] > 0)  # liveness takes two readings
    assert (gap["start"], gap["end"]) == pytest.approx((330, 390), abs=4)
