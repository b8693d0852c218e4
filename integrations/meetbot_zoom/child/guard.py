"""Keeps the SDK's callbacks from ending the process."""

import contextlib
from collections.abc import Callable
from typing import Any

import zoom_meeting_sdk as zoom


def guarded(callback: Callable[..., object]) -> Callable[..., None]:
    """An exception that left a callback would abort the process."""

    def call(*arguments: Any) -> None:
        with contextlib.suppress(Exception):
            callback(*arguments)

    return call


def ok(result: object) -> bool:
    return bool(result == zoom.SDKError.SDKERR_SUCCESS)
