"""A meeting to be read by another process."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from meetbot.settings import Settings

_OF_ONE_MACHINE = {"database", "secret", "eu_work_or_school", "keep_days", "cpu", "device"}
_OF_ONE_MEETING = {"me", "grid", "region", "title", "class_size", "skip"}


def travelling(settings: Settings, for_any_meeting: bool = False) -> dict[str, Any]:
    """The settings that go with a job, so that every worker measures what was announced."""
    left = _OF_ONE_MACHINE | (_OF_ONE_MEETING if for_any_meeting else set())
    return settings.model_dump(mode="json", exclude=left, exclude_none=True)


@dataclass(frozen=True)
class Job:
    id: str
    settings: dict[str, Any]
    owner: str | None = None
    inviter: str | None = None
    invitation: str | None = field(default=None, repr=False)
    """It may hold a passcode, so a job is never stored or logged in the clear."""
    recording: dict[str, Any] | None = None
    """The arguments of a Recording, instead. Only the command line can give these."""
    can_move: bool = False
    """Whether another worker will take it over if this one stops."""

    def as_json(self) -> bytes:
        return json.dumps(asdict(self)).encode()

    @classmethod
    def from_json(cls, text: bytes) -> Self:
        return cls(**json.loads(text))
