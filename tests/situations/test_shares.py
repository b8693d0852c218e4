"""Shared content beside people, rooms with few cameras, and what each tile is."""

import dataclasses
import json
import shutil
import subprocess
from threading import Event

import cv2
import numpy as np
import pytest

from bench.simulator import actors, clients, pixels, slides
from bench.simulator.clients import Client
from bench.simulator.script import Act, attentive
from meetbot.cues.cues import Sight
from meetbot.demo.gallery import Style
from meetbot.demo.portrait import Portrait, Pose
from meetbot.geometry import Box
from meetbot.settings import Settings
from meetbot.sources.recording import Recording
from meetbot.tiles.speaker import speakers
from meetbot.vision import Vision
from tests.support.needs import need
from tests.support.rooms import SMALL, cast, compressed, sights, watched

ZOOM = Client(Style(), label=11)
BORDERLESS = Client(Style(ground=(0, 0, 0), empty=(0, 0, 0), gap=0, corner=0, toolbar=0), label=0)
MEET = Client(
    Style(ground=(36, 33, 32), empty=(67, 64, 60), aspect=1.2, gap=10),
    plate=False,
    round_avatars=True,
    crops=True,
)


@pytest.fixture
def vision():
    with Vision(Settings(signals="behaviour")) as vision:
        yield vision


def content(kind, rng):
    return slides.slide(kind, rng, lambda: actors.drawn(rng)(Act.FACING, 0))


def window(client, arrangement, people, shared=None, speaker=None):
    """`people` are actors, None for a camera that is off, or a profile photo."""
    guests = [
        clients.Guest(f"Guest {n}", one if isinstance(one, np.ndarray) else None)
        for n, one in enumerate(people)
    ]
    pictures = [one(Act.FACING, 0) if callable(one) else None for one in people]
    return client.draw(arrangement, guests, pictures, shared, speaker)


def assert_tiles(views, boxes):
    assert len(views) == len(boxes)
    assert all(view.tile.overlap(box) > 0.8 for view, box in zip(views, boxes, strict=True))


def seen(views):
    return [view.sighting.sight for view in views]


@pytest.mark.parametrize("kind", slides.KINDS)
@pytest.mark.parametrize(
    ("place", "count"), [("left", 5), ("right", 3), ("top", 4), ("bottom", 5), ("corner", 1)]
)
def test_nothing_in_a_share_is_a_tile(vision, rng, kind, place, count):
    arrangement = ZOOM.sharing(count, place)
    views = vision.inspect(window(ZOOM, arrangement, cast(rng, count), content(kind, rng)))
    assert_tiles(views, arrangement.tiles)
    assert vision.share.holds(arrangement.share.centre)


def test_a_strip_with_every_camera_off_is_found_beside_portraits(vision, rng):
    arrangement = ZOOM.sharing(4, "right")
    views = vision.inspect(window(ZOOM, arrangement, [None] * 4, content("portraits", rng)))
    assert (seen(views), bool(vision.share)) == ([Sight.OFF] * 4, True)


def test_a_corner_thumbnail_is_a_tile_even_while_no_face_shows(vision, rng):
    arrangement, person = BORDERLESS.sharing(1, "corner"), actors.drawn(rng)
    people = [lambda act, frame: person(Act.HIDDEN, frame)]
    views = vision.inspect(window(BORDERLESS, arrangement, people, content("text", rng)))
    assert_tiles(views, arrangement.tiles)


def test_black_corners_beside_a_short_last_row_are_no_tiles(vision, rng):
    arrangement = BORDERLESS.gallery(23)
    assert_tiles(vision.inspect(window(BORDERLESS, arrangement, cast(rng, 23))), arrangement.tiles)


def test_a_named_speaker_beside_a_strip_is_a_presenter_and_no_share(vision, rng):
    tiles, stage = ZOOM.sharing(4, "top")
    people, arrangement = cast(rng, 5), clients.Arrangement([*tiles, stage])
    views = [vision.see(window(ZOOM, arrangement, people), t) for t in range(5)][-1]
    assert (seen(views), vision.share) == ([*[Sight.FACE] * 4, Sight.PRESENTER], None)


@pytest.mark.parametrize("client", [ZOOM, MEET], ids=["same shape", "recropped"])
def test_people_keep_their_numbers_into_a_strip_and_across_slides(vision, rng, client):
    people, strip = cast(rng, 8), client.sharing(4, "right")
    before = [vision.see(window(client, client.gallery(8), people), t) for t in range(5)][-1]
    for number, kind in enumerate(slides.KINDS):
        page = content(kind, rng)
        for t in range(2):
            views = vision.see(window(client, strip, people[1::2], page), 5 + 10 * number + 5 * t)
            assert [v.sighting[:2] for v in views] == [v.sighting[:2] for v in before[1::2]]
            assert vision.share
    after = vision.see(window(client, client.gallery(8), people), 90)
    assert [v.sighting[:2] for v in after] == [v.sighting[:2] for v in before]
    assert vision.share is None


