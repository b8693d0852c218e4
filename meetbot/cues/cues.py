"""What one frame says about one person."""

from enum import Enum
from typing import NamedTuple

EXPRESSIONS = ("neutral", "happy", "surprise", "sad", "angry", "disgust", "fear", "contempt")
EYES_SHUT_GAP = 0.08
EYES_WIDE_GAP = 0.28


def ramp(value: float, start: float, end: float) -> float:
    """0 at `start`, 1 at `end`, a straight line between them and flat outside."""
    return min(1.0, max(0.0, (value - start) / (end - start)))


class Cues(NamedTuple):
    yaw: float
    """Degrees; positive towards the picture's right."""
    pitch: float
    """Degrees; negative looks down."""
    roll: float
    """Degrees; positive is clockwise."""
    eye_gap: float
    """Lid gap over eye width."""
    gaze: float = 0.0
    """The irises' distance from the middle of the eyes, in eye widths; signed like yaw."""
    mouth_width: float = 0.55
    """As a share of the distance between the eyes' outer corners."""
    expression: tuple[float, ...] | None = None
    """A probability for each of EXPRESSIONS, unless the model is off."""

    @property
    def eyes_open(self) -> float:
        return ramp(self.eye_gap, EYES_SHUT_GAP, EYES_WIDE_GAP)


class Sight(Enum):
    """What a tile shows."""

    FACE = "face"
    HIDDEN = "face lost"  # still moving where the face was
    EMPTY = "empty chair"
    OFF = "no face"
    PHOTO = "photo or frozen"
    DARK = "too dark"
    SMALL = "too small"
    PRESENTER = "host or presenter"


class Sighting(NamedTuple):
    person: int
    """A number that follows one person for as long as that can be done safely."""
    sight: Sight
    cues: Cues | None = None
