"""The columns of a CSV file, as a spreadsheet, a form or Zoom's poll report saves it."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from meetbot.report.answers import is_blank, is_rating
from meetbot.report.headings import familiarity

MOST_ROWS = 10_000
MOST_COLUMNS = 500
MOST_TITLE_ROWS = 20
# The header is sought in this many characters. More finds answers further down, and is slower.
SAMPLE = 50_000
_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|[^\W\d]{3,9}\.? \d\d?, \d{4}|\d\d?:\d\d")


class SheetError(ValueError):
    """What is wrong and what to do, worded to follow the file's name."""


@dataclass
class Column:
    heading: str
    cells: dict[int, str] = field(default_factory=dict)
    """Those that are not empty, by their line in the file."""


class _Row(NamedTuple):
    line: int
    cells: list[str]
    """Without the empty ones at the end."""


class _Header(NamedTuple):
    fit: tuple[float, ...]
    """The greater, the likelier that this is the header."""
    line: int
    separator: str


def _rows(text: str, separator: str) -> Iterator[_Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    for raw in filter(any, reader):
        cells = [" ".join(cell.split()) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield _Row(reader.line_num, cells)


def _answers_start(row: _Row, below: _Row) -> int:
    """If the row heads a Zoom poll, the column after the time of answering. Otherwise 0."""
    if row.cells[0] != "#":
        return 0
    headed = [n for n, cell in enumerate(row.cells) if "submitted" in cell.casefold()]
    # Zoom words the header in the account's language.
    dated = [n for n, cell in enumerate(below.cells[: len(row.cells)]) if _DATE.match(cell)]
    return next((n + 1 for n in headed + dated), 0)


def _heads(cell: str) -> bool:
    """Whether it could be a heading. "Engaged" is one answer that also is."""
    return cell.casefold() == "engaged" or not (is_blank(cell) or is_rating(cell))


def _header(sample: str, separator: str) -> _Header | None:
    """The row that best heads a column of ratings. Title rows may come before it."""
    rows = [
        _Row(line, cells[:MOST_COLUMNS])
        for line, cells in itertools.islice(_rows(sample, separator), 500)
    ]
    last_rating: dict[int, int] = {}
    width = 0
    for line, cells in rows:
        if rated := [n for n, cell in enumerate(cells) if is_rating(cell)]:
            last_rating |= dict.fromkeys(rated, line)
            width = max(width, sum(map(bool, cells)))
    found = []
    for (line, cells), below in itertools.pairwise(rows[: MOST_TITLE_ROWS + 2]):
        headed = [
            n for n, cell in enumerate(cells) if last_rating.get(n, 0) > line and _heads(cell)
        ]
        known = familiarity([cell for cell in cells if _heads(cell)])
        is_all_words = not any(map(is_rating, cells))
        if headed and (known or is_all_words):
            next_is_rated = any(is_rating(below.cells[n]) for n in headed if n < len(below.cells))
            filled = min(width, sum(map(bool, cells)))
            found.append(((filled, is_all_words, known, next_is_rated, -line), line, len(cells)))
    if not found:
        return None
    _, line, size = max(found)
    sizes = [len(row.cells) for row in rows if row.line > line]
    # A wrong separator leaves rows whole or ragged. With one column, a comma is a decimal comma.
    fit = (size > 1, sum(1 < other <= size for other in sizes) / len(sizes), min(size, max(sizes)))
    return _Header(fit, line, separator)


def _check_width(row: _Row, header: list[str]) -> None:
    if len(row.cells) > len(header):
        raise SheetError(
            f", line {row.line} has more cells than the header. Quote any that has a comma."
        )


def _poll(rows: list[_Row]) -> list[Column]:
    """Zoom gives each poll a table, with its questions in the header or before each answer."""
    columns: dict[str, Column] = {}
    header, start = list[str](), 0
    for row, below in zip(rows, [*rows[1:], rows[-1]], strict=True):
        if row.cells[0] == "#":
            header, start = row.cells, _answers_start(row, below)
        elif start and len(row.cells) > 1:  # a lone cell is the next poll's title
            if {heading.casefold() for heading in header[start:]} <= {"question", "answer", ""}:
                pairs = list(zip(header[:start], row.cells, strict=False))
                pairs += zip(row.cells[start::2], row.cells[start + 1 :: 2], strict=False)
            else:
                _check_width(row, header)
                pairs = list(zip(header, row.cells, strict=False))
            for heading, cell in pairs:
                if cell:
                    columns.setdefault(heading, Column(heading)).cells[row.line] = cell
    return list(columns.values())


def _table(header: list[str], rows: list[_Row]) -> list[Column]:
    columns = [Column(heading) for heading in header]
    for row in rows:
        _check_width(row, header)
        if row.cells != header:  # files that were joined repeat it
            for column, cell in zip(columns, row.cells, strict=False):
                if cell:
                    column.cells[row.line] = cell
    return columns


def _all_rows(text: str, separator: str) -> list[_Row]:
    rows = list(itertools.islice(_rows(text, separator), MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise SheetError(" has over 10,000 rows. Keep only one meeting's.")
    return rows


def _columns(text: str) -> list[Column]:
    sample = text[:SAMPLE]
    for separator in ",;\t":
        if any(itertools.starmap(_answers_start, itertools.pairwise(_rows(sample, separator)))):
            return _poll(_all_rows(text, separator))
    headers = filter(None, (_header(sample, separator) for separator in ";\t|,"))
    if not (header := max(headers, key=lambda found: found.fit, default=None)):
        return []
    first, *rest = (row for row in _all_rows(text, header.separator) if row.line >= header.line)
    return _table(first.cells, rest)


def read_columns(text: str) -> list[Column]:
    """There are none if no row heads any ratings."""
    try:
        columns = _columns(text)
    except csv.Error as error:
        raise SheetError(f" is not a CSV file ({error}). Save it again as CSV.") from None
    if len(columns) > MOST_COLUMNS:
        raise SheetError(" has over 500 columns. Keep only the names and the ratings.")
    return columns
