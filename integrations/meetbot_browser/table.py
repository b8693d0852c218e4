"""The selectors and phrases by which a web client is driven."""

import tomllib
from importlib.resources import files
from typing import NamedTuple, Self

from meetbot import MeetbotError

Entries = dict[str, str | list[str]]


class Missed(MeetbotError):  # noqa: N818
    """The page lacks what a step of the table looks for."""


class Table(NamedTuple):
    owner: str
    """The plugin whose [owner.table] settings override it."""
    entries: dict[str, list[str]]

    @classmethod
    def load(cls, owner: str, overrides: Entries) -> Self:
        shipped = tomllib.loads(files(f"meetbot_{owner}").joinpath("table.toml").read_text("utf-8"))
        if unknown := overrides.keys() - shipped.keys():
            raise MeetbotError(
                f"[{owner}.table] has no entry {min(unknown)}. Use one of {', '.join(shipped)}."
            )
        merged = (shipped | overrides).items()
        return cls(owner, {k: [v] if isinstance(v, str) else v for k, v in merged})

    def selector(self, key: str) -> str:
        """Matches any of the entry's selectors, and nothing if it has none."""
        return ", ".join(filter(None, self.entries.get(key, []))) or ":not(*)"

    def says(self, key: str, text: str) -> bool:
        return any(_plain(phrase) in _plain(text) for phrase in self.entries.get(key, []) if phrase)

    def miss(self, key: str, purpose: str) -> Missed:
        return Missed(
            f"meetbot could not {purpose}: the step {key} found nothing. The page may have "
            f"changed, so upgrade meetbot or set {key} under [{self.owner}.table]."
        )


def _plain(text: str) -> str:
    return " ".join(text.replace("\u2019", "'").casefold().split())
