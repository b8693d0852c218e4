"""What each slash command and button does."""

import asyncio
import re

from meetbot import Host, MeetbotError
from meetbot.channels.delivery import Delivery
from meetbot.commands import command_name
from meetbot.report.coverage import percent
from meetbot.service.desk import Desk
from meetbot.text import clock, counted, printable

HELP = """/meetbot join LINK: send me to a Zoom or Google Meet call
/meetbot status: how your room is doing
/meetbot snooze [MINUTES]: no nudges for a while
/meetbot task [MINUTES]: you have asked the room to read or work
/meetbot pause, resume or leave
/meetbot report [ID]: your latest report, or that one
/meetbot list: your meetings
/meetbot forget ID: erase one for good
/meetbot dashboard: your own link to the live view
With several meetings running, put an ID last to choose one."""
_OWN = ("join", "report", "list", "forget", "dashboard")
_TAKE_MINUTES = ("snooze", "task")
_ID = re.compile(r"[0-9a-f]{8}", re.IGNORECASE)
MOST_LISTED = 15


def _split(text: str) -> tuple[str, str]:
    name, rest, *_ = [*text.split(maxsplit=1), "", ""]
    return command_name(name), rest.strip()


def asks_for_help(desk: Desk, text: str) -> bool:
    name = _split(text)[0]
    return name not in _OWN and not desk.commands.allows(name, from_host=True)


def help_text(desk: Desk) -> str:
    added = desk.commands.added
    return f"{HELP}\nFrom plugins: /meetbot {', '.join(added)}" if added else HELP


def _listing(desk: Desk, host: Host) -> str:
    lines = []
    for meeting, index, coverage, measured in desk.past(host)[:MOST_LISTED]:
        level = "no index"
        if index is not None:
            level = f"{percent(measured)} measured, index {index:.0f} with {coverage}"
        lines.append(
            f"{meeting.id}  {meeting.when.astimezone():%d %b %H:%M}  {printable(meeting.title)}, "
            f"{clock(meeting.duration)}, {level}, {counted(len(meeting.nudges), 'nudge')}"
        )
    return "\n".join(lines) or "You have no meetings yet."


async def obey(desk: Desk, host: Host, text: str, delivery: Delivery) -> str | None:
    name, rest = _split(text)
    if name == "join":
        state = await desk.invite(host, rest)
        return f"Joining {state.title} as meeting {state.id}."
    if name == "list":
        return await asyncio.to_thread(_listing, desk, host)
    if name == "report":
        await delivery.report(await asyncio.to_thread(desk.report, host, rest or None))
        return None
    if name == "forget":
        if not rest:
            raise MeetbotError("Say which meeting: /meetbot forget ID. /meetbot list has the IDs.")
        await asyncio.to_thread(desk.forget, host, rest)
        return "That meeting is erased. Messages and files in Slack are yours to delete."
    if name == "dashboard":
        link = desk.dashboard_link(host) if desk.dashboard_link else ""
        where = " It works only on meetbot's own machine." * link.startswith("http://127.")
        return f"This link is yours alone, for 30 days.{where} {link}"
    words = rest.split()
    meeting_id = words.pop() if words and _ID.fullmatch(words[-1]) else None
    takes_words = name in _TAKE_MINUTES or name in desk.commands.added
    if words and not takes_words:  # or a mistyped ID would make it leave every meeting
        raise MeetbotError("That is not a meeting's ID. /meetbot list has the IDs.")
    return await desk.command(host, name, " ".join(words), meeting_id)


async def press(desk: Desk, host: Host, button: str, value: str, _: Delivery) -> str:
    meeting_id, _space, nudge = value.partition(" ")
    if button in _TAKE_MINUTES:
        return await desk.command(host, button, "", meeting_id)
    await asyncio.to_thread(desk.rate, host, meeting_id, nudge, button == "helpful")
    return "Thank you. The report will say so."
