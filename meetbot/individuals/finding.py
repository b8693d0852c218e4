"""Finds the one person whom a user means among stored names, titles and paths."""

import re
from collections.abc import Collection

from meetbot.errors import MeetbotError
from meetbot.individuals.hiding import NameHider
from meetbot.individuals.names import aliases, fits, is_same, keys, namesake_number, words_of
from meetbot.individuals.spellings import SHORTEST_HANDLE, WORD, folded, humps, spellings
from meetbot.individuals.vocabulary import PLAIN

_AFFILIATION = re.compile(r"[,|/@&]|\s[-\u2013\u2014]\s|['\u2019]s\b")


def _is_called(given: str, name: str) -> bool:
    """Whether the name is the given one, but for an aside, a device, a title or an employer."""
    wanted = words_of(given)
    if is_same(given, name) or any(keys(wanted) & keys(alias) for alias in aliases(name)):
        return True
    parts = ({*words_of(part)} - PLAIN for part in _AFFILIATION.split(name))
    return len({*wanted} - PLAIN) > 1 and {*wanted} - PLAIN in parts


def names_meant(given: str, stored: Collection[str]) -> set[str]:
    """Every way in which one person's name is stored. A name that fits two people is refused."""
    if not words_of(given):
        raise MeetbotError("That name is empty. Give --person the name as the report shows it.")
    # "Guest (2)" is somebody else who was there beside "Guest".
    alike = [name for name in stored if namesake_number(name) == namesake_number(given)]
    if exact := {name for name in alike if _is_called(given, name)}:
        return exact
    fitting = {name for name in alike if fits(given, name)}
    if len({tuple(sorted(words_of(name))) for name in fitting}) > 1:
        raise MeetbotError(f"{given} may be {' or '.join(sorted(fitting))}. Give the whole name.")
    return fitting


def is_named_in(label: str, name: str, part_will_do: bool) -> bool:
    """Whether a title or a path has the whole name in it, in any spelling."""
    wanted = [folded(word[0]) for word in WORD.finditer(" ".join(words_of(name)))]
    written = [folded(part) for word in WORD.finditer(label) for part in humps(word[0])]
    if len(wanted) > 1 and set(wanted) <= set(written):
        return True
    found = {folded(word) for word in NameHider([name]).names_in(label)}
    if found and (part_will_do or len(wanted) == 1 or len(found) > 1):
        return True
    handles = (spellings(name) & found) - set(wanted)
    is_long = len(wanted) > 1 and len(whole := "".join(wanted)) > SHORTEST_HANDLE
    return bool(handles) or (is_long and whole in "".join(written))
