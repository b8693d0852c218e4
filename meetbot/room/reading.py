"""One moment of a meeting, for the room as a whole. This is all that is ever stored."""

from collections.abc import Sequence
from enum import StrEnum
from statistics import median_low
from typing import Any, NamedTuple

LEAST_PEOPLE = 3
SETTLING = 3  # readings that it takes to tell live faces from photos
LOWEST_LEVEL = 30.0


class Gap(StrEnum):
    """Why a reading has no index."""

    NO_GALLERY = "no_gallery"
    SPEAKER_VIEW = "speaker_view"
    TOO_FEW = "too_few"
    SHARING = "sharing"
    CAMERAS_OFF = "cameras_off"
    HEADS_DOWN = "heads_down"
    BREAK = "break"
    HOLE = "hole"
    TASK = "task"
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
    Gap.SHARING: (
        f"A screen is being shared, with fewer than {LEAST_PEOPLE} listeners beside it",
        "Widen the strip of faces, or keep the gallery on a second display.",
    ),
    Gap.CAMERAS_OFF: (
        "Every listener's camera is off",
        f"Readings resume when {LEAST_PEOPLE} are on.",
    ),
    Gap.HEADS_DOWN: (
        "Most heads have been down for over four minutes",
        "That may be notes or phones, and meetbot cannot tell which.",
    ),
    Gap.BREAK: ("Most people are away, as in a break", "Readings resume when they are back."),
    Gap.HOLE: (
        "No picture arrived",
        "The recording was paused or is missing a part, or the computer was asleep.",
    ),
    Gap.TASK: ("The host had set the room a task", "It counts as neither attention nor a dip."),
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
    cameras: int | None = None
    """How many tiles have live video, scored or not. None if that is unknown, as for `sharing`."""
    sharing: bool | None = None
    class_size: int | None = None
    """How many people there are, in view or not, if the host or the call has said."""
    watched: int = 0
    """How many people were attending until lately, and so would show a new lapse."""
    lapsed: int | None = None
    """How many of those have been drifting for longer than a glance, if that was stored."""
    unsettled: int = 0
    """How many others are drifting who have yet to be seen attending."""

    def as_gap(self, gap: Gap) -> "Reading":
        """What was in view, with nothing that was measured."""
        return Reading(
            self.t,
            self.tiles,
            self.scored,
            gap,
            down=self.down if gap is Gap.HEADS_DOWN else 0,
            cameras=self.cameras,
            sharing=self.sharing,
        )

    @property
    def revisable(self) -> dict[str, Any]:
        """The fields that hindsight can change."""
        return {name: getattr(self, name) for name in ("index", "drifting", "watched", "unsettled")}

    @property
    def drop(self) -> float | None:
        """The share of their usual level that the compared people have lost."""
        if self.index is None or self.change is None:
            return None
        return -self.change / max(LOWEST_LEVEL, self.index - self.change)

    @property
    def coverage(self) -> str:
        seen = f"{self.scored} of {self.everybody} visible"
        return f"{seen} ({self.caveat})" if self.caveat else seen

    @property
    def everybody(self) -> int:
        return max(self.tiles, self.class_size or 0)

    @property
    def is_strip(self) -> bool:
        """Whether a share may be hiding people. A call that sends every picture hides none."""
        return bool(self.sharing and self.tiles and self.tiles != self.class_size)

    @property
    def sees_few(self) -> bool:
        return 0 < 3 * self.scored < self.everybody

    @property
    def caveat(self) -> str:
        """Why those who are scored may not stand for the class."""
        caveats = {
            "only a strip in view": self.is_strip,
            "under a third of the class": self.sees_few,
        }
        return ", ".join(words for words, holds in caveats.items() if holds)

    @property
    def in_words(self) -> tuple[str, str]:
        """The level, and a sentence or two about it."""
        if self.gap:
            return f"No index, {self.coverage}", f"{self.gap.cause}. {self.gap.remedy}"
        level = f"Index {self.index:.0f} ±{self.band:.0f}, {self.coverage}"
        if self.change is None:
            return level, "Warming up."
        return level, f"{round(self.change):+} against the room's usual."


def typical(readings: Sequence[Reading]) -> Reading:
    """A reading with the coverage that these have for most of the time."""
    strip = 2 * sum(reading.is_strip for reading in readings) > len(readings)
    alike = [reading for reading in readings if reading.is_strip == strip]
    return Reading(
        t=0,
        tiles=median_low(r.tiles for r in alike),
        scored=median_low(r.scored for r in alike),
        sharing=strip,
        class_size=median_low(r.class_size or 0 for r in alike) or None,
    )
