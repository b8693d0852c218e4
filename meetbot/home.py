"""Where settings and data live."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    chosen = os.environ.get("MEETBOT_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("meetbot", False)


def private_file(name: str) -> Path:
    """A file under `home` that exists and that, if it is new, only the user can read."""
    path = home() / name
    for folder in (home(), path.parent):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)
    return path
