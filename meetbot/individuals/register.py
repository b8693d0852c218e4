"""The name under which each person's rows are kept."""

import itertools
from collections.abc import Collection, Mapping

from meetbot.individuals.names import is_misread, is_same
from meetbot.text import printable

LONGEST_NAME = 80


class Register:
    def __init__(self, from_labels: bool = False) -> None:
        """`from_labels` says that names are read from pixels, and so may be misread."""
        self._from_labels = from_labels
        self._names: dict[int, list[str]] = {}
        """By number, every name that rows are under, the latest last."""
        self._spellings: dict[str, str] = {}
        self._erased: set[str] = set()

    def names(self, seen: Mapping[int, str | None]) -> dict[int, str]:
        """Somebody who comes back gets their name again, and a namesake beside them gets "(2)"."""
        in_view = {given for given in seen.values() if given}
        for number, given in seen.items():
            theirs = self._names.setdefault(number, [])
            name = self._spelling(given, in_view) if given else None
            if name and not (theirs and theirs[-1].startswith(name)):
                taken = {self._names[n][-1] for n in seen if self._names.get(n)}
                options = (name if n == 1 else f"{name} ({n})" for n in itertools.count(1))
                theirs.append(next(option for option in options if option not in taken))
                self._erased.discard(name)
            elif not theirs:
                theirs.append(f"Unnamed {len(self._names)}")
        return {number: self._names[number][-1] for number in seen}

    def _spelling(self, given: str, in_view: Collection[str] = ()) -> str:
        """The first spelling of this name. Two that are in view together are no misreading."""
        name = self._spellings.get(given)
        beside = {self._spellings.get(other) for other in in_view if other != given}
        if name is None or (name in beside and not is_same(name, given[:LONGEST_NAME])):
            known = dict.fromkeys(self._spellings.values())
            matches = [one for one in known if is_same(one, given)]
            if self._from_labels:
                matches += [one for one in known if one not in beside and is_misread(one, given)]
            name = matches[0] if matches else printable(given)[:LONGEST_NAME].strip()
            self._spellings[given] = name
        return name

    def forget(self, numbers: Collection[int], opted_out: Collection[str]) -> set[str]:
        """The names to erase that have not been erased already."""
        names = {name for number in numbers for name in self._names.pop(number, ())}
        names = (names | set(map(self._spelling, opted_out))) - self._erased
        self._erased |= names
        return names
