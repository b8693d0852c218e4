"""Inputs past the stated limits, each under a cap of 1 GB on the address space."""

import http.client
import os
import struct
import subprocess
import time
import zlib
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil

from bench.footage import Gallery
from bench.simulator import pixels
from bench.targets import MEETBOT, target
from tests.support.service import Service
from tests.support.slack import LoopbackSlack

CAP, WITHIN = 1 << 30, 2.0


def _png(path: Path, side: int) -> Path:
    """A real black picture, a few kilobytes on disk."""

    def chunk(content: bytes) -> bytes:
        return (
            struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))
        )

    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0)
    rows = b"IDAT" + zlib.compress(bytes(side * (1 + side // 8)), 1)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, (header, rows, b"IEND"))))
    return path


def _giant(path: Path, start: bytes = b"") -> Path:
    path.write_bytes(start)
    os.truncate(path, 4 * CAP)
    return path


def _refused(name: str, *arguments: object) -> None:
    started, command = time.perf_counter(), ["prlimit", f"--as={CAP}", *MEETBOT]
    done = subprocess.run(
        [*command, *map(str, arguments)], input="", capture_output=True, text=True
    )
    taken, lines = time.perf_counter() - started, done.stderr.splitlines()
    clear = done.returncode == 1 and len(lines) == 1
    target(clear and taken <= WITHIN, f"{name}: {taken:.2f} s, {lines[-1:]}")


def _giant_request(folder: Path) -> None:
    with LoopbackSlack() as slack, Service(slack, folder) as service:
        os.environ |= slack.environment(serving=True) | {"MEETBOT_EU_WORK_OR_SCHOOL": "false"}
        server = psutil.Process(service.serve().pid)
        headers = {"Authorization": f"Bearer {service.token(slack.HOST)}"}
        server.rlimit(psutil.RLIMIT_AS, (CAP, CAP))
        started = time.perf_counter()
        with closing(http.client.HTTPConnection(service.site.removeprefix("http://"))) as client:
            client.request(
                "POST", "/api/live", bytes(2**20), headers | {"Content-Length": str(4 * CAP)}
            )
            status, taken = client.getresponse().status, time.perf_counter() - started
        target(status == 413 and taken <= WITHIN, f"A 4 GB request: {taken:.2f} s, status {status}")


def run(seed: int, folder: Path) -> None:
    video = Gallery(4, 360, seed).video(folder, 5)
    wide = pixels.write_video(folder / "wide.mp4", [np.zeros((4096, 12288, 3), np.uint8)])
    absurd = _giant(folder / "absurd.y4m", b"YUV4MPEG2 W16000 H16000 F25:1 C420\nFRAME\n")
    _refused("A picture of 9,000 px square", "inspect", _png(folder / "a.png", 9000))
    _refused("A picture of 40,000 px square", "inspect", _png(folder / "b.png", 40000))
    _refused(
        "A picture file of 4 GB",
        "inspect",
        _giant(_png(folder / "c.png", 64), (folder / "c.png").read_bytes()),
    )
    _refused("H.264 of 12288x4096", "analyze", wide)
    _refused("Raw video of 16,000 px square", "analyze", absurd)
    _refused("A 4 GB transcript", "analyze", video, "--transcript", _giant(folder / "words.txt"))
    _refused("A 4 GB chat", "analyze", video, "--chat", folder / "words.txt")
    _refused("A long invitation", "join", *["https://zoom.us/j/" + "1" * 50_000] * 10)
    _giant_request(folder)
    _giant(folder / "settings.toml")
    _refused("4 GB of settings", "list")
