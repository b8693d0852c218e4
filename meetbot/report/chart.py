"""The timeline, as SVG that needs no script or network."""

import io
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, MultipleLocator

from meetbot.geometry import Floats
from meetbot.report.report import Report
from meetbot.room.reading import Gap
from meetbot.text import clock

INK, LINE, DIP, GAP = "#1d2530", "#1f5fa8", "#b4451a", "#8a939e"
_PAGE_COLOURS = {INK: "var(--ink)", LINE: "var(--blue)", DIP: "var(--red)", GAP: "var(--grey)"}
INCHES = {"wide": 8.8, "narrow": 3.9}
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
    "axes.labelcolor": INK,
    "xtick.color": INK,
    "ytick.color": INK,
    "hatch.color": GAP,
    "hatch.linewidth": 0.5,
}
# matplotlib shares its style between threads, and opens its fonts anew, for good, in each.
_ARTIST = ThreadPoolExecutor(1, "meetbot-chart")
_Drawing = TypeVar("_Drawing")


def _thinned(report: Report) -> Floats:
    """Rows of t, index, band, scored, cameras and tiles, averaged down to what a chart can show."""
    readings = report.readings
    rows = np.array([(r.t, r.index, r.band, r.scored, r.cameras, r.tiles) for r in readings], float)
    seconds = max(min(LEAST_SECONDS, rows[-1, 0] / 30), rows[-1, 0] / MOST_POINTS, 1e-3)
    starts = np.unique(rows[:, 0] // seconds, return_index=True)[1]
    known = np.add.reduceat(np.isfinite(rows), starts, dtype=float)
    means: Floats = np.add.reduceat(np.nan_to_num(rows), starts) / np.where(known, known, np.nan)
    # A hole has no rows of its own to break the line.
    holes = [(span.start + span.end) / 2 for span in report.gaps if span.gap is Gap.HOLE]
    breaks = np.reshape([(t, np.nan, np.nan, 0, 0, 0) for t in holes], (-1, 6))
    return np.insert(means, np.searchsorted(means[:, 0], holes), breaks, axis=0).T


def _figure(report: Report) -> Figure:
    t, index, band, scored, cameras, tiles = _thinned(report)
    end = max(1.0, report.meeting.duration)
    figure = Figure()
    top, bottom = figure.subplots(2, sharex=True, height_ratios=(3, 1))
    top.fill_between(
        t, (index - band).clip(0), (index + band).clip(0, 100), color=LINE, alpha=0.16, lw=0
    )
    top.plot(t, index, color=LINE, lw=1.8)
    # A point between two gaps has no line to show it.
    known = np.pad(np.isfinite(index), 1)
    alone = known[1:-1] & ~known[:-2] & ~known[2:]
    top.plot(t[alone], index[alone], ".", color=LINE)
    for dip in report.dips:
        top.axvspan(dip.start, dip.end, color=DIP, alpha=0.1, lw=0)
    for span in report.gaps:
        top.axvspan(span.start, span.end, fill=False, hatch="///", lw=0)
    for number, nudge in enumerate(report.meeting.nudges, 1):
        top.axvline(nudge.t, color=DIP, lw=1.2, ls="--")
        top.text(nudge.t, 103, str(number), color=DIP, ha="center", weight="bold")
    for mark, moment in (*zip("ABC", report.moments, strict=False), ("★", report.best)):
        if moment:
            height, colour = (-2, GAP) if moment.kind == "monologue" else (-13, INK)
            top.plot(moment[:2], [height] * 2, color=colour, lw=3, solid_capstyle="butt")
            top.text(sum(moment[:2]) / 2, height + 3, mark, ha="center", weight="bold")
    top.set(ylim=(-16, 101), xlim=(0, end), ylabel="Index", yticks=range(0, 101, 25))
    top.grid(axis="y", color=GAP, alpha=0.25)

    bottom.fill_between(t, scored, step="mid", color=GAP, alpha=0.45, lw=0)
    bottom.step(t, tiles, where="mid", color=INK, lw=1)
    bottom.step(t, cameras, where="mid", color=INK, lw=1, ls=":")
    for share in report.shares:
        bottom.axvspan(*share, ymax=0.08, color=LINE, lw=0)
    bottom.set(ylim=(0, 1.15 * max(1, tiles.max())), ylabel="Visible")
    bottom.yaxis.set_major_locator(MaxNLocator(2, integer=True))
    bottom.xaxis.set_major_formatter(FuncFormatter(lambda seconds, _: clock(seconds)))
    return figure


def _saved(figure: Figure, inches: float, **options: Any) -> bytes:
    figure.set_size_inches(inches, 3.9)
    figure.subplots_adjust(0.62 / inches, 0.08, 1 - 0.3 / inches, 0.93)
    end = figure.axes[1].get_xlim()[1]
    spacing = next((s for s in TICK_SECONDS if end / s <= 1.1 * inches), end / 4)
    figure.axes[1].xaxis.set_major_locator(MultipleLocator(spacing))
    drawing = io.BytesIO()
    figure.savefig(drawing, **options)
    return drawing.getvalue()


def _draw(report: Report, save: Callable[[Figure], _Drawing]) -> _Drawing:
    return _ARTIST.submit(mpl.rc_context(STYLE)(lambda: save(_figure(report)))).result()


def _for_the_page(svg: str) -> str:
    """In the page's own colours, so that it follows the light or dark theme."""
    for colour, variable in _PAGE_COLOURS.items():
        svg = svg.replace(colour, variable)
    return "<svg" + svg.partition("<svg")[2]


def as_svgs(report: Report) -> dict[str, str]:
    """For a wide page and for a phone."""
    undated = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    drawn = _draw(
        report,
        lambda figure: {
            n: _saved(figure, w, format="svg", metadata=undated, transparent=True)
            for n, w in INCHES.items()
        },
    )
    return {name: _for_the_page(svg.decode()) for name, svg in drawn.items()}


def as_png(report: Report) -> bytes:
    return _draw(report, lambda figure: _saved(figure, INCHES["wide"], format="png", dpi=130))
