"""The JSON API. The server has already checked who is asking."""

import asyncio
from typing import Any

from aiohttp import web

from meetbot.errors import MeetbotError
from meetbot.report.page import as_html
from meetbot.service.desk import Desk, Live
from meetbot.service.frontend import Host

HOST = web.RequestKey("host", Host)
MOST_POINTS = 120
_NOW = ("t", "index", "band", "scored", "tiles", "cameras", "sharing", "gap", "coverage")
_TYPES = {"html": "text/html", "json": "application/json", "csv": "text/csv"}


def _live_data(live: Live) -> dict[str, Any]:
    state, meeting, recent = live
    latest = recent[-1] if recent else None
    now = latest and {
        **{name: getattr(latest, name) for name in _NOW},
        "note": latest.in_words[1],
    }
    return {
        "id": state.id,
        "title": state.title,
        "running": state.is_running,
        "progress": state.progress,
        "paused": state.orders.paused,
        "snoozed": bool(latest and state.orders.snoozed_until > latest.t),
        "task": bool(latest and state.orders.task_until > latest.t),
        "now": now,
        "recent": [
            [round(reading.t, 1), reading.index and round(reading.index, 1)]
            for reading in recent[:: -max(1, len(recent) // MOST_POINTS)][::-1]
        ],
        "nudges": [
            nudge._asdict() | {"key": nudge.key, "helpful": meeting.ratings.get(nudge.key)}
            for nudge in meeting.nudges
        ]
        if meeting
        else [],
    }


async def _field(request: web.Request, name: str, kind: type) -> Any:
    try:
        value = (await request.json()).get(name)
    except (ValueError, AttributeError, RecursionError):
        value = None
    if not isinstance(value, kind):
        raise MeetbotError(f'Send a JSON object whose "{name}" is of type {kind.__name__}.')
    return value


class Api:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self.routes = [
            web.get("/api/health", self.health),
            web.get("/api/live", self.live),
            web.post("/api/live", self.invite),
            web.post("/api/live/{id}/commands", self.command),
            web.get("/api/meetings", self.meetings),
            web.get("/api/meetings/{id}/report.{form:html|json|csv}", self.report),
            web.post("/api/meetings/{id}/ratings", self.rate),
            web.delete("/api/meetings/{id}", self.forget),
        ]

    async def health(self, request: web.Request) -> web.Response:
        try:
            running = await asyncio.to_thread(self._desk.running)
        except MeetbotError:
            return web.json_response({"ok": False}, status=503)
        return web.json_response({"ok": True, "running": len(running)})

    async def live(self, request: web.Request) -> web.Response:
        found = await asyncio.to_thread(self._desk.live, request[HOST])
        return web.json_response(
            {
                "can_invite": self._desk.takes_invitations,
                "added_commands": self._desk.commands.added,
                "live": list(map(_live_data, found)),
            }
        )

    async def invite(self, request: web.Request) -> web.Response:
        state = await self._desk.invite(request[HOST], await _field(request, "invitation", str))
        return web.json_response({"id": state.id, "title": state.title}, status=201)

    async def command(self, request: web.Request) -> web.Response:
        name, _, words = (await _field(request, "command", str)).strip().partition(" ")
        answer = await self._desk.command(request[HOST], name, words, request.match_info["id"])
        return web.json_response({"answer": answer})

    async def meetings(self, request: web.Request) -> web.Response:
        rows = await asyncio.to_thread(self._desk.past, request[HOST])
        return web.json_response({"meetings": [row.as_data() for row in rows]})

    async def report(self, request: web.Request) -> web.Response:
        def render() -> str:
            report = self._desk.report(request[HOST], request.match_info["id"])
            if form == "html":
                return as_html(report, link_video=False)
            return report.render("json" if form == "json" else "csv")

        form = request.match_info["form"]
        return web.Response(text=await asyncio.to_thread(render), content_type=_TYPES[form])

    async def rate(self, request: web.Request) -> web.Response:
        nudge, helpful = await _field(request, "nudge", str), await _field(request, "helpful", bool)
        await asyncio.to_thread(
            self._desk.rate, request[HOST], request.match_info["id"], nudge, helpful
        )
        return web.json_response({})

    async def forget(self, request: web.Request) -> web.Response:
        await asyncio.to_thread(self._desk.forget, request[HOST], request.match_info["id"])
        return web.json_response({})
