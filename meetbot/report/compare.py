"""meetbot's figures beside people's own ratings."""

from collections import defaultdict
from statistics import StatisticsError, correlation, fmean
from typing import Any

from meetbot.errors import MeetbotError
from meetbot.individuals.names import fits, is_same
from meetbot.report.people import PersonView
from meetbot.report.ratings import Ratings
from meetbot.report.report import Report

LEAST_PAIRS = 3
MIDDLE = 50.0


def _ranks(values: list[float]) -> list[float]:
    return [sum(other < value for other in values) + values.count(value) / 2 for value in values]


def _correlation(first: list[float], second: list[float]) -> float | None:
    try:
        return round(correlation(first, second), 3) if len(first) >= LEAST_PAIRS else None
    except StatisticsError:  # one side does not vary
        return None


def _agreement(pairs: list[tuple[float, float]]) -> dict[str, float | None]:
    rated, measured = [one for one, _ in pairs], [other for _, other in pairs]
    return {
        "agreement": round(fmean((a >= MIDDLE) == (b >= MIDDLE) for a, b in pairs), 3),
        "mean_difference": round(fmean(abs(a - b) for a, b in pairs), 1),
        "pearson": _correlation(rated, measured),
        "spearman": _correlation(_ranks(rated), _ranks(measured)),
    }


def _whose(name: str, people: list[PersonView]) -> int | None:
    for matches in (is_same, fits):
        found = [number for number, person in enumerate(people) if matches(name, person.name)]
        if found:
            return found[0] if len(found) == 1 else None
    return None


def compare(report: Report, ratings: Ratings) -> dict[str, Any]:
    """All on a scale of 0 to 100. Nothing of the ratings is stored."""
    if report.mean_index is None and not report.people:
        raise MeetbotError(f"Meeting {report.meeting.id} has no index to compare. Choose another.")
    result: dict[str, Any] = {
        "id": report.meeting.id,
        "ratings": len(ratings.values),
        "scale": ratings.scale,
        "mean_rating": round(fmean(value for _, value in ratings.values), 1),
        "coverage": report.coverage,
        "measured": round(report.measured_share, 4),
        "mean_index": report.mean_index and round(report.mean_index, 1),
    }
    if report.understanding is not None:
        result["mean_understanding"] = round(report.understanding, 1)
    if not report.meeting.per_person:
        return result

    owners = {name: _whose(name, report.people) for name, _ in ratings.values if name}
    given = defaultdict(list)
    for name, value in ratings.values:
        if (owner := owners.get(name)) is not None:
            given[owner].append(value)
    rated = [(fmean(values), report.people[owner]) for owner, values in given.items()]
    result |= {"matched": len(rated), "unmatched": [n for n, o in owners.items() if o is None]}
    understood = [(r, p.understanding) for r, p in rated if p.understanding is not None]
    for key, pairs in (("score", [(r, p.mean) for r, p in rated]), ("understanding", understood)):
        if pairs:
            result[key] = _agreement(pairs)
    return result
