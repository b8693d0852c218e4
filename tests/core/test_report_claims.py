"""Meetings built at random, with each claim of their reports checked against the readings."""

import csv
import html
import io
import json
import re

import numpy as np
import pytest

from meetbot.cues.cues import Sight
from meetbot.report.coverage import percent
from meetbot.store.store import Store
from meetbot.text import clock
from tests.support.scripted import AWAY, DOWN, FACING, NAMES, SHUT, SLIDES, played

DOINGS = [AWAY, AWAY, AWAY, SHUT, DOWN, Sight.OFF, Sight.EMPTY, Sight.DARK, SLIDES]
TIMES = {"t", "start", "end"}


def spell(rng, duration, longest):
    start = rng.uniform(-30, duration)
    return start, start + rng.uniform(3, longest)


def odd_files(rng, duration, folder):
    """Each word says when it was spoken. The files may start late and run far past the end."""
    cue, last = int(rng.choice([2, 7, 20, 200, 900])), int(duration * rng.choice([0.5, 1, 4]))
    cues = (
        f"{clock(t)}.0 --> {clock(t + cue)}.0\nGuest {rng.integers(1 + t % 2)}: "
        + " ".join(f"at{second:04} and so" for second in range(t, t + cue))
        for t in range(int(rng.choice([0, 0, 100])), last + 101, cue)
    )
    (folder / "t.vtt").write_text("WEBVTT\n\n" + "\n\n".join(cues) + "\n")
    typed = sorted(int(t) + n for t in rng.uniform(0, 2 * duration, 3) for n in range(5))
    lines = (f"00:{t // 60:02}:{t % 60:02}\tGuest 3:\tat{t}\n" for t in typed if t < 3600)
    (folder / "chat.txt").write_text("".join(lines))
    return {"transcript": str(folder / "t.vtt"), "chat": str(folder / "chat.txt")}


def random_meeting(seed, folder):
    """The report, what each person was doing, and the time between readings."""
    rng = np.random.default_rng(seed)
    every = float(rng.choice([1, 2, 3, 5, 10, 20, 30]))
    duration = round(rng.uniform(0.5, 60) if rng.random() < 0.1 else rng.uniform(90, 1500), 2)
    duration, people = min(duration, 500 * every), int(rng.choice([1, 2, 3, 4, 6, 9, 12, 12]))
    events = []
    for _ in range(rng.integers(7)):
        start, end = spell(rng, duration, rng.choice([40, 200, 700]))
        who = rng.random(people) < rng.choice([0.3, 0.7, 1])
        events.append((start, end, who, DOINGS[rng.integers(len(DOINGS))]))
        if rng.random() < 0.4:  # which something else cuts into
            cut = rng.uniform(start, end)
            events.append((cut, cut + rng.uniform(3, 300), who | True, DOINGS[-rng.integers(1, 5)]))

    if seed % 2 and duration > 300:  # so that many have a nudge, for the rest to cut into
        start = rng.uniform(190, duration - 60)
        events.insert(0, (start, start + rng.uniform(60, 400), rng.random(people) < 0.8, SHUT))

    def behaviour(t, person):
        now = (doing for a, b, who, doing in reversed(events) if a <= t < b and who[person])
        return next(now, FACING)

    holes = [(max(1, a), b) for a, b in (spell(rng, duration, 300) for _ in range(rng.integers(3)))]
    signals, index = [
        ("behaviour", "attention"),
        ("expression", "attention"),
        ("expression", "paper"),
    ][rng.choice(3, p=[0.7, 0.2, 0.1])]
    report = played(
        duration,
        people,
        behaviour,
        holes=holes,
        files=odd_files(rng, duration, folder) if rng.random() < 0.6 else None,
        live=bool(rng.random() < 0.3),
        every=every,
        signals=signals,
        index=index,
        per_person=bool(rng.random() < 0.5),
        skip=[tuple(max(0, t) + n for n, t in enumerate(spell(rng, duration, 200)))]
        if rng.random() < 0.15
        else [],
    )
    return report, behaviour, every


def numbers_in(data, key=None):
    if isinstance(data, dict):
        for name, value in data.items():
            yield from numbers_in(value, name)
    elif isinstance(data, list):
        for value in data:
            yield from numbers_in(value, key)
    elif isinstance(data, int | float):
        yield key, data


def longest_unread(report, start, end):
    times = [start, *(r.t for r in report.measured if start < r.t < end), end]
    return max(np.diff(times))


