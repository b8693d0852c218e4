"""People's own ratings, from a CSV file as a spreadsheet or a form saves it."""

import logging
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from meetbot.errors import MeetbotError
from meetbot.report import headings
from meetbot.report.answers import Number, is_blank, is_rating, is_scale_word, number_in, steps_of
from meetbot.report.sheets import Column, SheetError, read_columns
from meetbot.textfile import read_text

log = logging.getLogger(__name__)

MOST_MEGABYTES = 2
USUAL_SCALES = ((0.0, 1.0), (1.0, 5.0), (0.0, 5.0), (0.0, 10.0), (0.0, 100.0))
_GIVEN_SCALE = re.compile(r"(\d{1,4}) *(?:-|\u2013|to) *(\d{1,4})")
# "1-5", "1 to 10", "1 (low) to 7 (high)" or "1 = not at all, 5 = very", but not a date.
_HEADING_SCALE = re.compile(
    r"(?<![\d./-])(?<!weeks )(?<!week )([01])(?: ?(?:-|\u2013|to|a|à|bis|\.\.+) ?"
    r"| ?(?:[=:(-]|being|is|means)\D{1,60})([2-9]|[1-9]\d|100)(?![./-]?\d)"
)
_OUT_OF = re.compile(r"(?:out of |\(/ ?)(\d{1,3})\b")
_NOT_PEOPLE = re.compile(
    r"((class|grand|overall) )?(totals?|sum|subtotal|average|avg|mean|median|count)( ratings?)?:?"
)
_NOBODY = {"anonymous", "anonymous attendee", "anonymous user"}
_Scale = tuple[float, float]


class Ratings(NamedTuple):
    values: list[tuple[str, float]]
    """A name, which may be empty, and a rating from 0 to 100."""
    scale: _Scale


def _short(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:57]}..."


def _answers(column: Column) -> list[str]:
    return [cell for cell in column.cells.values() if not is_blank(cell)]


def _is_mostly_ratings(column: Column) -> bool:
    answers = _answers(column)
    return bool(answers) and 2 * sum(map(is_rating, answers)) >= len(answers)


def _is_an_aside(column: Column) -> bool:
    """Yes or no, remarks such as "Good", or a quiz's marks, where a form may also have a scale."""
    answers = {answer.casefold() for answer in _answers(column)}
    if headings.invites_remarks(column.heading) and not any(map(number_in, answers)):
        return True
    is_marks = column.heading == "Score" and all(" / " in answer for answer in answers)
    return is_marks or answers <= {"yes", "no"}


def _headed(columns: list[Column], word: re.Pattern[str]) -> list[Column]:
    """Those that are headed by just that word, or else those that have it."""
    found = [column for column in columns if word.search(headings.folded(column.heading))]
    return [column for column in found if word.fullmatch(headings.folded(column.heading))] or found


def _likeliest(columns: list[Column]) -> list[Column]:
    columns = [column for column in columns if column.heading]
    rated = list(filter(_is_mostly_ratings, columns))
    asked = [column for column in rated if not headings.is_record_keeping(column.heading)]
    graded = [column for column in asked if not _is_an_aside(column)]
    for word in headings.RATINGS:
        if found := _headed(graded, word):
            return found
    plausible = [
        column
        for column in graded or asked
        if all(number.value <= 100 for number in map(number_in, _answers(column)) if number)
    ]
    spoilt = [
        column
        for column in columns
        if headings.names_a_rating(column.heading) and any(map(is_rating, _answers(column)))
    ]
    # A column that is plainly meant is not passed over for its bad cells, or for being yes or no.
    meant = [c for c in spoilt if headings.folded(c.heading).startswith(("rating", "engage"))]
    if meant or not graded:
        return meant or spoilt or plausible
    return plausible or spoilt


def _rating_column(columns: list[Column], wanted: str | None) -> Column:
    if wanted:
        words = headings.folded(" ".join(unicodedata.normalize("NFKC", wanted).split()))
        found = _headed([c for c in columns if _answers(c)], re.compile(re.escape(words)))
    else:
        found = _likeliest(columns)
    if not found:
        what = f"headed {wanted}" if wanted else "of ratings"
        raise SheetError(
            f" has no column {what}. Add a header row such as name,rating, or pass --column."
        )
    if len(found) > 1:
        choices = ", ".join(f'"{_short(column.heading)}"' for column in found[:8])
        raise SheetError(
            f" has {len(found)} columns of ratings: {choices}. "
            "Pass --column with some words of one."
        )
    if not wanted and headings.folded(found[0].heading) != "rating":
        log.info('The ratings are those under "%s".', _short(found[0].heading))
    return found[0]


