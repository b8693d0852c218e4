"""`meetbot list`, `trends` and `compare`: stored meetings side by side."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from meetbot.cli import options
from meetbot.cli.terminal import show
from meetbot.errors import MeetbotError
from meetbot.report.coverage import percent
from meetbot.text import clock, counted

if TYPE_CHECKING:
    from meetbot.store.store import Overview

HEADING = "ID        Held               Length  Index  Measured  Coverage          Nudges  Title"
_MEASURES = {"score": "Attention score", "understanding": "The paper's understanding"}


def _line(row: "Overview") -> str:
    meeting, index, coverage = row.meeting, row.mean_index, row.coverage
    return (
        f"{meeting.id}  {meeting.when.astimezone():%Y-%m-%d %H:%M}  {clock(meeting.duration):>7}  "
        f"{'-' if index is None else round(index):>5}  {percent(row.measured):>8}  "
        f"{coverage or '-':16}  {len(meeting.nudges):6}  "
        f"{meeting.title}{' (partial)' * bool(meeting.partial)}"
    )


def list_meetings(
    limit: Annotated[int, typer.Option(min=1, help="How many, from the latest.")] = 30,
    as_json: options.Json = False,
) -> None:
    """List the stored meetings."""
    from meetbot.store.store import Store

    with Store() as store:
        rows = list(map(store.overview, store.meetings(limit=limit)))
    if not as_json:
        show(HEADING if rows else "No meeting is stored.")
    for row in rows:
        typer.echo(json.dumps(row.as_data())) if as_json else show(_line(row))


def trends(
    title: Annotated[str, typer.Argument(help="Only series whose title has this in it.")] = "",
    as_json: options.Json = False,
) -> None:
    """Show recurring meetings, and where they usually sag."""
    from meetbot.report.trends import LEAST_MEETINGS, by_series, drops_by_minute, usual_sag
    from meetbot.store.store import Store

    with Store() as store:
        series = {
            name: group
            for name, group in by_series(store.meetings()).items()
            if len(group) > 1
            and any(
                title.casefold() in text.casefold() for text in (name, *(m.title for m in group))
            )
        }
        if not series:
            raise MeetbotError(
                "No such meeting has been held twice. To link meetings, give them one --title."
            )
        for name, group in series.items():
            rows = list(map(store.overview, group))
            drops = [drops_by_minute(store.readings(meeting)) for meeting in group]
            sag = usual_sag(drops)
            if as_json:
                listed = [row.as_data() for row in rows]
                typer.echo(
                    json.dumps({"title": name, "meetings": listed, "sag": sag and sag._asdict()})
                )
                continue
            for line in (f"{name}: {counted(len(rows), 'meeting')}", HEADING, *map(_line, rows)):
                show(line)
            if sag:
                show(
                    f"It usually sags around minute {sag.minute}, by {sag.drop:.0%} "
                    f"({sag.meetings} of {sag.of} meetings)."
                )
            elif sum(map(bool, drops)) < LEAST_MEETINGS:
                show("Too little was measured to say where it sags.")
            else:
                show("In what was measured, there is no minute at which it usually sags.")
            show()


def _comparison(result: dict[str, Any]) -> list[str]:
    low, high = result["scale"]
    lines = [
        f"{counted(result['ratings'], 'rating')} on a scale of {low:g} to {high:g}. "
        "Every figure below is out of 100.",
        f"Class mean of the ratings: {result['mean_rating']:.0f}",
    ]
    for key, label in (
        ("index", "index"),
        ("understanding", "understanding, by the paper's method"),
    ):
        if (mean := result.get(f"mean_{key}")) is not None:
            basis = f"{percent(result['measured'])} of the meeting measured, {result['coverage']}"
            lines.append(f"Mean {label}: {mean:.0f}, with {basis}")
    if "matched" not in result:
        return [*lines, "Agreement and correlation need a meeting read with --per-person."]
    lines.append(f"Matched by name: {result['matched']}")
    lines += [f"Not matched: {', '.join(result['unmatched'])}"] * bool(result["unmatched"])
    for key in filter(result.get, _MEASURES):
        found = result[key]
        linked = (
            "too few or too alike for a correlation"
            if found["pearson"] is None
            else "Pearson {pearson:.2f}, Spearman {spearman:.2f}".format(**found)
        )
        lines.append(
            f"{_MEASURES[key]}: {found['agreement']:.0%} on the same side of 50, "
            f"{found['mean_difference']:.0f} apart on average; {linked}"
        )
    return lines


def compare(
    meeting_id: Annotated[str, typer.Argument(metavar="ID")],
    ratings: Annotated[Path, typer.Argument(metavar="RATINGS.csv", help="A sheet, form or poll.")],
    scale: Annotated[
        str | None, typer.Option(metavar="LOW-HIGH", help="The smallest usual one that fits.")
    ] = None,
    column: Annotated[str | None, typer.Option(help="Words from the ratings' heading.")] = None,
    as_json: options.Json = False,
) -> None:
    """Set a meeting's figures beside people's own ratings."""
    from meetbot.report import compare as comparing
    from meetbot.report.ratings import read_ratings
    from meetbot.report.report import Report

    result = comparing.compare(Report.load(meeting_id), read_ratings(ratings, scale, column))
    if as_json:
        typer.echo(json.dumps(result))
    for line in () if as_json else _comparison(result):
        show(line)
