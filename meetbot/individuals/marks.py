"""Who is left out of a meeting, as salted hashes: by `!optout`, `--exclude` or `forget`."""

import hashlib
from collections.abc import Iterable

from meetbot.individuals.names import aliases, keys, keys_that_fit, namesake_number, words_of
from meetbot.individuals.spellings import spellings
from meetbot.meeting import Meeting

REVOCABLE = "optout:"
"""Opens the marks that `!optin` takes back. Only the process that is in the call changes them."""

# What is hashed. A name's key has no prefix, and never a colon.
_ROWS, _SPELLING, _TEXT, _PRESENT = "rows:", "spelling:", "text:", "present:"


def _hashed(meeting_id: str, value: str) -> str:
    return hashlib.sha256(f"{meeting_id} {value}".encode(errors="replace")).hexdigest()[:24]


def _add(meeting: Meeting, values: Iterable[str], prefix: str = "") -> None:
    new = {prefix + _hashed(meeting.id, value) for value in values}
    meeting.left_out = sorted(new.union(meeting.left_out))


def _of_words(given: str) -> set[str]:
    return keys(words_of(given)) | {_SPELLING + spelling for spelling in spellings(given)}


def _of_rows(words: list[str], name: str) -> set[str]:
    return {f"{_ROWS}{key}:{namesake_number(name)}" for key in keys(words)}


def leave_out(meeting: Meeting, names: Iterable[str], maybe_present: bool = True) -> None:
    """For good: they are not quoted or counted, their names are hidden and they get no rows."""
    values = {value for name in names for value in _of_words(name) | _of_rows(words_of(name), name)}
    _add(meeting, values | {_PRESENT} if values and maybe_present else values)


def set_opted_out(meeting: Meeting, names: Iterable[str], before: Iterable[str]) -> None:
    """`leave_out` for those in a call, who may opt in again. Their rows are the call's to erase."""
    old, new = (
        {v for name in who for v in (*_of_words(name), _PRESENT)} for who in (before, names)
    )
    undone = {REVOCABLE + _hashed(meeting.id, value) for value in old}
    meeting.left_out = [mark for mark in meeting.left_out if mark not in undone]
    _add(meeting, new, REVOCABLE)


def hide(meeting: Meeting, words: Iterable[str]) -> None:
    """Have reports hide these words as names, without leaving anybody out."""
    _add(meeting, (_SPELLING + spelling for word in words for spelling in spellings(word)))


def erase_text(meeting: Meeting, text: str) -> None:
    """Keep a title or a path from being stored again."""
    _add(meeting, [_TEXT + text])


class Marks:
    def __init__(self, meeting: Meeting) -> None:
        self._id = meeting.id
        self._marks = {mark.removeprefix(REVOCABLE) for mark in meeting.left_out}

    def _has(self, values: Iterable[str]) -> bool:
        return any(_hashed(self._id, value) in self._marks for value in values)

    @property
    def somebody_may_have_spoken(self) -> bool:
        return self._has([_PRESENT])

    def cover(self, name: str) -> bool:
        """Whether this speaker or sender is left out. A first name covers all who have it."""
        return bool(self._marks) and self._has(keys_that_fit(name))

    def cover_rows(self, name: str) -> bool:
        """Rows cannot be had back, so only the whole name covers them, and no namesake's."""
        return bool(self._marks) and any(self._has(_of_rows(a, name)) for a in aliases(name))

    def hide(self, spelling: str) -> bool:
        key = " ".join(sorted(spelling.split()))  # all that the marks of release 0.1.0 have
        return bool(self._marks) and self._has([_SPELLING + spelling, key])

    def erase(self, text: str) -> bool:
        return self._has([_TEXT + text])
