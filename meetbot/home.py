"""Where settings and data live, and what kind of machine this is."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs


def home() -> Path:
    chosen = os.environ.get("MEETBOT_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("meetbot", False)


def below_user_folder(path: str) -> str:
    """A path without the user's own folder, whose name is no participant's secret."""
    return path.removeprefix(os.path.expanduser("~") + os.sep)  # noqa: PTH111  # never raises


def has_desktop() -> bool:
    return sys.platform != "linux" or any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY")))


def private_file(name: str) -> Path:
    """A file under `home` that exists and that, if it is new, only the user can read."""
    path = home() / name
    for folder in (home(), path.parent):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)
    return path


def write_private(path: Path, data: bytes) -> None:
    """Write a file that only the user can read, whoever could read what it replaces."""
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        # A terminal or a pipe keeps its mode, and so does a file on a disk that has no modes.
        if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            with suppress(PermissionError):
                path.chmod(0o600)
        file.write(data)


def replace_file(name: str, text: str) -> None:
    """Write a file under `home`, for the user alone, all at once or not at all."""
    draft = private_file(f"{name}.{os.getpid()}")
    try:
        draft.write_text(text, "utf-8")
        draft.replace((home() / name).resolve())
    finally:
        draft.unlink(missing_ok=True)
