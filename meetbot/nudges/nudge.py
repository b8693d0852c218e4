"""A private word to the host."""

from typing import Literal, NamedTuple


class Nudge(NamedTuple):
    t: float
    kind: Literal["drop", "low", "heads_down", "gap", "monologue"]
    text: str

    @property
    def key(self) -> str:
        """Tells it from the meeting's other nudges."""
        return f"{self.kind}@{self.t:.3f}"
