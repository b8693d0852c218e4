"""A report as one HTML file that works offline."""

import base64
import hashlib
import itertools
from pathlib import Path

import jinja2

from meetbot.nudges.wording import reason
from meetbot.report.chart import as_svgs
from meetbot.report.coverage import percent
from meetbot.report.people import Curve
from meetbot.report.report import Report
from meetbot.report.summary import why_unmeasured, without_moments
from meetbot.text import clock, counted, listed

_TEMPLATES = Path(__file__).with_name("templates")


def _path(curve: Curve, report: Report, left: float, right: float) -> str:
    """An SVG path that breaks where nothing was seen."""
    scale, step = (right - left) / max(report.meeting.duration, 1), report.curve_step
    return "".join(
        f"{'L' if t - before < 1.5 * step else 'M'}{left + scale * t:.1f} {70 - 0.65 * value:.1f}h0"
        for (before, _), (t, value) in itertools.pairwise([(-2 * step, 0), *curve])
    )


def as_html(report: Report, link_video: bool = True) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    templates.filters.update(
        clock=clock,
        counted=counted,
        listed=listed,
        reason=reason,
        path=_path,
        percent="{:.0%}".format,
        coverage=percent,
    )
    meeting = report.meeting
    recording, script = report.words.recording(meeting), (_TEMPLATES / "seek.js").read_text("utf-8")
    return templates.get_template("page.html").render(
        report=report,
        meeting=meeting,
        why_unmeasured=why_unmeasured(report),
        without_moments="" if report.moments else without_moments(report),
        charts=as_svgs(report) if report.has_timeline else {},
        video=recording.as_uri() if recording and link_video else None,
        script=script,
        script_hash="sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
