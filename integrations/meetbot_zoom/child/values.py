"""What crosses the pipe between the SDK's process and its parent."""

from typing import Any, NamedTuple

PersonFields = dict[str, Any]
"""The fields of a meetbot.Person."""


class Refused(Exception):  # noqa: N818
    """Its message is for the user."""


class RawFrame(NamedTuple):
    width: int
    height: int
    planes: tuple[bytes, bytes, bytes]
    rotation: int
    limited: bool


class View(NamedTuple):
    people: list[PersonFields]
    heads: int | None
    chat: list[tuple[PersonFields, str, bool]]
    frames: dict[int, RawFrame]
    permission: str
