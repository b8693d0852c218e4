"""Whether two ways of writing a name mean one person."""

import hashlib
import itertools
import re
import unicodedata
from difflib import SequenceMatcher
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from meetbot.meeting import Meeting

MOST_WORDS = 6
MISREAD = 0.88  # one wrong letter in nine
SHORTEST_CUT_NAME = 6


def words_of(name: str) -> list[str]:
    """Without case, accents, punctuation, or an aside such as "(she/her)"."""
    letters = unicodedata.normalize("NFKD", re.sub(r"(?<=.)\(.*", "", name).casefold())
    bare = "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")
    return re.findall(r"[^\s!-/:-@\[-`{-~\u2018-\u2026]+", bare)


def fits(given: str, name: str) -> bool:
    """Whether a name that the user gave, perhaps only a first name, is this one."""
    wanted = set(words_of(given))
    return bool(wanted) and (wanted <= set(words_of(name)) or is_same(given, name))


def is_same(one: str, other: str) -> bool:
    """In any order of words, or with a space lost."""
    first, second = words_of(one), words_of(other)
    return sorted(first) == sorted(second) or "".join(first) == "".join(second)


def may_fit(given: str, label: str) -> bool:
    """`fits`, for a label that was read from pixels and may be misread or cut short."""
    wanted, read = "".join(words_of(given)), "".join(words_of(label))
    cut_short = len(read) >= SHORTEST_CUT_NAME and label.endswith(("..", "…"))
    return (
        fits(given, label)
        or fits(given, re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label))
        or (cut_short and wanted.startswith(read))
        or SequenceMatcher(None, wanted, read).ratio() >= MISREAD
    )


def _mark(meeting: "Meeting", words: tuple[str, ...]) -> str:
    return hashlib.sha256(f"{meeting.id} {' '.join(words)}".encode()).hexdigest()[:24]


def mark(meeting: "Meeting", given: str) -> None:
    """Note, by a salted hash, somebody whose words no report of the meeting may quote."""
    meeting.left_out = sorted(
        {*meeting.left_out, _mark(meeting, tuple(sorted(set(words_of(given)))))}
    )


def is_marked(meeting: "Meeting", name: str) -> bool:
    words = sorted(set(words_of(name)[:MOST_WORDS])) if meeting.left_out else []
    subsets = (c for size in range(len(words)) for c in itertools.combinations(words, size + 1))
    return any(_mark(meeting, subset) in meeting.left_out for subset in subsets)
