"""The name under which each person's rows are kept."""

import itertools
from collections.abc import Collection, Mapping

from meetbot.individuals.names import is_same
from meetbot.text import printable

LONGEST_NAME = 80


class Register:
    def __init__(self) -> None:
        self._names: dict[int, list[str]] = {}
        """By number, every name that rows are under, the latest last."""
        self._spellings: dict[str, str] = {}
        self._erased: set[str] = set()

    def names(self, seen: Mapping[int, str | None]) -> dict[int, str]:
        """Somebody who comes back gets their name again, and a namesake beside them gets "(2)"."""
        for number, given in seen.items():
            theirs = self._names.setdefault(number, [])
            name = self._spelling(given) if given else None
            if name and not (theirs and theirs[-1].startswith(name)):
                taken = {self._names[n][-1] for n in seen if self._names.get(n)}
                options = (name if n == 1 else f"{name} ({n})" for n in itertools.count(1))
                theirs.append(next(option for option in options if option not in taken))
                self._erased.discard(name)
            elif not theirs:
                theirs.append(f"Unnamed {len(self._names)}")
        return {number: self._names[number][-1] for number in seen}

    def _spelling(self, given: str) -> str:
        if given not in self._spellings:
            known = (name for name in self._spellings.values() if is_same(name, given))
            self._spellings[given] = next(known, printable(given)[:LONGEST_NAME].strip())
        return self._spellings[given]

    def forget(self, numbers: Collection[int], opted_out: Collection[str]) -> set[str]:
        """The names to erase that have not been erased already."""
        names = {name for number in numbers for name in self._names.pop(number, ())}
        names = (names | set(map(self._spelling, opted_out))) - self._erased
        self._erased |= names
        return names
