"""All that a host can ask of the service. Each host reaches their own meetings and no others."""

import asyncio
import secrets
from collections.abc import Callable
from datetime import timedelta
from typing import TYPE_CHECKING, NamedTuple

import sqlalchemy as sa

from meetbot.calls.invitation import Invitation
from meetbot.commands import Context, Controls, command_name
from meetbot.errors import MeetbotError
from meetbot.meeting import Meeting
from meetbot.report.report import Report
from meetbot.room.reading import Reading
from meetbot.service.frontend import Host
from meetbot.service.job import Job, travelling
from meetbot.service.jobs import Jobs, JobState
from meetbot.service.runner import Runner
from meetbot.store import schema
from meetbot.store.store import Overview, Store

if TYPE_CHECKING:
    from meetbot.bot import Bot

RECENT_SECONDS = 600.0
FAILURE_SHOWN_FOR = timedelta(minutes=10)
MOST_LISTED = 50


class NotFound(MeetbotError):  # noqa: N818
    """The same for a meeting that is somebody else's as for one that does not exist."""


class Busy(MeetbotError):  # noqa: N818
    pass


class Live(NamedTuple):
    state: JobState
    meeting: Meeting | None
    """None until the bot has been let in."""
    recent: list[Reading]


def _owned(table: sa.Table, host: Host, wanted: str | None = None) -> list[sa.ColumnElement[bool]]:
    by_id = [] if wanted is None else [table.c.id == wanted.strip().lower().replace("\0", "")]
    return [table.c.owner.is_not_distinct_from(host.id), *by_id]


class Desk:
    def __init__(self, bot: "Bot", store: Store, runner: Runner | None) -> None:
        self._bot, self._store, self._runner = bot, store, runner
        self._jobs, self.commands = Jobs(store), bot.commands
        self._admitting, self._ordering = asyncio.Lock(), asyncio.Lock()
        self.dashboard_link: Callable[[Host], str] | None = None

    @property
    def takes_invitations(self) -> bool:
        return self._runner is not None

    def allows(self, host: Host) -> bool:
        if host.id is None:
            return True
        service, _, user = host.id.partition(":")
        return service in self._bot.frontends and self._bot.frontends[service].allows(user)

    async def invite(self, host: Host, text: str) -> JobState:
        """Only a call is ever made of `text`, and only from the parts that a route has checked."""
        if not self._runner:
            raise MeetbotError("This dashboard only watches. Run `meetbot serve` to invite.")
        title, settings = self._bot.find_call(Invitation(text)).title, self._bot.settings
        job = Job(
            secrets.token_hex(4),
            travelling(settings, for_any_meeting=True),
            host.id,
            host.name,
            text,
        )
        async with self._admitting:
            await asyncio.to_thread(self._admit, job, title)
        try:
            await self._runner.start(job)
        except MeetbotError as error:
            await asyncio.to_thread(self._jobs.change, job.id, ended=True, progress=str(error))
            raise Busy(str(error)) from None
        return (await asyncio.to_thread(self._jobs.where, schema.jobs.c.id == job.id))[0]

    def _admit(self, job: Job, title: str) -> None:
        running = self.running()
        if any((state.owner, state.title) == (job.owner, title) for state in running):
            raise MeetbotError(f"meetbot is already in {title}. Make it leave first.")
        if len(running) >= (most := self._bot.settings.most_meetings):
            raise Busy(
                f"meetbot is busy: it is at its limit of {most} at once. "
                "Try again when a meeting has ended."
            )
        self._jobs.add(job.id, job.owner, title)

    def running(self) -> list[JobState]:
        calls = self._jobs.where(schema.jobs.c.title != "")  # a recording's job has no title
        return [state for state in calls if state.is_running]

    def live(self, host: Host, meeting_id: str | None = None) -> list[Live]:
        """The meetings that are running, and invitations that have just come to nothing."""
        found = []
        for state in self._jobs.where(
            schema.jobs.c.title != "", *_owned(schema.jobs, host, meeting_id)
        ):
            stored = self._store.meetings(*_owned(schema.meetings, host, state.id))
            meeting = stored[0] if stored else None
            failed = state.ended and not meeting and state.silent_for < FAILURE_SHOWN_FOR
            if state.is_running or failed:
                since = meeting.duration - RECENT_SECONDS if meeting else 0
                found.append(
                    Live(state, meeting, self._store.readings(meeting, since) if meeting else [])
                )
        return found

    async def command(self, host: Host, name: str, words: str, meeting_id: str | None) -> str:
        """Give one of the hosts' commands, to one meeting or else to all that they have running."""
        name, commands = command_name(name), self.commands
        if not commands.allows(name, from_host=True):
            raise MeetbotError(f"The commands are {commands.unprefixed(commands.listed)}.")
        replies: list[str] = []

        async def reply(text: str) -> None:
            replies.append(f"{state.title}: {commands.unprefixed(text)}")

        async with self._ordering:
            found = await asyncio.to_thread(self.live, host, meeting_id)
            if not (running := [live for live in found if live.state.is_running]):
                raise NotFound("You have no such meeting running.")
            for state, meeting, recent in running:
                controls = Controls(state.orders, recent[-1] if recent else None)
                unbegun = Meeting.read_with(self._bot.settings, state.title, live=True)
                await commands.obey(name, Context(meeting or unbegun, words, True, reply, controls))
                if controls.orders != state.orders:
                    await asyncio.to_thread(self._jobs.change, state.id, orders=controls.orders)
        return "\n".join(replies) or f"{name} gave no answer."

    def past(self, host: Host) -> list[Overview]:
        stored = self._store.meetings(*_owned(schema.meetings, host), limit=MOST_LISTED)
        return list(map(self._store.overview, stored))

    def _meeting(self, host: Host, meeting_id: str | None) -> Meeting:
        if found := self._store.meetings(*_owned(schema.meetings, host, meeting_id), limit=1):
            return found[0]
        raise NotFound("You have no such meeting.")

    def report(self, host: Host, meeting_id: str | None) -> Report:
        return Report.of(self._store, self._meeting(host, meeting_id))

    def forget(self, host: Host, meeting_id: str) -> None:
        """A meeting that is running stops too."""
        with self._store.transaction() as connection:
            jobs = connection.execute(
                schema.jobs.delete().where(*_owned(schema.jobs, host, meeting_id))
            )
        if not self._store.forget(*_owned(schema.meetings, host, meeting_id)) and not jobs.rowcount:
            raise NotFound("You have no such meeting.")

    def rate(self, host: Host, meeting_id: str, nudge_key: str, helpful: bool) -> None:
        meeting = self._meeting(host, meeting_id)
        if not (nudge := next((n for n in meeting.nudges if n.key == nudge_key), None)):
            raise NotFound("That meeting has no such nudge.")
        self._store.rate(meeting, nudge, helpful)
