"""How one expression model is trained."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Recipe:
    """Cheap epochs at a small size and a steady rate, then full-size epochs as the rate falls."""

    network: str = "resnet50"
    steady_epochs: int = 4
    epochs: int = 4
    seed: int = 0
    rate: float | None = None
    """The architecture's own by default, as is `size`."""
    size: int | None = None
    batch: int = 128
    landmarks: bool = False
    pretrained: bool = True
    packed: Path | None = None
    """The pretrained weights, where they cannot be downloaded."""
    freeze: bool = True
    """Whether the architecture's first pretrained layers stay as they are."""
    start_from: Path | None = None
    teachers: Sequence[Path] = ()
    """One given twice counts twice."""
    views: int = 8
    """For how many epochs teachers that are checkpoints are asked."""
    mixed: float = 0.0
    """The share of faces that are mixed with another."""
    degraded: float = 0.5
    """The share that go through a small tile. More helps there, and costs on sharp faces."""
