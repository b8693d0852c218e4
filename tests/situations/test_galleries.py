"""What galleries look like, and how they change."""

import dataclasses
import itertools

import cv2
import numpy as np
import pytest

import meetbot
from bench.simulator import actors, pixels
from bench.simulator.script import Act, attentive, steady
from meetbot.cues.cues import Sight
from meetbot.demo.gallery import Style
from meetbot.geometry import Box
from meetbot.report.report import Report
from meetbot.room.reading import Gap
from meetbot.settings import Settings
from meetbot.vision import Vision
from tests.support.rooms import (
    SMALL,
    Scripted,
    cast,
    compressed,
    exact,
    face,
    noisy,
    nudge_times,
    scored,
    sights,
    watched,
)


def slide(portrait=None):
    frame = SMALL.window()
    cv2.rectangle(frame, (120, 20, 720, 390), (245, 245, 245), cv2.FILLED)
    cv2.putText(frame, "Results by quarter", (150, 70), 0, 1.2, (90, 30, 30), 2)
    if portrait is not None:
        Box(300, 130, 384, 216).crop(frame)[:] = portrait
    return frame


def test_10_photos_and_frozen_feeds_are_not_scored_but_a_still_listener_is(rng, tmp_path):
    script = attentive(36, 4)
    script[:, 0] = script[12:, 1] = Act.PHOTO
    people = [*cast(rng, 3), actors.drawn(rng, restless=0.12)]
    seen = watched(compressed(pixels.gallery(SMALL, people, script), tmp_path))
    assert {frame[0].sight for frame in seen} == {Sight.PHOTO}
    assert seen[11][1].sight is Sight.FACE
    assert {frame[1].sight for frame in seen[24:]} == {Sight.PHOTO}
    assert {frame[3].sight for frame in seen[8:]} == {Sight.FACE}


def test_10_a_portrait_on_a_slide_is_not_scored(rng, tmp_path):
    seen = watched(compressed([slide(actors.drawn(rng)(Act.PHOTO, 0))] * 24, tmp_path))
    assert {reading.scored for reading in scored(seen)} == {0}


@pytest.mark.parametrize(
    ("scale", "moves"), [(1.25, False), (0.5, True)], ids=["poster", "passer-by"]
)
def test_11_one_person_per_tile(rng, scale, moves):
    person, other = cast(rng, 2)

    def with_company(act, frame):
        picture = person(act, frame)
        head = other(Act.FACING if moves else Act.PHOTO, frame)[25:175, 137:247]
        head = cv2.resize(head, None, fx=scale, fy=scale)[:, :125]
        picture[10 : 10 + len(head), : head.shape[1]] = head
        return picture

    script = attentive(20, 4)
    script[12:, 0] = Act.HIDDEN
    with Vision(Settings(signals="behaviour")) as vision:
        frames = pixels.gallery(SMALL, [with_company, *cast(rng, 3)], script)
        views = [vision.see(frame, float(t))[0] for t, frame in enumerate(frames)]
    assert all(v.sighting.cues and v.face.box.x > v.tile.w / 3 for v in views[6:12])
    assert not any(view.sighting.cues for view in views[13:])


def tiles_in(image):
    with Vision(Settings(signals="behaviour")) as vision:
        return [view.tile for view in vision.inspect(image)]


def assert_found(image, boxes):
    tiles = tiles_in(image)
    assert len(tiles) == len(boxes)
    assert all(tile.overlap(box) > 0.85 for tile, box in zip(tiles, boxes, strict=True))


@pytest.mark.parametrize(
    ("count", "style"),
    [
        (1, Style()),
        (2, Style(gap=0, corner=0, toolbar=0)),
        (7, Style(gap=0, corner=0)),
        (11, Style(ground=(36, 33, 32), empty=(67, 64, 60), aspect=1.2, gap=12, corner=10)),
        (25, Style((3840, 2160), gap=12, corner=20)),
        (49, Style(gap=2, corner=0)),
    ],
)
def test_12_every_tile_is_found(rng, count, style):
    pictures = pixels.pictures(cast(rng, count), [Act.FACING] * count, 0)
    if count > 2:
        pictures[1], pictures[-2] = pictures[1][:, 130:254], None
    assert_found(style.draw(pictures), style.boxes(count))


def test_12_on_wallpaper_beside_a_panel_on_a_desktop(rng):
    window = cv2.resize(np.array([[[90, 80, 0]], [[50, 45, 5]]], np.uint8), (1280, 720))
    cv2.rectangle(window, (1000, 0, 280, 720), (250, 250, 250), cv2.FILLED)
    boxes = Style().boxes(8, Box(10, 10, 980, 700))
    for box, actor in zip(boxes, cast(rng, 8), strict=True):
        Style().paint(window, box, actor(Act.FACING, 0), "Guest")
    desktop, place = pixels.on_desktop(window, (1920, 1080), rng)
    assert_found(desktop, [box.moved(place.x, place.y) for box in boxes])


@pytest.mark.parametrize(
    ("strip", "page"),
    [
        (Box(0, 0, 1280, 130), Box(140, 140, 1000, 510)),
        (Box(1030, 0, 250, 660), Box(10, 40, 1010, 570)),
    ],
)
def test_12_a_film_strip_beside_slides(rng, strip, page):
    frame, boxes = Style().window(), Style().boxes(5, strip)
    page.crop(frame)[:] = cv2.resize(slide()[20:410, 120:840], page[2:])
    for box, actor in zip(boxes, cast(rng, 5), strict=True):
        Style().paint(frame, box, actor(Act.FACING, 0), "Guest")
    assert_found(frame, boxes)


