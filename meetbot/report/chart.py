"""The timeline, as SVG that needs no script or network."""

import io
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, MultipleLocator

from meetbot.geometry import Floats
from meetbot.report.report import Report
from meetbot.text import clock

INK, LINE, DIP, GAP = "#1d2530", "#1f5fa8", "#b4451a", "#8a939e"
MOST_POINTS = 240
LEAST_SECONDS = 10  # shorter than this, the line shows single glances
TICK_SECONDS = (1, 5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400)
STYLE: Any = {
    "svg.fonttype": "none",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GAP,
    "text.color": INK,
    "hatch.color": GAP,
    "hatch.linewidth": 0.5,
}


def _thinned(report: Report) -> Floats:
    """Rows of t, index, band, scored and tiles, averaged down to what a chart can show."""
    rows = np.array([(r.t, r.index, r.band, r.scored, r.tiles) for r in report.readings], float)
    seconds = max(min(LEAST_SECONDS, rows[-1, 0] / 30), rows[-1, 0] / MOST_POINTS, 1e-3)
    starts = np.unique(rows[:, 0] // seconds, return_index=True)[1]
    known = np.add.reduceat(np.isfinite(rows), starts, dtype=float)
    means: Floats = np.add.reduceat(np.nan_to_num(rows), starts) / np.where(known, known, np.nan)
    return means.T


def timeline(report: Report, inches: float) -> str:
    t, index, band, scored, tiles = _thinned(report)
    end = max(1.0, report.meeting.duration)
    with mpl.rc_context(STYLE):
        figure = Figure((inches, 3.7))
        margins = {"left": 0.62 / inches, "right": 1 - 0.22 / inches, "top": 0.93, "bottom": 0.08}
        top, bottom = figure.subplots(2, sharex=True, height_ratios=(3, 1), gridspec_kw=margins)
        top.fill_between(
            t, (index - band).clip(0), (index + band).clip(0, 100), color=LINE, alpha=0.16, lw=0
        )
        top.plot(t, index, color=LINE, lw=1.8)
        for dip in report.dips:
            top.axvspan(dip.start, dip.end, color=DIP, alpha=0.1, lw=0)
        for span in report.gaps:
            top.axvspan(span.start, span.end, fill=False, hatch="///", lw=0)
        for number, nudge in enumerate(report.meeting.nudges, 1):
            top.axvline(nudge.t, color=DIP, lw=1.2, ls="--")
            top.text(nudge.t, 103, str(number), color=DIP, ha="center", weight="bold")
        top.set(ylim=(0, 101), xlim=(0, end), ylabel="Index", yticks=range(0, 101, 25))
        top.grid(axis="y", color=GAP, alpha=0.25)

        bottom.fill_between(t, scored, step="mid", color=GAP, alpha=0.45, lw=0)
        bottom.step(t, tiles, where="mid", color=INK, lw=1)
        bottom.set(ylim=(0, 1.15 * max(1, tiles.max())), ylabel="Visible")
        bottom.yaxis.set_major_locator(MaxNLocator(2, integer=True))
        spacing = next((s for s in TICK_SECONDS if end / s <= 1.1 * inches), end / 4)
        bottom.xaxis.set_major_locator(MultipleLocator(spacing))
        bottom.xaxis.set_major_formatter(FuncFormatter(lambda seconds, _: clock(seconds)))

        drawing = io.StringIO()
        figure.savefig(
            drawing, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
        )
    return "<svg" + drawing.getvalue().partition("<svg")[2]
