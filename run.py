"""Sets meetbot up in .venv beside this file, then runs it. Needs only Python 3.11 or later.

python run.py                 the demo call
python run.py meeting.mp4     a recording
python run.py test            the tests
python run.py watch           any other meetbot command
"""

import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
JOINING = ("join", "serve", "sign-in")


def install(target: str) -> None:
    """Install unless it has been done since pyproject.toml last changed."""
    done = ENVIRONMENT / f"installed{target}"
    if done.exists() and done.stat().st_mtime >= (ROOT / "pyproject.toml").stat().st_mtime:
        return
    print(f"Setting up in {ENVIRONMENT}. This takes a minute or two, once.", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", target]
    if subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The set-up failed; pip says why above. Fix that and run this again.")
    done.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("meetbot needs Python 3.11 or later. Install one and run this with it.")
    first = arguments[0] if arguments else "demo"
    testing = first == "test"
    install(".[test]" if testing else ".[browser]" if first in JOINING else ".")
    if testing:
        os.chdir(ROOT)
        command = ["pytest", *arguments[1:]]
    elif Path(first).suffix or Path(first).is_file():
        command = ["meetbot", "analyze", "--open", *arguments]
    else:
        command = ["meetbot", first, *arguments[1:]]
    command = [str(PYTHON), "-m", *command]
    if os.name != "nt":
        os.execv(PYTHON, command)  # so that Ctrl-C reaches meetbot alone, and once
    # Windows sends Ctrl-C to both. Were this process to give up, it would kill meetbot mid-report.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
