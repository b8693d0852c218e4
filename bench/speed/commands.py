"""Wall time of each command, start-up included, on small and large inputs."""

import time
from pathlib import Path

import cv2
import numpy as np

from bench.footage import Gallery, galleries
from bench.simulator import cues, script
from bench.simulator.scenario import plain
from bench.targets import meetbot, target
from meetbot.individuals.readings import PersonReading
from meetbot.meeting import Meeting
from meetbot.nudges.policy import rehearse
from meetbot.store.store import Store
from meetbot.text import clock
from meetbot_train.fer import data_folder

PEOPLE, HELP_WITHIN = 49, 0.3
HOURS = 3 * 3600


def long_meeting(folder: Path, rng: np.random.Generator, per_person: bool) -> str:
    """Three hours with six dips, expressions, and a transcript with a line every 4 s."""
    meeting = Meeting("Long", True, "expression", "attention", "normal", per_person, duration=HOURS)
    acts = script.steady(rng, HOURS, PEOPLE)
    for start in range(900, HOURS, 1800):
        script.with_dip(acts, rng, start)
    mixes = map(tuple, rng.dirichlet(np.ones(8), HOURS).tolist())
    readings = [
        s[0]._replace(expression=next(mixes)) for s in cues.readings([plain(acts, rng)], rng)
    ]
    meeting.nudges, meeting.files = rehearse(readings, "normal"), {"transcript": f"{folder}/t.vtt"}
    (folder / "t.vtt").write_text(
        "".join(
            f"{clock(t)}.000 --> {clock(t + 4)}.000\nGuest {t % PEOPLE}: {'some words ' * 6}\n\n"
            for t in range(0, HOURS, 4)
        )
    )
    people = [
        PersonReading(f"Guest {n}", t, *rng.uniform(0, (100, 1, 100)).round(1).tolist())
        for n in range(PEOPLE * per_person)
        for t in range(0, HOURS, 10)
    ]
    with Store() as store:
        store.save(meeting, readings, people)
    return meeting.id


def run(seed: int, folder: Path) -> None:
    rng, full = np.random.default_rng(seed), Gallery(PEOPLE, 1080, seed)
    long, named = (long_meeting(folder, rng, per_person) for per_person in (False, True))
    commands: dict[str, list[object]] = {
        "--help": ["--help"],
        "demo": ["demo", "--no-open"],
        "analyze, 10 min of 12 tiles at 720p": ["analyze", data_folder() / "recordings/dip.mp4"],
        "doctor, 49 tiles": ["doctor", full.video(folder, 30)],
        "report, 3 hours": ["report", long],
        "report, 3 hours, 49 people by name": ["report", named],
        "list": ["list"],
        "trends, 2 meetings of 3 hours": ["trends"],
        "export, 3 hours by name": ["export", named],
        "rehearse, 3 hours": ["rehearse", long],
        "forget, one person": ["forget", "--person", "Guest 7"],
    }
    for gallery in galleries(seed):
        cv2.imwrite(picture := f"{folder}/{gallery}.png", next(gallery.frames()))
        commands[f"inspect, {gallery}"] = ["inspect", picture]
    for name, arguments in commands.items():
        started, output = time.perf_counter(), meetbot(*arguments)
        taken = time.perf_counter() - started
        met = name != "--help" or taken <= HELP_WITHIN
        target(met, f"{name}: {taken:.2f} s, {len(output) / 1e6:.2f} MB")
