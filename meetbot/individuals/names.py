"""Whether two ways of writing a name mean one person."""

import itertools
import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache

from meetbot.individuals.vocabulary import PLAIN

MOST_WORDS = 6
MISREAD = 0.88  # one wrong letter in nine
SHORTEST_CUT_NAME = 6
SHORTEST_MISREAD_NAME = 5  # below this, one letter is too often what tells two names apart
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~\u2018-\u2026]+")
_ASIDE = re.compile(r"(?<=.)[(\[]")
_NAMESAKE = re.compile(r"\((\d+)\)$")
_LOOK_ALIKE = str.maketrans("1i|0", "lllo")


def bare(text: str) -> str:
    """Without case or accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")


def _parts(name: str) -> list[list[str]]:
    """The words before any bracket, and then those of each aside."""
    return [_WORD.findall(part) for part in _ASIDE.split(bare(name), MOST_WORDS)]


def aliases(name: str) -> list[list[str]]:
    """The parts that name somebody: the aside of "iPad (Ada)", but not that of "Ada (she/her)"."""
    parts = _parts(name)
    return [p for p in parts if any(w not in PLAIN and not w.isdigit() for w in p)] or parts[:1]


def words_of(name: str) -> list[str]:
    """Without case, accents, punctuation, or an aside such as "(she/her)"."""
    return aliases(name)[0]


def namesake_number(name: str) -> str:
    """The 2 of "Guest (2)", which tells the rows of two people with one name apart."""
    found = _NAMESAKE.search(name.strip())
    return found[1] if found else ""


def keys(words: list[str]) -> set[str]:
    """What a name is compared by, so that the order of its words or a lost space is no matter."""
    return {" ".join(sorted(set(words))), "".join(words)} - {""}


@lru_cache(4096)
def keys_that_fit(name: str) -> frozenset[str]:
    """The keys of every name by which this person may be meant."""
    named = aliases(name)
    pools = [*named, _parts(name)[0], list(itertools.chain(*named))]
    found = {key for words in pools for key in keys(words)}
    for words in {tuple(sorted(set(words[:MOST_WORDS]))) for words in pools}:
        for size in range(1, len(words) + 1):
            found.update(map(" ".join, itertools.combinations(words, size)))
    return frozenset(found)


def fits(given: str, name: str) -> bool:
    """Whether a name that the user gave, perhaps only a first name, is this one."""
    return not keys(words_of(given)).isdisjoint(keys_that_fit(name))


def is_same(one: str, other: str) -> bool:
    """In any order of words, or with a space lost."""
    first, second = words_of(one), words_of(other)
    return sorted(first) == sorted(second) or "".join(first) == "".join(second)


def is_misread(one: str, other: str) -> bool:
    """Whether one letter, misread from a tile's label, can be all the difference."""
    names = words_of(one), words_of(other)
    first, second = ("".join(w).translate(_LOOK_ALIKE).replace("rn", "m") for w in names)
    if first == second:
        return True
    # "Student A" is not "Student B", nor "Room 12" "Room 13".
    tags = [[word for word in words if len(word) == 1] for words in names]
    numbers = [re.findall(r"\d+\b", " ".join(words)) for words in names]
    if (all(tags) and tags[0] != tags[1]) or numbers[0] != numbers[1]:
        return False
    longest = max(len(first), len(second))
    same_start = _same_start(first, second)
    same_end = _same_start(first[same_start:][::-1], second[same_start:][::-1])
    return longest >= SHORTEST_MISREAD_NAME and longest - same_start - same_end <= 1


def _same_start(one: str, other: str) -> int:
    differing = (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def may_fit(given: str, label: str) -> bool:
    """`fits`, for a label that was read from pixels and may be misread or cut short."""
    wanted, read = "".join(words_of(given)), "".join(words_of(label))
    cut_short = len(read) >= SHORTEST_CUT_NAME and label.endswith(("..", "…"))
    return (
        fits(given, label)
        or fits(given, re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label))
        or (cut_short and wanted.startswith(read))
        or is_misread(given, label)
        or SequenceMatcher(None, wanted, read).ratio() >= MISREAD
    )
