"""A report as one HTML file that works offline."""

import jinja2

from meetbot.nudges.wording import reason
from meetbot.report.chart import timeline
from meetbot.report.report import Report
from meetbot.text import clock, counted

WIDE_INCHES, NARROW_INCHES = 8.8, 3.9


def as_html(report: Report) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("meetbot.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    templates.filters.update(clock=clock, counted=counted, reason=reason)
    widths = {"wide": WIDE_INCHES, "narrow": NARROW_INCHES} if report.readings else {}
    charts = {name: timeline(report, inches) for name, inches in widths.items()}
    return templates.get_template("page.html").render(
        report=report, meeting=report.meeting, charts=charts
    )
