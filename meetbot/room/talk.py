"""How long one voice spoke."""

from typing import NamedTuple


class Talker(NamedTuple):
    seconds: float
    host: bool = False


def merged(before: list[Talker], after: list[Talker]) -> list[Talker]:
    """Talk from before and after a takeover. With no names, only a sole host is matched."""
    hosts = [[one for one in part if one.host] for part in (before, after)]
    if [len(part) for part in hosts] != [1, 1]:
        return sorted(before + after, reverse=True)
    others = [one for one in before + after if not one.host]
    return sorted([Talker(hosts[0][0].seconds + hosts[1][0].seconds, True), *others], reverse=True)