def check_times(report, data, text):
    duration = report.meeting.duration
    for key, number in numbers_in(data):
        assert np.isfinite(number)
        assert key not in TIMES or 0 <= number <= duration + 0.01, key
    assert all(moment.start <= moment.end for moment in report.moments)
    assert sum(talker.seconds for talker in report.talk) <= duration + 0.01
    claims = text.partition(" long · ")[2]  # the heading has the time of day
    for shown in re.findall(r"\b\d+(?::\d\d)+\b", claims):
        assert sum(int(n) * 60**i for i, n in enumerate(reversed(shown.split(":")))) <= duration


def check_coverage(report, data, text, every):
    duration, share = report.meeting.duration, report.measured_share
    with Store() as store:
        assert store.overview(report.meeting).measured == share
    # A frame or two that are missed are bridged, for each hole.
    slack = 3 * max(10, 3 * every)
    assert -every <= share * duration - every * len(report.measured) <= slack
    assert data["measured"] == pytest.approx(share, abs=1e-4)
    if report.measured:
        assert f"{percent(share)} of it measured" in report.summary
        assert f"{percent(share)} of the meeting measured" in text
        assert report.coverage in report.summary
    else:
        assert "no index" in report.summary
        assert not re.search(r"mean index|no dip|0 dips|Nothing stood out", text)


def check_outcomes(report, every):
    for nudge, outcome in report.outcomes.items():
        if outcome.state == "unknown":
            assert "unknown" in outcome.text
            assert not outcome.recovered
        if nudge.kind not in ("drop", "low"):
            continue
        followed = {"unknown": 0, "not_recovered": 300}.get(outcome.state, outcome.after)
        assert nudge.t + followed <= report.meeting.duration
        assert longest_unread(report, nudge.t, nudge.t + followed) <= max(10 + every, 3 * every)
        if outcome.after is not None:
            (then,) = (r for r in report.readings if r.t == nudge.t)
            later = [r for r in report.measured if 0 <= r.t - nudge.t - outcome.after <= 21 + every]
            assert min(r.drifting for r in later) < then.drifting
        if level := re.search(r"(?:still at|back up to) (\d+) .* at ([\d:]+)", outcome.text):
            last = [
                r
                for r in report.measured
                if clock(r.t) == level[2] or r.t <= report.stop_after(nudge.t)[0]
            ]
            assert int(level[1]) in {round(r.index) for r in last[-2:]}


def check_moments(report, text, every):
    if best := report.best:
        during = [r for r in report.readings if best.start <= r.t < best.end]
        assert during[0].index is not None
        assert longest_unread(report, best.start, best.end) <= max(10 + every, 3 * every)
        assert f"averaged {np.mean([r.index for r in during if not r.gap]):.0f}:" in best.cause
        assert not any(best.start < dip.end and dip.start < best.end for dip in report.dips)
    for moment in filter(None, [*report.moments, report.best]):
        if level := re.search(r"lowest the index was (\d+)", moment.cause):
            near = [r for r in report.measured if moment.start <= r.t <= moment.end + 20 + every]
            assert int(level[1]) in {round(r.index) for r in near}
        spoken = [one for one in report.words.spoken if one.start <= moment.start < one.end - 3]
        if spoken and moment.end > moment.start:
            heard = [int(second) for second in re.findall(r"at(\d+)", moment.said)]
            assert min(heard) <= moment.start + 1
            assert max(heard) >= int(moment.start)
        for quote in moment.quotes:
            assert quote.t <= moment.end
            assert abs(int(re.search(r"at(\d+)", quote.text)[1]) - quote.t) <= 20
    if "Nothing stood out" in text:
        assert "in the lowest half minute" in text


def check_people(report, behaviour, every):
    for person in report.people:
        number = NAMES.index(person.name)
        faces = sum(behaviour(r.t, number) in (FACING, AWAY, SHUT, DOWN) for r in report.readings)
        assert person.seconds <= report.meeting.duration + 0.01
        assert person.seconds <= every * faces + 3 * max(10, 3 * every)
        assert all(0 <= t <= report.meeting.duration for t, _ in person.curve)
    assert not {person.name for person in report.people} & set(report.never_seen)


@pytest.mark.parametrize("seed", range(40))
def test_a_report_claims_only_what_its_readings_show(seed, tmp_path):
    report, behaviour, every = random_meeting(seed, tmp_path)
    page, data = report.render("html"), json.loads(report.render("json"))
    bare = re.sub(r"(?s)<style.*?</style>|<[^>]*>", " ", page)
    text = " ".join(html.unescape(bare).split())
    assert not re.search(r"\b(None|nan|inf)\b", page)
    check_times(report, data, text)
    check_coverage(report, data, text, every)
    check_outcomes(report, every)
    check_moments(report, text, every)
    check_people(report, behaviour, every)
    told = " ".join(row["nudge"] for row in csv.DictReader(io.StringIO(report.render("csv"))))
    for nudge in report.meeting.nudges:
        assert nudge.text in told
        assert nudge.text in text