@pytest.mark.parametrize("client", [ZOOM, BORDERLESS, MEET], ids=["zoom", "borderless", "meet"])
@pytest.mark.parametrize(("count", "cameras"), [(49, 5), (13, 6), (12, 0)])
def test_tiles_with_no_video_are_counted(vision, rng, client, count, cameras):
    people = [None] * count
    for seat in rng.permutation(count)[:cameras]:
        people[seat] = actors.drawn(rng)
    views = vision.inspect(window(client, client.gallery(count), people))
    assert_tiles(views, client.gallery(count).tiles)
    assert [sight.is_camera for sight in seen(views)] == [bool(one) for one in people]


@pytest.mark.parametrize("client", [ZOOM, MEET], ids=["square", "round"])
def test_inspect_gives_each_tiles_kind_and_the_share(command, rng, tmp_path, client):
    photo = actors.drawn(rng)(Act.PHOTO, 0)[30:180, 117:267]
    client = dataclasses.replace(client, strip=0.2)
    people, path = [actors.drawn(rng), photo, None], tmp_path / "window.png"
    cv2.imwrite(str(path), window(client, client.sharing(3, "left"), people, content("text", rng)))
    result = json.loads(command("inspect", path, "--json", "--signals", "behaviour")[1])
    kinds = [(tile["kind"], tile["face"] is not None) for tile in result["tiles"]]
    assert kinds == [("camera", True), ("photo", False), ("off", False)]
    assert Box(*result["share"]).holds((800, 330))


@pytest.mark.parametrize("client", [ZOOM, BORDERLESS], ids=["zoom", "borderless"])
def test_the_gallery_is_read_at_once_after_a_speaker_fills_the_frame(vision, rng, client):
    speaker, people = actors.drawn(rng), [*cast(rng, 3), *[None] * 13]
    for t in range(25):
        views = vision.see(cv2.resize(speaker(Act.FACING, t), (1280, 720)), t)
    assert (len(views), vision.share) == (1, None)
    views = [vision.see(window(client, client.gallery(16), people), t) for t in range(25, 29)][-1]
    assert seen(views) == [Sight.FACE] * 3 + [Sight.OFF] * 13


def meeting_room(rng):
    people = cast(rng, 4, restless=2)

    def camera(act, frame):
        room = np.full((360, 640, 3), (120, 135, 150), np.uint8)
        room[250:] = 60, 90, 130
        for n, person in enumerate(people):
            Box(20 + 155 * n, 90, 130, 170).crop(room)[:] = person(act, frame)[25:195, 127:257]
        return cv2.GaussianBlur(room, (3, 3), 0)

    return camera


def test_a_meeting_room_is_one_tile_and_is_left_out(vision, rng):
    people, expected = [meeting_room(rng), *cast(rng, 3)], [Sight.MEETING_ROOM, *[Sight.FACE] * 3]
    frames = [window(ZOOM, ZOOM.gallery(4), people) for _ in range(12)]
    assert seen(vision.inspect(frames[0])) == expected
    assert {tuple(sights(frame)) for frame in watched(frames)[4:]} == {tuple(expected)}


def test_faces_on_posters_make_no_meeting_room(rng):
    posters, person = meeting_room(rng)(Act.PHOTO, 0), actors.drawn(rng)

    def before_posters(act, frame):
        picture = posters.copy()
        picture[90:260, 175:305] = person(act, frame)[25:195, 127:257]
        return picture

    people = [before_posters, *cast(rng, 3)]
    frames = [window(ZOOM, ZOOM.gallery(4), people) for _ in range(16)]
    assert Sight.MEETING_ROOM not in {frame[0].sight for frame in watched(frames)}


@pytest.mark.parametrize("colour", clients.BORDERS)
@pytest.mark.parametrize("client", [ZOOM, BORDERLESS, MEET], ids=["zoom", "borderless", "meet"])
def test_the_speaker_is_the_one_outline_that_differs(rng, tmp_path, client, colour):
    client, people = dataclasses.replace(client, border=clients.BORDERS[colour]), cast(rng, 9)
    arrangement = client.gallery(9)
    frames = [window(client, arrangement, people, speaker=who) for who in (0, 4, None)]
    found = [speakers(frame, arrangement.tiles) for frame in compressed(frames, tmp_path)]
    assert found == [{arrangement.tiles[0]}, {arrangement.tiles[4]}, set()]


