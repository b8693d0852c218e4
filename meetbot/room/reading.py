"""One moment of a meeting, for the room as a whole. This is all that is ever stored."""

from enum import StrEnum
from typing import NamedTuple

LEAST_PEOPLE = 3
LOWEST_LEVEL = 30.0


class Gap(StrEnum):
    """Why a reading has no index."""

    NO_GALLERY = "no_gallery"
    SPEAKER_VIEW = "speaker_view"
    TOO_FEW = "too_few"
    BREAK = "break"

    @property
    def cause(self) -> str:
        return _GAP_WORDS[self][0]

    @property
    def remedy(self) -> str:
        return _GAP_WORDS[self][1]


_GAP_WORDS = {
    Gap.NO_GALLERY: (
        "No gallery is in view",
        "Show gallery view; when you share slides, keep the gallery on a second display.",
    ),
    Gap.SPEAKER_VIEW: ("Only one tile is in view", "Switch from speaker view to gallery view."),
    Gap.TOO_FEW: (
        f"Fewer than {LEAST_PEOPLE} listeners can be seen",
        f"An index needs {LEAST_PEOPLE} live, lit faces besides the speaker's.",
    ),
    Gap.BREAK: ("Most chairs are empty, as in a break", "Readings resume when people are back."),
}


class Reading(NamedTuple):
    t: float
    tiles: int
    scored: int
    gap: Gap | None = None
    index: float | None = None  # type: ignore[assignment]  # hides tuple.index
    """0-100."""
    band: float | None = None
    """Half the width of the index's 95% interval."""
    change: float | None = None
    """Index points above or below the same people's own usual; None while they warm up."""
    compared: int = 0
    """How many people `change` rests on."""
    drifting: int = 0
    shut: int = 0
    """How many of those drifting have their eyes shut."""
    gone: int = 0
    """How many of those drifting have left their chair."""
    down: int = 0
    expression: tuple[float, ...] | None = None
    """The mean probability of each expression."""

    @property
    def drop(self) -> float | None:
        """The share of their usual level that the compared people have lost."""
        if self.index is None or self.change is None:
            return None
        return -self.change / max(LOWEST_LEVEL, self.index - self.change)

    @property
    def coverage(self) -> str:
        return f"{self.scored} of {self.tiles} visible"