def _names(columns: list[Column]) -> dict[int, str]:
    """By line. An anonymous Microsoft form has a column for names, but leaves it empty."""
    filled = [c for c in columns if {cell.casefold() for cell in c.cells.values()} - _NOBODY]
    parts = [filled[n].cells for n in headings.name_columns([c.heading for c in filled])]
    if len(parts) == 1 and len(set(parts[0].values())) == 1:  # what they rated, if any name varies
        varied = [column for column in filled if len(set(column.cells.values())) > 1]
        found = headings.name_columns([column.heading for column in varied])
        parts = [varied[n].cells for n in found] or parts
    lines = {line for part in parts for line in part}
    names = {line: " ".join(part[line] for part in parts if line in part) for line in lines}
    return {line: name for line, name in names.items() if name.casefold() not in _NOBODY}


def _scale(heading: str, numbers: list[Number]) -> _Scale:
    heading = headings.folded(heading)
    if written := _HEADING_SCALE.search(heading):
        return float(written[1]), float(written[2])
    tops = {number.top for number in numbers if number.top}
    if not tops and (out_of := _OUT_OF.search(heading.replace("%", "out of 100"))):
        tops = {float(out_of[1])} - {0.0}
    top, values = max(tops, default=None), {number.value for number in numbers}
    if not top and values == {1}:
        raise SheetError(" has no rating but 1, which could be best or worst. Pass --scale.")
    scales = [scale for scale in USUAL_SCALES if top in (None, scale[1])] or [(0.0, top or 1.0)]
    return next((s for s in scales if s[0] <= min(values) and max(values) <= s[1]), scales[-1])


def _from_words(answers: dict[int, str]) -> tuple[dict[int, float], _Scale]:
    if not (found := steps_of(set(answers.values()))):
        raise SheetError(" has ratings whose words are not of one scale. Give them as numbers.")
    steps, highest = found
    low = 0.0 if highest == 1 else 1.0
    return {line: low + steps[word] for line, word in answers.items()}, (low, low + highest)


def _from_numbers(
    answers: dict[int, str], heading: str, scale: _Scale | None
) -> tuple[dict[int, float], _Scale]:
    numbers = {line: number for line, cell in answers.items() if (number := number_in(cell))}
    for line, cell in answers.items():
        if line not in numbers and (numbers or not is_scale_word(cell)):
            raise SheetError(f", line {line}: {_short(cell)} is no rating. Give a number.")
    low, high = scale or _scale(heading, list(numbers.values()))
    for line, (value, top) in numbers.items():
        if not low <= value <= high or (top not in (None, high) and not scale):
            raise SheetError(
                f", line {line}: {_short(answers[line])} is outside {low:g} to {high:g}. "
                "Correct it, or pass --scale."
            )
    return {line: number.value for line, number in numbers.items()}, (low, high)


def _ratings(columns: list[Column], scale: _Scale | None, wanted: str | None) -> Ratings:
    column = _rating_column(columns, wanted)
    names = _names([other for other in columns if other is not column])
    summaries = {
        line
        for labels in (names, columns[0].cells if columns[0] is not column else {})
        for line, label in labels.items()
        if _NOT_PEOPLE.fullmatch(label.casefold())
    }
    answers = {n: cell for n, cell in column.cells.items() if n not in summaries}
    answers = {n: cell for n, cell in answers.items() if not is_blank(cell)}
    if not answers:
        raise SheetError(" has totals but nobody's own rating. Give a row for each person.")
    if all(map(is_scale_word, answers.values())):
        values, (low, high) = _from_words(answers)
    else:
        values, (low, high) = _from_numbers(answers, column.heading, scale)
    rated = [(names.get(line, ""), 100 * (v - low) / (high - low)) for line, v in values.items()]
    return Ratings(rated, (low, high))


def _given_scale(text: str) -> _Scale:
    written = _GIVEN_SCALE.fullmatch(text.strip())
    if not written or int(written[1]) >= int(written[2]):
        raise MeetbotError("Write --scale as LOW-HIGH, such as 1-5.")
    return float(written[1]), float(written[2])


def read_ratings(path: Path, scale: str | None = None, column: str | None = None) -> Ratings:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers", ".zip"):
        raise MeetbotError(f"{path} is not a CSV file. Open it, and save its sheet as CSV.")
    text = unicodedata.normalize("NFKC", read_text(path, "ratings file", MOST_MEGABYTES))
    try:
        columns = read_columns(text.replace("\ufeff", ""))  # files that were joined have several
        return _ratings(columns, _given_scale(scale) if scale else None, column)
    except SheetError as error:
        raise MeetbotError(f"{path}{error}") from None
