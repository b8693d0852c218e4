"""`meetbot serve` and its workers as real processes."""

import contextlib
import json
import os
import re
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

import psutil


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


def call_api(site, token, path, method="GET", body=None, **headers):
    """The status and the body."""
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
    request = urllib.request.Request(f"{site}/api/{path}", data, headers, method=method)
    try:
        reply = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
    except urllib.error.HTTPError as refusal:
        reply = refusal
    with reply:
        text = reply.read().decode()
    return reply.status, json.loads(text) if text.startswith("{") else text


class Service:
    def __init__(self, slack, folder):
        self._slack, self._folder, self._processes = slack, folder, []
        self._log = folder / "service.log"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._processes:
            with contextlib.suppress(psutil.NoSuchProcess):
                for one in [*psutil.Process(process.pid).children(recursive=True), process]:
                    with contextlib.suppress(psutil.NoSuchProcess):
                        one.kill()
            process.wait()

    @property
    def output(self):
        return self._log.read_text() if self._log.exists() else ""

    def start(self, *arguments, speed=1, **settings):
        paths = [str(Path(__file__).with_name("hurry")), *filter(None, [os.getenv("PYTHONPATH")])]
        variables = {f"MEETBOT_{name.upper()}": str(value) for name, value in settings.items()}
        variables |= {"HURRY": str(speed), "HURRY_LOG": str(self._folder / "readings.log")}
        with self._log.open("a") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "meetbot", *map(str, arguments)],
                env=os.environ | variables | {"PYTHONPATH": os.pathsep.join(paths)},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self._processes.append(process)
        return process

    def serve(self, **settings):
        process = self.start("serve", "--port", 0, **settings)
        self.site = until(lambda: re.search(r"dashboard is at (\S+);", self.output))[1]
        until(lambda: self._slack.socket)
        return process

    def ask(self, user, text, answer):
        """A slash command, and the direct message that matches `answer`."""
        before = len(self._slack.told(user))
        self._slack.slash(user, text)
        return until(
            lambda: next(
                filter(None, (re.search(answer, m) for m in self._slack.told(user)[before:])), None
            )
        )

    def token(self, user):
        return self.ask(user, "dashboard", r"/#(\S+)")[1]

    def readings(self, meeting_id):
        """What the meeting's processes have read: its time, the wall's and the worker's pid."""
        log = self._folder / "readings.log"
        rows = map(str.split, log.read_text().splitlines() if log.exists() else ())
        return [(float(t), float(at), int(pid)) for name, t, at, pid in rows if name == meeting_id]
