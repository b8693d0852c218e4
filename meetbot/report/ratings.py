"""People's own ratings, from a CSV file as a spreadsheet or a form saves it."""

import csv
import io
import itertools
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from meetbot.errors import MeetbotError
from meetbot.textfile import read_text

MOST_MEGABYTES = 2
USUAL_SCALES = ((0.0, 1.0), (1.0, 5.0), (0.0, 5.0), (0.0, 10.0), (0.0, 100.0))
_RATING_HEADS = ("rating", "engage", "understand", "attent", "score", "rate")
_NAME_HEADS = ("name", "student", "participant", "person", "learner")
_NUMBER = r"\d+(?:[.,]\d+)?|[.,]\d+"
_VALUE = re.compile(rf"({_NUMBER})\s*(%|(?:/|out of)\s*\d+)?")
_SCALE = re.compile(r"(\d+)\s*(?:-|\u2013|to)\s*(\d+)")
_WORDS = {"engaged": 1.0, "yes": 1.0, "disengaged": 0.0, "not engaged": 0.0, "no": 0.0}
_NO_ANSWER = {"", "-", "\u2013", "n/a", "#n/a", "na", "none", "null", "absent"}
_NOT_PEOPLE = {"total", "sum", "average", "mean", "class mean", "class average"}
_Row = tuple[int, list[str]]


class Ratings(NamedTuple):
    values: list[tuple[str, float]]
    """A name, which may be empty, and a rating from 0 to 100."""
    scale: tuple[float, float]


def _value(cell: str) -> tuple[float, float | None] | None:
    """The number in a cell, and what it is out of if the cell says."""
    if cell.casefold() in _WORDS:
        return _WORDS[cell.casefold()], 1.0
    if not (found := _VALUE.fullmatch(cell)):
        return None
    top = 100.0 if found[2] == "%" else float(re.sub(r"\D", "", found[2])) if found[2] else None
    return float(found[1].replace(",", ".")), top


def _columns(header: list[str], words: tuple[str, ...]) -> list[int]:
    """Those that have the likeliest of the words, or that are just that word."""
    heads = [cell.casefold() for cell in header]
    for word in words:
        if found := [n for n, head in enumerate(heads) if word in head]:
            return [n for n in found if heads[n] == word] or found
    return []


def _table(text: str, separator: str, heads: tuple[str, ...]) -> tuple[list[str], list[_Row]]:
    """The header and the rows below it. Title rows come before it."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    trimmed = ((reader.line_num, [" ".join(cell.split()) for cell in cells]) for cells in reader)
    rows = [(number, cells) for number, cells in trimmed if any(cells)]
    for place, (_, header) in enumerate(rows[:20]):
        for column in _columns(header, heads):
            below = [cells[column] for _, cells in rows[place + 1 :] if column < len(cells)]
            above_numbers = itertools.takewhile(lambda cell: not _value(cell), below)
            lower = rows[place + 1 :][: len(list(above_numbers))]
            is_title = any(_columns(cells, heads) for _, cells in lower)
            if not is_title and any(map(_value, below)):
                return header, rows[place + 1 :]
    return [], []


def read_ratings(path: Path, scale: str | None = None, column: str | None = None) -> Ratings:
    text = unicodedata.normalize("NFKC", read_text(path, "ratings file", MOST_MEGABYTES))
    heads = (column.strip().casefold(),) if column else _RATING_HEADS
    try:
        # With one column, a comma is a decimal comma, so that separator comes last.
        header, rows = max((_table(text, s, heads) for s in ";\t|,"), key=lambda t: len(t[0]))
    except csv.Error as error:
        raise MeetbotError(f"{path} is not a CSV file ({error}). Save it again as CSV.") from None
    if not rows:
        raise MeetbotError(
            f"{path} has no column of numbers headed {column or 'rating'}. "
            "Add a header row such as name,rating, or pass --column."
        )
    at, *rivals = _columns(header, heads)
    if rivals:
        raise MeetbotError(
            f"{path} has two rating columns, {header[at]} and {header[rivals[0]]}. Pass --column."
        )
    naming = _columns([*header[:at], "", *header[at + 1 :]], _NAME_HEADS)[:2]

    found = []
    for number, cells in rows:
        if any(cells[len(header) :]):
            raise MeetbotError(
                f"{path}, line {number} has more cells than the header. Quote any that has a comma."
            )
        cells += [""] * len(header)
        name = " ".join(cells[n] for n in naming).strip()
        is_summary = _NOT_PEOPLE & {cell.casefold().rstrip(":") for cell in (name, cells[0])}
        if is_summary or cells[at].casefold() in _NO_ANSWER or cells[at] == header[at]:
            continue
        if not (value := _value(cells[at])):
            raise MeetbotError(f"{path}, line {number}: {cells[at]} is no rating. Give a number.")
        found.append((number, name, *value))
    low, high = _scale(
        scale, header[at], [value for _, _, value, _ in found], {f[3] for f in found}
    )
    for number, _, rating, _ in found:
        if not low <= rating <= high:
            raise MeetbotError(
                f"{path}, line {number}: {rating:g} is outside {low:g} to {high:g}. "
                "Correct it, or pass --scale."
            )
    return Ratings([(name, 100 * (v - low) / (high - low)) for _, name, v, _ in found], (low, high))


def _scale(
    given: str | None, head: str, values: list[float], tops: set[float | None]
) -> tuple[float, float]:
    written = _SCALE.fullmatch(given.strip()) if given else _SCALE.search(head)
    if written and int(written[1]) < int(written[2]):
        return float(written[1]), float(written[2])
    if given:
        raise MeetbotError("Write --scale as LOW-HIGH, such as 1-5.")
    top = 100.0 if "%" in head else max(filter(None, tops), default=None)
    scales = [scale for scale in USUAL_SCALES if top in (None, scale[1])] or [(0.0, top or 1.0)]
    return next((s for s in scales if all(s[0] <= v <= s[1] for v in values)), scales[-1])
