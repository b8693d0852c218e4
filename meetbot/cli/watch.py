"""`meetbot watch`: the meeting on the screen, live."""

from collections import deque
from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated

import typer

from meetbot.cli import options
from meetbot.cli.keyboard import take_commands
from meetbot.cli.service import run_live
from meetbot.cli.stored import conclude
from meetbot.cli.terminal import console, new_bot, say
from meetbot.text import clock

if TYPE_CHECKING:
    from meetbot import Meeting, Reading

BARS = "▁▂▃▄▅▆▇█"
TREND_READINGS = 60


def status(recent: "deque[Reading]") -> str:
    reading = recent[-1]
    trend = "".join(" " if r.index is None else BARS[min(7, int(r.index / 12.5))] for r in recent)
    level, note = reading.in_words
    return f"{clock(reading.t)}  {level}\n{trend}\n{note}"


def watch(
    context: typer.Context,
    monitor: options.Monitor = 1,
    region: options.Region = None,
    every: options.Every = None,
    cpu: options.Cpu = None,
    title: options.Title = None,
    per_person: options.PerPerson = None,
    exclude: options.Exclude = None,
    sensitivity: options.Sensitivity = None,
    signals: options.Signals = None,
    index: options.Index = None,
    detector: options.Detector = None,
    model: options.Model = None,
    device: options.Device = None,
    grid: options.Grid = None,
    me: options.Me = None,
    class_size: options.ClassSize = None,
    camera_card: Annotated[
        bool, typer.Option("--camera-card", help="Show the notice on a virtual camera.")
    ] = False,
    dashboard: options.Dashboard = False,
    open_page: options.Open = False,
) -> None:
    """Watch the gallery on your screen, and nudge you privately."""
    from rich.live import Live
    from rich.panel import Panel

    from meetbot.channels.delivery import Delivery
    from meetbot.consent.card import showing_card
    from meetbot.consent.notice import notice
    from meetbot.sources.screen import Screen

    bot = new_bot(context)
    told = notice(bot.settings)
    recent: deque[Reading] = deque(maxlen=TREND_READINGS)
    view = Live(console=console(), auto_refresh=False, transient=True)

    @bot.event
    async def on_start(meeting: "Meeting") -> None:
        where = Delivery(bot.channels, say).destination
        say(f"Watching monitor {monitor}; Ctrl-C ends it. {where}")
        say("Paste this notice into the meeting's chat:")
        say(told)
        if console().is_terminal:
            view.start()

    @bot.event
    async def on_reading(meeting: "Meeting", reading: "Reading") -> None:
        recent.append(reading)
        view.update(
            Panel(status(recent), title="meetbot", width=TREND_READINGS + 4),
            refresh=view.is_started,
        )

    take_commands(bot)
    try:
        with showing_card(told) if camera_card else nullcontext():
            screen = Screen(monitor)
            meeting = run_live(bot, screen, screen.title, dashboard)
    finally:
        view.stop()
    conclude(meeting, open_page)
