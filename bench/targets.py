"""Runs the parts of a benchmark, and says which targets were missed."""

import os
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

Part = Callable[[int, Path], None]
"""Takes a seed, and an empty folder that is also meetbot's home."""
MEETBOT = [sys.executable, "-m", "meetbot"]
_missed: list[str] = []


def target(met: object, figure: str) -> None:
    print(figure if met else f"{figure}  MISSED", flush=True)
    if not met:
        _missed.append(figure)


def meetbot(*arguments: object) -> bytes:
    command = [*MEETBOT, *map(str, arguments)]
    return subprocess.run(command, check=True, input=b"", capture_output=True).stdout


def run_parts(*parts: Any) -> None:
    """Each is a module whose `run` is a Part."""
    by_name: dict[str, Part] = {part.__name__.rpartition(".")[2]: part.run for part in parts}

    def main(
        only: Annotated[list[str] | None, typer.Argument(help=", ".join(by_name))] = None,
        seed: Annotated[int | None, typer.Option(help="A fresh one by default.")] = None,
    ) -> None:
        if unknown := set(only or ()) - by_name.keys():
            raise typer.BadParameter(f"{unknown.pop()} is not one of {', '.join(by_name)}")
        seed, variables = secrets.randbelow(10**6) if seed is None else seed, os.environ.copy()
        for name in only or by_name:
            print(f"== {name}, seed {seed}", flush=True)
            with tempfile.TemporaryDirectory() as folder:
                # Outside the EU, so that the expression model is timed too.
                os.environ |= {"MEETBOT_HOME": folder, "MEETBOT_EU_WORK_OR_SCHOOL": "false"}
                by_name[name](seed, Path(folder))
            os.environ.clear()
            os.environ.update(variables)
        raise typer.Exit(bool(_missed))

    typer.run(main)
