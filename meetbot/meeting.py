"""A meeting: what it was, how it was read and what the host was told."""

import secrets
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Self, TypedDict

from meetbot.choices import IndexName, SensitivityName, SignalsName
from meetbot.nudges.nudge import Nudge
from meetbot.room.talk import Talker
from meetbot.settings import Settings
from meetbot.text import listed

UNFINISHED = "it is still running, or was stopped abruptly"
STOPPED_EARLY = "it was stopped before the end"


class Files(TypedDict, total=False):
    """The paths of the user's own files."""

    recording: str
    transcript: str
    chat: str
    started: float
    """The time of day at which the recording began, in seconds, for a file timed by the clock."""
    chat_offset: float
    """For how many seconds the session had run by then, for a chat that counts from its start."""
    chat_session: int
    """Which session to use, from 1, of a chat file that holds several."""


class Facts(TypedDict, total=False):
    """What the receipt needs beyond the rest."""

    detector: str
    model: str
    read_labels: bool
    notices: int
    report_to: str


@dataclass
class Meeting:
    title: str
    live: bool
    signals: SignalsName
    index: IndexName
    sensitivity: SensitivityName
    per_person: bool = False
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    owner: str | None = None
    """The host who invited the bot through a service, such as "slack:U012AB3CD"."""
    started: datetime = field(default_factory=lambda: datetime.now(UTC))
    """When meetbot began to read it."""
    held: datetime | None = None
    """When a recorded meeting took place."""
    duration: float = 0.0
    """Seconds read so far."""
    partial: str | None = UNFINISHED
    """Why the readings do not cover the whole meeting, or None if they do."""
    fingerprint: str | None = None
    files: Files = field(default_factory=lambda: Files())
    facts: Facts = field(default_factory=lambda: Facts())
    left_out: list[str] = field(default_factory=list)
    """Salted hashes that say who is left out. `individuals.marks` makes and reads them."""
    talk: list[Talker] = field(default_factory=list)
    """How long each voice spoke, the longest first, with no names."""
    presenter: list[float] | None = None
    """The mean probability of each expression among hosts and presenters."""
    nudges: list[Nudge] = field(default_factory=list)
    deliveries: dict[Nudge, str] = field(default_factory=dict)
    """What became of each nudge of a live meeting, such as "sent by Slack"."""
    ratings: dict[str, bool] = field(default_factory=dict)
    """By a nudge's key, whether the host found it helpful."""
    taken_over: bool = field(default=False, compare=False)
    """Whether this process is carrying on what another began. It is not stored."""

    @classmethod
    def read_with(cls, settings: Settings, title: str, live: bool) -> Self:
        measures = settings.signals, settings.index, settings.sensitivity, settings.per_person
        facts = Facts(detector=settings.detector)
        if settings.model and settings.signals == "expression":
            facts["model"] = listed([path.name for path in settings.model])
        return cls(settings.title or title, live, *measures, facts=facts)

    @property
    def when(self) -> datetime:
        return self.held or self.started