def test_13_a_baseline_follows_its_person_or_restarts(rng):
    seatings = {
        0: [0, 1, 2, 3],
        6: [2, 0, 3, 1],
        12: [4, 5, 6, 7],
        18: [0, 1, 2, 3],
        24: [0, 1, 8, 2, 3],
        30: [1, 8, 3],
        36: [1, 5, 3],
    }
    seen = watched(pixels.gallery(SMALL, cast(rng, 9), attentive(42, 9), seatings=seatings))
    owners = {}
    for start, seating in seatings.items():
        for frame in seen[start + 3 : start + 6]:  # a change is picked up within 3 s
            assert sights(frame) == [Sight.FACE] * len(seating)
            for sighting, who in zip(frame, seating, strict=True):
                assert owners.setdefault(sighting.person, who) == who
    assert [s.person for s in seen[23]] == [s.person for s in seen[5]]


def test_13_even_among_people_filmed_in_the_same_room(data):
    names = [f"p{number:02}-speaking" for number in range(7, 17)]
    people = [
        lambda act, frame, name=name: actors.clip(name, 200)[7 * frame % 75] for name in names
    ]
    seatings = {
        0: [0, 2, 3, 7],
        5: [7, 2, 3, 0],
        10: [1, 4, 6, 8],
        15: [1, 4, 6, 7],
        20: [1, 2, 6, 7],
    }
    seen = watched(pixels.gallery(SMALL, people, attentive(25, 10), seatings=seatings))
    pairs = {
        (s.person, who)
        for start, seating in seatings.items()
        for s, who in zip(seen[start + 4], seating, strict=True)
    }
    assert len(pairs) == len({person for person, _ in pairs})


@pytest.mark.parametrize("leaving", [range(4), range(4, 8)], ids=["lowest", "highest"])
def test_14_cameras_going_off_are_no_rise_or_dip(leaving):
    def behaviour(t, person):
        if t >= 300 and person in leaving:
            return Sight.OFF
        return face(eye_gap=0.05 if person < 4 else 0.3)

    readings = exact(420, 8, behaviour)
    assert (readings[299].scored, readings[-1].scored) == (8, 4)
    assert readings[-1].index == pytest.approx(readings[299].index, abs=4)
    assert readings[-1].change == pytest.approx(0, abs=0.5)
    assert nudge_times(readings, "high") == []


@pytest.mark.parametrize("gap", [Gap.NO_GALLERY, Gap.SPEAKER_VIEW, Gap.TOO_FEW])
def test_15_a_gap_is_marked_and_a_live_host_is_told_once(rng, gap):
    people, script = cast(rng, 4), attentive(10, 4)

    def unreadable():
        if gap is Gap.NO_GALLERY:
            return [slide()] * 10
        return pixels.gallery(
            SMALL, people, script, seatings={0: [0] if gap is Gap.SPEAKER_VIEW else [0, 1]}
        )

    frames = [
        frame
        for _ in range(2)
        for part in (pixels.gallery(SMALL, people, script), unreadable())
        for frame in part
    ]
    told = []
    meeting = meetbot.Bot(signals="behaviour", terminal=told.append).run(
        Scripted(frames, 5, live=True)
    )
    report = Report.load(meeting.id)
    assert [nudge.kind for nudge in meeting.nudges] == ["gap"]
    assert len(told) == 1
    assert gap.remedy in told[0]
    assert {(r.gap, r.index) for r in report.readings if 50 <= r.t < 100} == {(gap, None)}
    assert gap.remedy.replace("'", "&#39;") in report.render("html")


def test_15_watching_ends_after_half_an_hour_with_no_gallery():
    meeting = meetbot.Bot(signals="behaviour").run(
        Scripted(itertools.repeat(slide()), 120, live=True)
    )
    assert (meeting.duration, meeting.partial) == (1800, None)


def test_16_the_first_minutes_are_silent(rng):
    script = steady(rng, 400, 8)
    script[50:175] = Act.SHUT
    readings = noisy(script, rng)
    assert readings[30].index is not None
    assert readings[30].change is None
    assert nudge_times(readings) == []


def test_16_late_joiners_warm_up_before_they_count():
    def behaviour(t, person):
        if person < 3:
            return face()
        return Sight.OFF if t < 300 else face(eye_gap=0.05 if t > 305 else 0.3)

    readings = exact(500, 9, behaviour)
    assert (readings[340].scored, readings[340].compared, readings[-1].compared) == (9, 3, 9)
    assert nudge_times(readings, "high") == []


def test_a_grid_and_region_override_the_finder(rng):
    style = dataclasses.replace(SMALL, gap=0, corner=0)
    boxes = style.boxes(6)
    region = (*boxes[0][:2], 3 * boxes[0].w, 2 * boxes[0].h)
    with Vision(Settings(signals="behaviour", grid="2x3", region=region)) as vision:
        views = vision.inspect(style.draw(pixels.pictures(cast(rng, 6), [Act.OFF] * 6, 0)))
    assert [view.tile for view in views] == boxes
