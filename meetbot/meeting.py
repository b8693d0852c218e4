"""A meeting: what it was, how it was read and what the host was told."""

import secrets
from dataclasses import dataclass, field
from datetime import UTC, datetime

from meetbot.choices import IndexName, SensitivityName, SignalsName
from meetbot.nudges.nudge import Nudge
from meetbot.room.talk import Talker

UNFINISHED = "it is still running, or was stopped abruptly"


@dataclass
class Meeting:
    title: str
    live: bool
    signals: SignalsName
    index: IndexName
    sensitivity: SensitivityName
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    started: datetime = field(default_factory=lambda: datetime.now(UTC))
    """When meetbot began to read it."""
    duration: float = 0.0
    """Seconds read so far."""
    partial: str | None = UNFINISHED
    """Why the readings do not cover the whole meeting, or None if they do."""
    talk: list[Talker] = field(default_factory=list)
    """How long each voice spoke, the longest first, with no names."""
    nudges: list[Nudge] = field(default_factory=list)
    deliveries: dict[Nudge, str] = field(default_factory=dict)
    """What became of each nudge of a live meeting, such as "sent by Slack"."""
