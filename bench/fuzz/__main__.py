"""`python -m bench.fuzz NAME --minutes 10`: coverage-guided fuzzing of one parser, with Atheris.

It fails on any exception but MeetbotError, and on an input that takes over a second of processor
time. The input is then saved in the current folder, under a name that begins with "crash-".
"""

import argparse
import logging
import multiprocessing
import os
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import atheris

from bench.fuzz import Target, targets
from meetbot.errors import MeetbotError

MOST_SECONDS = 1.0
HUNG_SECONDS = 60  # by the clock, so far above MOST_SECONDS for a busy machine
MOST_BYTES = 16_384  # longer inputs show more of what is slow, and fewer are tried


def fuzz(target: Target, minutes: float, seed: int, folder: Path) -> None:
    corpus, path = folder / "corpus", folder / "input"
    corpus.mkdir()
    for number, data in enumerate(target.seeds):
        (corpus / str(number)).write_bytes(data)

    def try_one(data: bytes) -> None:
        path.write_bytes(data)
        began = time.process_time()
        with suppress(MeetbotError):
            target.read(path)
        if (spent := time.process_time() - began) > MOST_SECONDS:
            raise TimeoutError(f"{len(data)} bytes took {spent:.1f} s")

    flags = {
        "max_total_time": max(1, round(60 * minutes)),
        "max_len": MOST_BYTES,
        "timeout": HUNG_SECONDS,
        "seed": seed,
        "verbosity": 0,
        "print_final_stats": 1,
    }
    options = [f"-{name}={value}" for name, value in flags.items()]
    logging.disable()
    atheris.Setup([sys.argv[0], str(corpus), *options], try_one)
    atheris.Fuzz()


def main() -> int:
    with atheris.instrument_imports(include=["meetbot", "meetbot_meet", "meetbot_zoom"]):
        known = targets()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=sorted(known))
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()

    # Atheris ends its process without tidying up, so it gets one of its own.
    with tempfile.TemporaryDirectory() as folder:
        child = multiprocessing.get_context("fork").Process(
            target=fuzz, args=(known[given.name], given.minutes, given.seed, Path(folder))
        )
        child.start()
        child.join()
    spent = os.times().children_user + os.times().children_system
    print(f"{given.name}: {'FAILED' if child.exitcode else 'passed'}, {spent:.0f} s of processor")
    return 1 if child.exitcode else 0


if __name__ == "__main__":
    sys.exit(main())
