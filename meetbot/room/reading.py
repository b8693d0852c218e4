"""One moment of a meeting, for the room as a whole. This is all that is ever stored."""

from collections.abc import Sequence
from enum import StrEnum
from statistics import median_low
from typing import NamedTuple

LEAST_PEOPLE = 3
LOWEST_LEVEL = 30.0


class Gap(StrEnum):
    """Why a reading has no index."""

    NO_GALLERY = "no_gallery"
    SPEAKER_VIEW = "speaker_view"
    TOO_FEW = "too_few"
    BREAK = "break"
    NO_VIDEO = "no_video"
    NO_PERMISSION = "no_permission"
    RECORDING_REFUSED = "recording_refused"
    UNANNOUNCED = "unannounced"
    OPTED_OUT = "opted_out"
    REJOINING = "rejoining"
    PAUSED = "paused"
    NO_FACES = "no_faces"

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
    Gap.NO_VIDEO: (
        "No video is reaching meetbot",
        "If cameras are on, invite it again, or use `meetbot watch`.",
    ),
    Gap.NO_PERMISSION: (
        "meetbot is waiting for permission to record",
        "Zoom gives it video only then, though it saves none. Allow it under Participants.",
    ),
    Gap.RECORDING_REFUSED: (
        "Permission to record was refused",
        "Zoom gives meetbot video only with it. To change that, allow it under Participants.",
    ),
    Gap.UNANNOUNCED: (
        "meetbot could not post its notice in the chat",
        "Turn chat on. Or tell people yourself that a camera off opts out, then give !resume.",
    ),
    Gap.OPTED_OUT: (
        "Somebody opted out whose tile meetbot cannot pick out",
        "They can turn their camera off and type !optin.",
    ),
    Gap.REJOINING: (
        "meetbot is outside the call",
        "Admit it again if it is in the waiting room.",
    ),
    Gap.PAUSED: ("The host paused meetbot", "!resume starts it again."),
    Gap.NO_FACES: ("Faces are not read", 'That is what signals = "participation" asks for.'),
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
    speaking: int | None = None
    """How many people are speaking, where the route says."""
    monologue: float = 0.0
    """Seconds for which one voice has held the floor."""
    chats: int = 0
    """Public chat lines since the last reading."""
    hands: int = 0
    """Hands raised since the last reading."""

    @property
    def drop(self) -> float | None:
        """The share of their usual level that the compared people have lost."""
        if self.index is None or self.change is None:
            return None
        return -self.change / max(LOWEST_LEVEL, self.index - self.change)

    @property
    def coverage(self) -> str:
        return f"{self.scored} of {self.tiles} visible"

    @property
    def in_words(self) -> tuple[str, str]:
        """The level, and a sentence or two about it."""
        if self.gap:
            return f"No index, {self.coverage}", f"{self.gap.cause}. {self.gap.remedy}"
        level = f"Index {self.index:.0f} ±{self.band:.0f}, {self.coverage}"
        if self.change is None:
            return level, "Warming up."
        return level, f"{round(self.change):+} against the room's usual."


def typical_coverage(readings: Sequence[Reading]) -> str:
    tiles, scored = median_low(r.tiles for r in readings), median_low(r.scored for r in readings)
    return Reading(0, tiles, scored).coverage
