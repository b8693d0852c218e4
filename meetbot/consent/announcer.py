"""Sees that everybody in a call has been given the notice."""

import logging
import math
from collections.abc import Callable
from functools import partial

from meetbot.calls.call import Connection, Snapshot
from meetbot.calls.endings import CallEnded, ConnectionLost
from meetbot.errors import MeetbotError
from meetbot.meeting import Facts
from meetbot.people import Person

log = logging.getLogger(__name__)

REPEAT_AFTER = 60.0  # people who trickle in share one notice
RETRY_AFTER = 10.0
WHISPERS_AT_ONCE = 3


def failure(send: Callable[[], None]) -> str | None:
    """Why a chat message could not be sent, if it could not."""
    try:
        send()
    except (CallEnded, ConnectionLost):
        raise
    except MeetbotError as error:
        return str(error)
    return None


class Announcer:
    def __init__(self, notice: str, private_chat: bool) -> None:
        self._notice, self._private_chat = notice, private_chat
        self._told: set[str] = set()
        self._heads_told = 0
        self._next_at = -math.inf
        self._failure: str | None = None
        self._by_host = False
        self.facts = Facts()
        self._posted_on: Connection | None = None

    @property
    def has_announced(self) -> bool:
        return bool(self._posted_on) or self._by_host

    def leave_it_to_the_host(self) -> None:
        """For when the chat cannot be used, and the host says that they have told people."""
        self._by_host = self._by_host or bool(self._failure)

    def has_told(self, person: Person) -> bool:
        return self._by_host or person.id in self._told

    def _send(self, send: Callable[[], None]) -> str | None:
        problem = failure(send)
        self.facts["notices"] = self.facts.get("notices", 0) + (not problem)
        return problem

    def tell_newcomers(self, snapshot: Snapshot, connection: Connection, t: float) -> None:
        untold = {person.id for person in snapshot.people} - self._told
        if self._posted_on and self._private_chat:
            for one in sorted(untold)[:WHISPERS_AT_ONCE]:
                if not self._send(partial(connection.whisper, self._notice, one)):
                    self._told.add(one)
            untold -= self._told
        heads = 0 if snapshot.people else snapshot.heads or 0
        self._heads_told = min(self._heads_told, heads)
        # It is repeated on rejoining, as an opt-out typed in the meantime was never received.
        all_told = self._posted_on is connection and not untold and heads == self._heads_told
        if all_told or t < self._next_at:
            return
        problem = self._send(partial(connection.say, self._notice))
        if problem and problem != self._failure:
            log.warning("%s", problem)
        # A failed try can hold up the readings, so it is hurried only while there are none.
        hurry = problem and not self.has_announced
        self._failure, self._next_at = problem, t + (RETRY_AFTER if hurry else REPEAT_AFTER)
        if not problem:
            self._told |= untold
            self._posted_on, self._heads_told = connection, heads
