"""The time that Zoom, Meet and Teams write into the name of a recording or its folder."""

import re
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

# Hours from UTC. Meet writes these for the zones that have one. Of those that several zones share
# (CST, IST, BST, PST, AST), this has the one where Meet is used most.
_ZONES = {
    **{"UTC": 0, "GMT": 0, "Z": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2},
    **{"MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3, "TRT": 3, "IDT": 3, "GST": 4},
    **{"WAT": 1, "CAT": 2, "SAST": 2, "EAT": 3, "PKT": 5, "IST": 5.5, "NPT": 5.75, "ICT": 7},
    **{"WIB": 7, "WITA": 8, "WIT": 9, "SGT": 8, "MYT": 8, "HKT": 8, "PHT": 8, "JST": 9, "KST": 9},
    **{"AWST": 8, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
    **{"NST": -3.5, "NDT": -2.5, "AST": -4, "ADT": -3, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5},
    **{"MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8, "HST": -10},
    **{"BRT": -3, "ART": -3, "UYT": -3, "CLT": -4, "CLST": -3, "COT": -5, "PET": -5, "VET": -4},
}
_CLOUD = re.compile(r"GMT(\d{8}-\d{6})")
# Drive swaps a name's slashes and colons for underscores, spaces, wide forms or nothing.
_STAMP = re.compile(
    r"(?<!\d)(?P<year>(?:19|20)\d\d)[-_./ \uff0f]?(?P<month>\d\d)[-_./ \uff0f]?(?P<day>\d\d)"
    r"(?:[ _T-]|[ _][^\W\d_]{1,3}(?: las)?[ _])"
    r"(?P<hour>\d\d|\d(?=\D))[-_.: h\uff1a]?(?P<minute>\d\d)(?:[-_.:]?(?P<second>\d\d))?(?!\d)"
    r"(?:[\s_]?(?P<half>[AaPp][Mm])(?![A-Za-z]))?"
    rf"(?:[ _]?(?P<zone>{'|'.join(_ZONES)})(?![A-Za-z])"
    r"(?:(?P<sign>[-+\u2212])(?P<hours>\d\d?)(?:[_: \uff1a]?(?P<minutes>[034][05]))?)?)?"
)


def _time(stamp: re.Match[str], has_zone: bool) -> datetime:
    year, month, day, hour, minute, second = (
        int(stamp[part] or 0) for part in ("year", "month", "day", "hour", "minute", "second")
    )
    if stamp["half"]:
        hour = hour % 12 + (12 if stamp["half"].upper() == "PM" else 0)
    clock, zone = datetime(year, month, day, hour, minute, second), stamp["zone"]
    if not (has_zone and zone):
        return clock.astimezone(UTC)
    if stamp["sign"] and zone in ("GMT", "UTC"):
        offset = timedelta(hours=int(stamp["hours"]), minutes=int(stamp["minutes"] or 0))
        offset = offset if stamp["sign"] == "+" else -offset
    elif clock.astimezone().tzname() == zone:  # this computer's own CST or IST is the likeliest
        return clock.astimezone(UTC)
    else:
        offset = timedelta(hours=_ZONES[zone])
    return clock.replace(tzinfo=timezone(offset)).astimezone(UTC)


def time_in_name(video: Path) -> datetime | None:
    """When the meeting began. A time with no zone is taken to be on this computer's clock."""
    try:
        if cloud := _CLOUD.search(video.name):
            return datetime.strptime(cloud[1], "%Y%m%d-%H%M%S").replace(tzinfo=UTC)
        # The platform's stamp follows the title, which may have a date of its own.
        if stamps := list(_STAMP.finditer(video.name)):
            return _time(stamps[-1], has_zone=True)
        # In Zoom's folder the title follows the stamp, and "CAT club" is no zone.
        if stamp := _STAMP.search(video.parent.name):
            return _time(stamp, has_zone=stamp.start() > 0)
    except (ValueError, OverflowError, OSError):
        pass
    return None


def around_stamp(name: str) -> tuple[str, str, str] | None:
    """The title, the time as it is written, and the rest."""
    if not (stamps := list(_STAMP.finditer(name))):
        return None
    return name[: stamps[-1].start()], stamps[-1][0], name[stamps[-1].end() :]
