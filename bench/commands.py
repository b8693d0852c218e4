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
from meetbot.meeting import Meeting
from meetbot.store.store import Store
from meetbot_train.fer import data_folder

VIDEO_SECONDS, FPS, PEOPLE = 30, 25, 49


def large_inputs(folder: Path) -> tuple[Path, Path, str]:
    """A full gallery as a 1080p video and as a picture, and a stored meeting of three hours."""
    rng, style = np.random.default_rng(2027), Style((1920, 1080))
    cast = [
        actors.filmed(rng, {script.Act.FACING}, style.boxes(PEOPLE)[0].h) for _ in range(PEOPLE)
    ]
    frames = pixels.gallery(style, cast, script.attentive(VIDEO_SECONDS + 1, PEOPLE), FPS)
    cv2.imwrite(str(folder / "full.png"), next(frames))
    video = pixels.write_video(
        folder / "full.mp4", itertools.islice(frames, VIDEO_SECONDS * FPS), FPS
    )
    meeting = Meeting("Three hours", True, "behaviour", "attention", "normal", duration=10800)
    long = script.steady(rng, 10800, PEOPLE)[:, None]
    with Store() as store:
        store.save(meeting, [second[0] for second in cues.readings(long, rng)])
    return video, folder / "full.png", meeting.id


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MEETBOT_HOME"] = folder
        video, picture, long = large_inputs(Path(folder))
        dip = data_folder() / "recordings" / "dip.mp4"
        commands: dict[str, list[str | Path]] = {
            "--help": ["--help"],
            "demo": ["demo", "--no-open"],
            "analyze, 10 min of 12 tiles at 720p": ["analyze", dip],
            f"analyze, {VIDEO_SECONDS} s of 49 tiles at 1080p and 25 fps": ["analyze", video],
            "doctor, 49 tiles": ["doctor", video],
            "inspect, 49 tiles": ["inspect", picture],
            "report, 3 hours": ["report", long],
            "rehearse, 3 hours": ["rehearse", long],
        }
        for name, arguments in commands.items():
            started = time.perf_counter()
            subprocess.run(
                [sys.executable, "-m", "meetbot", *arguments],
                check=True,
                input=b"",
                capture_output=True,
            )
            print(f"{name}: {time.perf_counter() - started:.2f} s", flush=True)


if __name__ == "__main__":
    main()