@pytest.mark.parametrize("count", [1, 2, 6, 9])
def test_a_wallpaper_between_the_tiles_is_no_speakers_border(rng, count):
    client = Client(Style(ground=(150, 140, 20)))
    arrangement = client.gallery(count)
    assert speakers(window(client, arrangement, cast(rng, count)), arrangement.tiles) == set()


def test_a_speaker_with_only_a_photo_is_no_camera(vision, rng):
    people = [actors.drawn(rng)(Act.PHOTO, 0), *cast(rng, 3)]
    views = [vision.see(window(ZOOM, ZOOM.gallery(4), people, speaker=0), t) for t in range(5)][-1]
    assert [sight.is_camera for sight in seen(views)] == [False, True, True, True]


def test_a_camera_on_an_empty_room_is_a_camera(rng):
    person = actors.drawn(rng)

    def empty_room(act, frame):
        noise = rng.integers(0, 8, (216, 384, 3), np.uint8)
        return cv2.add(person(Act.GONE, frame), noise)

    frames = pixels.gallery(SMALL, [empty_room, *cast(rng, 3)], attentive(14, 4))
    assert {frame[0].sight for frame in watched(frames)} == {Sight.FACELESS}


def test_people_who_glance_down_and_leave_are_gone(rng, tmp_path):
    script = attentive(26, 6)
    script[10:13], script[13:] = Act.DOWN, Act.GONE
    frames = watched(compressed(pixels.gallery(SMALL, cast(rng, 6), script), tmp_path))
    assert {tuple(sights(frame)) for frame in frames[19:]} == {(Sight.EMPTY,) * 6}


def test_an_empty_chair_stays_empty_in_a_strip(vision, rng):
    person, others = actors.drawn(rng), cast(rng, 3)
    for t in range(18):
        people = [person if t < 6 else lambda act, frame: person(Act.GONE, frame), *others]
        arrangement = ZOOM.gallery(4) if t < 14 else ZOOM.sharing(4, "left")
        views = vision.see(window(ZOOM, arrangement, people, content("text", rng)), t)
    assert seen(views) == [Sight.EMPTY, *[Sight.FACE] * 3]


def test_a_motionless_sleeper_in_compressed_video_is_live(rng, tmp_path):
    asleep = Portrait.random(rng).draw(Pose(eyes=0))

    def sleeper(act, frame):
        return np.clip(asleep + rng.normal(0, 3, asleep.shape), 0, 255).astype(np.uint8)

    gallery = pixels.gallery(SMALL, [sleeper, *cast(rng, 3)], attentive(50, 4))
    assert {frame[0].sight for frame in watched(compressed(gallery, tmp_path))[12:]} == {Sight.FACE}


def test_a_feed_that_froze_on_a_blink_is_no_sleeper(rng):
    person = Portrait.random(rng)
    blink = person.draw(Pose(eyes=0))

    def frozen(act, frame):
        return person.draw(Pose(sway=(frame % 3, 0))) if frame < 8 else blink

    frames = watched(pixels.gallery(SMALL, [frozen, *cast(rng, 3)], attentive(22, 4)))
    assert [frame[0].sight for frame in (frames[7], frames[-1])] == [Sight.FACE, Sight.PHOTO]


def test_a_hole_in_a_recording_yields_no_frames(rng, tmp_path):
    picture = SMALL.window()
    video = pixels.write_video(tmp_path / "hole.mp4", [picture] * 3 + [None] * 60 + [picture] * 2)
    assert [frame.t for frame in Recording(video).frames(1, None, Event())] == [0, 1, 2, 63, 64]


def test_a_hole_is_not_time_in_which_somebody_sat_still(vision, rng):
    frames = list(pixels.gallery(SMALL, cast(rng, 4), attentive(5, 4)))
    for t, frame in enumerate(frames):
        vision.see(frame, t)
    assert seen(vision.see(frames[-1], 300)) == [Sight.FACE] * 4


@pytest.mark.parametrize("stored", ["720:480,setsar=4/3", "960:320,setsar=2/3"])
def test_pixels_that_are_not_square_are_stretched(tmp_path, stored):
    need(shutil.which("ffmpeg"), "ffmpeg")
    square, odd = pixels.write_video(tmp_path / "a.mp4", [SMALL.window()] * 2), tmp_path / "b.mp4"
    subprocess.run(
        ["ffmpeg", "-v", "error", "-i", square, "-vf", f"scale={stored}", odd], check=True
    )
    shapes = {frame.image.shape for frame in Recording(odd).frames(1, None, Event())}
    assert shapes == {(480, 960, 3)}
