"""A private word to the host."""

from typing import Literal, NamedTuple


class Nudge(NamedTuple):
    t: float
    kind: Literal["drop", "gap", "monologue"]
    text: str
