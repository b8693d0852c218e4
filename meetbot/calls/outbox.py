"""Chat messages on their way from the event loop to the thread that holds the connection."""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from threading import Lock

from meetbot.calls.call import Connection
from meetbot.calls.endings import CallEnded, ConnectionLost
from meetbot.channels.channel import Channel, ChannelBusy
from meetbot.errors import MeetbotError

MOST_WAITING = 50
LEFT = "meetbot has left the call, so its chat cannot be used."
_Action = Callable[[Connection], None]


class Outbox:
    def __init__(self) -> None:
        self._waiting: deque[tuple[_Action, Future[None]]] = deque()
        self._lock, self._closed = Lock(), False

    async def send(self, action: _Action, urgent: bool = False) -> None:
        sent: Future[None] = Future()
        with self._lock:
            if self._closed:
                raise MeetbotError(LEFT)
            if urgent:
                self._waiting.appendleft((action, sent))
            elif len(self._waiting) < MOST_WAITING:
                self._waiting.append((action, sent))
            else:
                raise ChannelBusy("Too many replies are waiting for the call's chat.")
        await asyncio.wrap_future(sent)

    def send_next(self, connection: Connection) -> bool:
        """Whether there was a message to send."""
        if not self._waiting:
            return False
        action, sent = self._waiting.popleft()
        if sent.set_running_or_notify_cancel():
            try:
                sent.set_result(action(connection))
            except (CallEnded, ConnectionLost):
                sent.set_exception(ChannelBusy("meetbot is outside the call."))
                raise
            except Exception as error:
                sent.set_exception(error)
        return True

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for _, sent in self._waiting:
            if sent.set_running_or_notify_cancel():
                sent.set_exception(MeetbotError(LEFT))


class HostChat(Channel):
    """The call's own private chat, to its host and co-hosts."""

    name = "private chat"
    private = True

    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox

    async def send(self, text: str) -> None:
        await self._outbox.send(lambda connection: connection.whisper(text, None), urgent=True)
