"""What one frame says about one person."""

from enum import Enum
from typing import NamedTuple

from meetbot.cues.ledger import ramp

EXPRESSIONS = ("neutral", "happy", "surprise", "sad", "angry", "disgust", "fear", "contempt")
HAPPY = EXPRESSIONS.index("happy")
DEGREES_PER_EYE_WIDTH = 150.0  # an eyeball's radius is about 0.4 of the eye's width
EYES_SHUT_GAP = 0.08
EYES_OPEN_GAP = 0.22  # no wider, so that narrow eyes count as fully open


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
    def line_of_sight(self) -> float:
        """Degrees, signed like yaw: the head's turn and the eyes' within it."""
        return self.yaw + DEGREES_PER_EYE_WIDTH * self.gaze

    @property
    def eyes_open(self) -> float:
        return float(ramp(self.eye_gap, EYES_SHUT_GAP, EYES_OPEN_GAP))


class Sight(Enum):
    """What a tile shows."""

    FACE = "face"
    HIDDEN = "face lost"  # still moving where the face was
    EMPTY = "empty chair"
    OFF = "no face"
    FACELESS = "live, no face yet"
    MEETING_ROOM = "a meeting room"
    PHOTO = "photo or frozen"
    DARK = "too dark"
    SMALL = "too small"
    PRESENTER = "host or presenter"

    @property
    def is_known(self) -> bool:
        """Whether it says anything about the person's attention."""
        return self in (Sight.FACE, Sight.HIDDEN, Sight.EMPTY)

    @property
    def is_camera(self) -> bool:
        """Whether the tile has live video, scored or not."""
        return self not in (Sight.OFF, Sight.PHOTO)


class Sighting(NamedTuple):
    person: int
    """A number that follows one person for as long as that can be done safely."""
    sight: Sight
    cues: Cues | None = None
