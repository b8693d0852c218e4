"""How long one voice spoke."""

from typing import NamedTuple


class Talker(NamedTuple):
    seconds: float
    host: bool = False
