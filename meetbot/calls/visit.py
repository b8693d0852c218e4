"""The bot's stay in a call: waiting to be let in, keeping time, rejoining and leaving."""

import contextlib
from collections.abc import Callable, Generator
from datetime import UTC, datetime
from threading import Event

from meetbot.calls.call import Call, Connection, Stage
from meetbot.calls.endings import CallEnded, ConnectionLost, Ending, NotYet
from meetbot.calls.outbox import Outbox
from meetbot.calls.rotation import Rotation
from meetbot.clock import monotonic
from meetbot.consent.gate import Gate
from meetbot.consent.roll import Roll
from meetbot.errors import MeetbotError
from meetbot.geometry import Box
from meetbot.individuals.readings import SPAN
from meetbot.meeting import Meeting
from meetbot.people import ChatLine
from meetbot.room.reading import Gap
from meetbot.settings import Settings
from meetbot.sources.source import Frame, Source, region_of

REJOIN_PAUSES = (2.0, 5.0, 15.0)
STEADY_AFTER = 600.0  # a stay this long earns the rejoins back
KNOCK_EVERY = 15.0
LONGEST_CONNECTING = 90.0
LEAVE_ALONE_AFTER = 120.0
POLL = 0.25
NO_ANSWER = "The call did not answer in 90 s. Check the network, the link and the passcode."


class Visit(Source):
    live = True

    def __init__(
        self, call: Call, settings: Settings, gate: Gate, terminal: Callable[[str], None]
    ) -> None:
        self.call, self.title, self.hears_speakers = call, call.title, call.hears_speakers
        self.gives_names, self.outbox = call.names, Outbox()
        self._settings, self._gate, self._terminal = settings, gate, terminal
        self._rotation = Rotation(call.most_streams)
        self._patience = 60 * settings.lobby_minutes
        self._began: float | None = None
        self._outside_since = self._leave_at = 0.0
        self._last_t = -1.0
        self._taken_over: Meeting | None = None
        self._candidates: list[str] = []
        self._progress = ""

    @property
    def roll(self) -> Roll:
        return self._gate.roll

    def describe(self, meeting: Meeting) -> None:
        self._gate.count_notices_in(meeting.facts)
        self._taken_over = meeting if meeting.taken_over else None

    def pause(self, paused: bool) -> None:
        self.paused = paused
        if not paused:
            self._gate.host_has_announced()

    async def reply(self, line: ChatLine, text: str) -> None:
        """Answer a chat line: privately if the route can, or else in the room where it was put."""
        private, sender = self.call.private_chat, line.sender.id
        await self.outbox.send(lambda c: c.whisper(text, sender) if private else c.say(text))

    def frames(self, every: float, region: Box | None, stop: Event) -> Generator[Frame]:
        try:
            yield from self._with_rejoins(every, region, stop)
        except MeetbotError as error:
            ending = error.ending if isinstance(error, CallEnded) else None
            is_over = ending in (Ending.OVER, Ending.ALONE)
            if is_over:
                self._gate.end()
            if self._began is None:
                raise
            if ending and is_over:
                self._tell(f"meetbot has left, as {ending.cause}.")
            else:
                self.damage = ending.cause if ending else "meetbot could not stay in the call"
                self._tell(str(error))
        finally:
            self.outbox.close()

    def _with_rejoins(self, every: float, region: Box | None, stop: Event) -> Generator[Frame]:
        self._outside_since, losses = monotonic(), 0
        while not stop.is_set():
            tried_at = monotonic()
            try:
                with contextlib.closing(self.call.connect(self._settings.name)) as connection:
                    yield from self._stay(connection, every, region, stop)
            except NotYet as reason:
                if monotonic() - self._outside_since > self._patience:
                    raise
                self._tell(f"{reason} meetbot will keep trying.")
                yield from self._absence()
                stop.wait(KNOCK_EVERY)
            except ConnectionLost as loss:
                losses = 0 if monotonic() - tried_at > STEADY_AFTER else losses
                if losses == len(REJOIN_PAUSES):
                    raise MeetbotError(
                        f"{loss} {losses} more tries failed. Check the network and join again."
                    ) from None
                self._tell(f"{loss} Trying again.")
                yield from self._absence()
                stop.wait(REJOIN_PAUSES[losses])
                losses += 1

    def _stay(
        self, connection: Connection, every: float, region: Box | None, stop: Event
    ) -> Generator[Frame]:
        answered_at = monotonic()
        while not stop.is_set():
            asked_at, stage = monotonic(), connection.stage()
            now = monotonic()
            if stage is not Stage.CONNECTING:
                answered_at = now
            if stage is Stage.INSIDE:
                if self._began is None:
                    self._began, self._leave_at = now, now + self._patience
                    yield from self._catch_up(now)
                self._outside_since = now
                self._tell(f"Joined {self.title}.")
                yield self._frame(connection, region, now, self._time(now - self._began))
                due = asked_at + max(every, self.least_gap)
                while (left := due - monotonic()) > 0 and not stop.is_set():
                    if not self.outbox.send_next(connection):
                        stop.wait(min(left, POLL))
                self.outbox.send_next(connection)  # even when the readings leave no time over
                continue
            if now - answered_at > LONGEST_CONNECTING:
                raise (MeetbotError if self._began is None else ConnectionLost)(NO_ANSWER)
            if now - self._outside_since > self._patience:
                raise CallEnded(Ending.UNANSWERED)
            if stage is Stage.LOBBY:
                self._tell("Waiting to be let in.")
            yield from self._absence()
            stop.wait(POLL if self._began is None else 1.0)

    def _catch_up(self, now: float) -> Generator[Frame]:
        """A meeting that is taken over keeps its clock, and skips to a span with no rows yet."""
        if meeting := self._taken_over:
            elapsed = (datetime.now(UTC) - meeting.started).total_seconds()
            self._began = now - max(elapsed, (meeting.duration // SPAN + 1) * SPAN + 1)
            yield Frame(self._time(meeting.duration + 1e-3), people=(), gap=Gap.REJOINING)

    def _time(self, t: float) -> float:
        """Readings are stored by their time, and Windows' clock is too coarse to part them."""
        self._last_t = max(t, self._last_t + 1e-3)
        return self._last_t

    def _absence(self) -> Generator[Frame]:
        if self._began is not None:
            yield Frame(self._time(monotonic() - self._began), people=(), gap=Gap.REJOINING)

    def _frame(self, connection: Connection, region: Box | None, now: float, t: float) -> Frame:
        blind = self.paused or self._gate.gap or self._settings.signals == "participation"
        wanted = self._rotation.choose([] if blind else self._candidates, t)
        snapshot = self._gate.admit(connection.snapshot(None if blind else wanted), connection, t)
        people, chat, gallery, heads, gap = snapshot

        if people or heads != 0:
            self._leave_at = now + LEAVE_ALONE_AFTER
        elif now > self._leave_at:
            raise CallEnded(Ending.ALONE)

        self._candidates = [p.id for p in people if p.camera and not p.ignored]
        expected = [p for p in people if p.id in wanted and p.id in self._candidates]
        if expected and all(person.picture is None for person in expected):
            gap = gap or Gap.NO_VIDEO
        if gallery is None and not self.call.names and not blind:
            gap = gap or Gap.NO_VIDEO
        if gallery is not None:
            gallery = region_of(Box.of(gallery), region).crop(gallery)
        return Frame(t, gallery, people, chat, gap, heads)

    def _tell(self, progress: str) -> None:
        if progress != self._progress:
            self._terminal(progress)
        self._progress = progress
