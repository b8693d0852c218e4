"""Gets nudges and reports to the host without holding up the analysis."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from meetbot.channels.channel import Channel, ChannelBusy
from meetbot.errors import MeetbotError
from meetbot.meeting import Meeting
from meetbot.nudges.nudge import Nudge
from meetbot.text import clock

if TYPE_CHECKING:
    from meetbot.report.report import Report

log = logging.getLogger(__name__)

# Seconds after which to give up. A late nudge would describe a room that has moved on.
NUDGE_PATIENCE, REPORT_PATIENCE, CHECK_PATIENCE = 30.0, 1200.0, 6.0
FIRST_PAUSE, LONGEST_PAUSE = 1.0, 60.0


async def attempt(channel: Channel, action: Callable[[], Awaitable[None]], patience: float) -> None:
    """Do something on a channel, again at growing intervals while it is busy."""
    loop, pause = asyncio.get_running_loop(), FIRST_PAUSE
    deadline = loop.time() + patience
    while True:
        try:
            async with asyncio.timeout_at(deadline):
                return await action()
        except TimeoutError:
            raise ChannelBusy(f"{channel.name} does not answer. Check the network.") from None
        except ChannelBusy as busy:
            wait, pause = max(pause, busy.retry_after), min(2 * pause, LONGEST_PAUSE)
            if loop.time() + wait >= deadline:
                raise
            await asyncio.sleep(wait)


class Delivery:
    def __init__(self, channels: Iterable[Channel], terminal: Callable[[str], None] | None) -> None:
        self._channels = [channel for channel in channels if channel.private]
        self._file_channels = [channel for channel in self._channels if channel.takes_files]
        self._terminal = terminal

    @property
    def report_readers(self) -> str:
        return " and ".join(channel.name for channel in self._file_channels)

    @property
    def names(self) -> str:
        return " and ".join(channel.name for channel in self._channels)

    @property
    def destination(self) -> str:
        """A sentence that says where nudges will go."""
        if self._channels:
            return f"Nudges go to {self.names}."
        if not self._terminal:
            return "No private channel is set up, so nudges appear only on the dashboard."
        return (
            "No private channel is set up, so nudges appear only in this terminal. "
            "Keep it off any screen that you share."
        )

    async def check(self) -> None:
        """Raise if a channel is set up wrongly. One that is merely down may be back in time."""
        for channel in self._channels:
            try:
                await attempt(channel, channel.check, CHECK_PATIENCE)
            except ChannelBusy as busy:
                log.warning("%s", busy)

    async def tell(self, text: str) -> None:
        await asyncio.gather(
            *(_try(c, partial(c.send, text), NUDGE_PATIENCE) for c in self._channels)
        )

    async def nudge(self, meeting: Meeting, nudge: Nudge) -> str:
        """Deliver a nudge, and say what became of it."""
        tries = (
            _try(c, partial(c.send_nudge, meeting, nudge), NUDGE_PATIENCE) for c in self._channels
        )
        reached = " and ".join(filter(None, await asyncio.gather(*tries)))
        # The terminal may be on a shared screen, so it shows the words only as a last resort.
        self._show(f"{clock(nudge.t)}  {f'Message sent by {reached}.' if reached else nudge.text}")
        if reached:
            return f"sent by {reached}"
        failed = f", as {self.names} could not be reached in time" if self._channels else ""
        if self._terminal:
            return "shown in the terminal" + failed
        return "dropped" + failed if failed else "shown only on the dashboard"

    async def report(self, report: "Report") -> None:
        """Its summary, its chart and the page."""
        if not self._file_channels:
            return
        files = await asyncio.to_thread(report.as_files)
        for channel in self._file_channels:
            self._show(f"Sending the report by {channel.name}; Ctrl-C skips this.")
            for number, (name, content) in enumerate(files.items()):
                upload = partial(channel.send_file, name, content, "" if number else report.summary)
                if not await _try(channel, upload, REPORT_PATIENCE):
                    break
            else:
                self._show(f"Report sent by {channel.name}.")

    def _show(self, line: str) -> None:
        if self._terminal:
            self._terminal(line)


async def _try(
    channel: Channel, action: Callable[[], Awaitable[None]], patience: float
) -> str | None:
    """The channel's name if it delivered."""
    try:
        await attempt(channel, action, patience)
    except MeetbotError as error:
        log.warning("%s", error)
    except Exception as error:  # only its type, as a plugin's message may hold a secret address
        log.warning("%s failed with %s.", channel.name, type(error).__name__)
    else:
        return channel.name
    return None
