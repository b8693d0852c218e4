"""`meetbot doctor`: is everything ready?"""

from pathlib import Path
from typing import Annotated

import typer

from meetbot.cli import options
from meetbot.cli.terminal import new_bot, show


def doctor(
    context: typer.Context,
    video: Annotated[
        Path | None, typer.Argument(metavar="[VIDEO]", help="The screen by default.")
    ] = None,
    monitor: options.Monitor = 1,
    grid: options.Grid = None,
    region: options.Region = None,
) -> int:
    """Check what is visible and that each channel delivers."""
    import asyncio

    from meetbot.checkup import check_all

    bot = new_bot(context)
    findings = asyncio.run(check_all(video, monitor, bot.settings, bot.channels))
    for subject, ok, result, advice in findings:
        show(f"{'ok ' if ok else 'FIX'}  {subject}: {result}")
        for line in advice:
            show(f"     {line}")
    return 0 if all(finding.ok for finding in findings) else 1
