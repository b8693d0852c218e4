"""Wall time of each command, start-up included, on small and large inputs."""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

from bench.simulator import actors, cues, pixels, script
from meetbot.demo.gallery import Style
from meetbot.individuals.readings import PersonReading
from meetbot.meeting import Meeting
from meetbot.nudges.policy import rehearse
from meetbot.store.store import Store
from meetbot.text import clock
from meetbot_train.fer import data_folder

VIDEO_SECONDS, FPS, PEOPLE = 30, 25, 49
HOURS = 3 * 3600


def large_inputs(folder: Path) -> tuple[Path, Path, str, str]:
    """A full gallery as a 1080p video and as a picture, and two stored meetings."""
    rng, style = np.random.default_rng(2027), Style((1920, 1080))
    cast = [
        actors.filmed(rng, {script.Act.FACING}, style.boxes(PEOPLE)[0].h) for _ in range(PEOPLE)
    ]
    frames = pixels.gallery(style, cast, script.attentive(VIDEO_SECONDS + 1, PEOPLE), FPS)
    cv2.imwrite(str(folder / "full.png"), next(frames))
    video = pixels.write_video(
        folder / "full.mp4", itertools.islice(frames, VIDEO_SECONDS * FPS), FPS
    )
    return (
        video,
        folder / "full.png",
        long_meeting(folder, rng, False),
        long_meeting(folder, rng, True),
    )


def long_meeting(folder: Path, rng: np.random.Generator, per_person: bool) -> str:
    """Three hours with six dips, expressions, and a transcript with a line every 4 s."""
    meeting = Meeting("Long", True, "expression", "attention", "normal", per_person, duration=HOURS)
    acts = script.steady(rng, HOURS, PEOPLE)
    for start in range(900, HOURS, 1800):
        script.with_dip(acts, rng, start)
    mixes = map(tuple, rng.dirichlet(np.ones(8), HOURS).tolist())
    readings = [s[0]._replace(expression=next(mixes)) for s in cues.readings(acts[:, None], rng)]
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


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MEETBOT_HOME"] = folder
        video, picture, long, named = large_inputs(Path(folder))
        dip = data_folder() / "recordings" / "dip.mp4"
        commands: dict[str, list[str | Path]] = {
            "--help": ["--help"],
            "demo": ["demo", "--no-open"],
            "analyze, 10 min of 12 tiles at 720p": ["analyze", dip],
            f"analyze, {VIDEO_SECONDS} s of 49 tiles at 1080p and 25 fps": ["analyze", video],
            "doctor, 49 tiles": ["doctor", video],
            "inspect, 49 tiles": ["inspect", picture],
            "report, 3 hours": ["report", long],
            "report, 3 hours, 49 people by name": ["report", named],
            "list": ["list"],
            "trends, 2 meetings of 3 hours": ["trends"],
            "export, 3 hours by name": ["export", named],
            "rehearse, 3 hours": ["rehearse", long],
            "forget, one person": ["forget", "--person", "Guest 7"],
        }
        for name, arguments in commands.items():
            started = time.perf_counter()
            done = subprocess.run(
                [sys.executable, "-m", "meetbot", *arguments],
                check=True,
                input=b"",
                capture_output=True,
            )
            print(
                f"{name}: {time.perf_counter() - started:.2f} s, {len(done.stdout) / 1e6:.2f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()
