"""A real PostgreSQL server on a free loopback port, for the length of the tests."""

import os
import shutil
import socket
import subprocess
import tempfile
from importlib.util import find_spec
from pathlib import Path


def find_postgres():
    """The folder of its programs, which Debian keeps off the PATH."""
    places = [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), shutil.which("initdb")]
    found = next(filter(None, places), None)
    return found and find_spec("procrastinate") and Path(found).parent


class Postgres:
    def __enter__(self):
        self._user = "postgres" if os.geteuid() == 0 else None  # it will not run as root
        self._folder = tempfile.mkdtemp(prefix="meetbot-postgres-", dir="/tmp")
        if self._user:
            shutil.chown(self._folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self._run("initdb", "--username=meetbot", "--auth=trust", "--no-sync", "--encoding=UTF8")
        options = f"-p {self._port} -h 127.0.0.1 -k '' -F"
        self._run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")
        return self

    def __exit__(self, *_):
        self._run("pg_ctl", "stop", "--mode=immediate")
        shutil.rmtree(self._folder)

    def _run(self, program, *arguments):
        variables = {"PGDATA": "data", "PGHOST": "127.0.0.1", "PGPORT": str(self._port)}
        subprocess.run(
            [find_postgres() / program, *arguments],
            env=variables,
            cwd=self._folder,
            user=self._user,
            check=True,
            stdout=subprocess.DEVNULL,
        )

    def create(self, name):
        self._run("createdb", "--username=meetbot", name)
        return f"postgresql://meetbot@127.0.0.1:{self._port}/{name}"
