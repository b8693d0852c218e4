"""`meetbot watch`: the meeting on the screen, live."""

from collections import deque
from typing import TYPE_CHECKING

from meetbot.cli import options
from meetbot.cli.stored import save_page
from meetbot.cli.terminal import console, new_bot, say, show
from meetbot.text import clock

if TYPE_CHECKING:
    from meetbot import Meeting, Reading

BARS = "▁▂▃▄▅▆▇█"
TREND_READINGS = 60


def status(recent: "deque[Reading]") -> str:
    reading = recent[-1]
    trend = "".join(" " if r.index is None else BARS[min(7, int(r.index / 12.5))] for r in recent)
    if reading.gap:
        level, note = "No index", f"{reading.gap.cause}. {reading.gap.remedy}"
    else:
        level = f"Index {reading.index:.0f} ±{reading.band:.0f}"
        note = (
            "Warming up."
            if reading.change is None
            else f"{round(reading.change):+} against the room's usual."
        )
    return f"{clock(reading.t)}  {level}  {reading.coverage}\n{trend}\n{note}"


def watch(
    monitor: options.Monitor = 1,
    region: options.Region = None,
    every: options.Every = None,
    sensitivity: options.Sensitivity = None,
    signals: options.Signals = None,
    index: options.Index = None,
    detector: options.Detector = None,
    grid: options.Grid = None,
    me: options.Me = None,
    open_page: options.Open = False,
) -> None:
    """Watch the gallery on your screen, and nudge you privately."""
    from rich.live import Live
    from rich.panel import Panel

    from meetbot.report.report import Report
    from meetbot.sources.screen import Screen

    bot = new_bot(
        every=every,
        sensitivity=sensitivity,
        signals=signals,
        index=index,
        detector=detector,
        grid=grid,
        region=region,
        me=me,
    )
    recent: deque[Reading] = deque(maxlen=TREND_READINGS)
    view = Live(console=console(), auto_refresh=False, transient=True)

    @bot.event
    async def on_start(meeting: "Meeting") -> None:
        channels = " and ".join(channel.name for channel in bot.channels if channel.private)
        where = channels or "this terminal, so keep it off any screen that you share"
        say(f"Watching monitor {monitor}; Ctrl-C ends it. Nudges go to {where}.")
        if console().is_terminal:
            view.start()

    @bot.event
    async def on_reading(meeting: "Meeting", reading: "Reading") -> None:
        recent.append(reading)
        view.update(
            Panel(status(recent), title="meetbot", width=TREND_READINGS + 4),
            refresh=view.is_started,
        )

    try:
        meeting = bot.run(Screen(monitor))
    finally:
        view.stop()
    report = Report.load(meeting.id)
    if meeting.partial:
        say(f"The result is partial, as {meeting.partial}.")
    show(f"Meeting {meeting.id}, {report.summary}")
    save_page(report, open_page)
