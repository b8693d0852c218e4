"""The handlers that a program or plugin has registered."""

import inspect
import logging
from collections.abc import Awaitable, Callable

from meetbot.errors import MeetbotError

log = logging.getLogger(__name__)

Handler = Callable[..., Awaitable[None]]


class Events:
    def __init__(self) -> None:
        names = ("on_start", "on_reading", "on_nudge", "on_end")
        self._handlers: dict[str, list[Handler]] = {name: [] for name in names}

    def add(self, handler: Handler) -> None:
        name = handler.__name__
        if name not in self._handlers:
            raise MeetbotError(
                f"{name} is not an event. Name it one of {', '.join(self._handlers)}."
            )
        if not inspect.iscoroutinefunction(handler):
            raise MeetbotError(f"{name} must be a coroutine. Define it with `async def`.")
        self._handlers[name].append(handler)

    async def emit(self, name: str, *arguments: object) -> None:
        for handler in self._handlers[name]:
            try:
                await handler(*arguments)
            except Exception:  # one faulty handler must not cost the host their meeting
                log.exception("The %s handler failed.", name)
