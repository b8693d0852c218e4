"""Serves the dashboard, to those who come by its own address and with a token."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler

from meetbot.dashboard.api import HOST, Api
from meetbot.dashboard.tokens import Tokens
from meetbot.errors import MeetbotError
from meetbot.service.desk import Busy, Desk, NotFound
from meetbot.settings import Settings

MOST_REQUEST_BYTES = 64_000
# These hold no data. They must load first, to take the token out of the link.
_FILES = {"/": "index.html", "/app.js": "app.js", "/style.css": "style.css"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src data:; frame-ancestors 'none'; form-action 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def _refusal(status: int, problem: str) -> web.Response:
    return web.json_response({"error": problem}, status=status)


def _application(desk: Desk, tokens: Tokens, origins: set[str]) -> web.Application:
    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        hosts = {urlsplit(origin).netloc for origin in origins}
        origin = request.headers.get("Origin")
        if request.headers.get("Host", "").lower() not in hosts or origin not in {None, *origins}:
            return _refusal(403, "That is not this dashboard's address. Set dashboard_url to it.")
        if request.path not in _FILES:
            host = tokens.bearer(request.headers.get("Authorization", "").removeprefix("Bearer "))
            if not host or not desk.allows(host):
                return _refusal(401, "Open your own link to the dashboard.")
            request[HOST] = host
        try:
            return await handler(request)
        except MeetbotError as error:
            return _refusal({NotFound: 404, Busy: 503}.get(type(error), 400), str(error))

    async def static(request: web.Request) -> web.FileResponse:
        return web.FileResponse(Path(__file__).with_name("static") / _FILES[request.path])

    async def harden(_: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(_HEADERS)

    app = web.Application(middlewares=[guard], client_max_size=MOST_REQUEST_BYTES)
    app.add_routes([*Api(desk).routes, *(web.get(path, static) for path in _FILES)])
    app.on_response_prepare.append(harden)
    return app


@asynccontextmanager
async def dashboard(desk: Desk, settings: Settings) -> AsyncIterator[str]:
    """Gives its address."""
    tokens, origins = Tokens(settings), set[str]()
    runner = web.AppRunner(_application(desk, tokens, origins), access_log=None, shutdown_timeout=2)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, settings.dashboard_host, settings.dashboard_port).start()
        except OSError as error:
            raise MeetbotError(
                f"The dashboard cannot listen on {settings.dashboard_host}, port "
                f"{settings.dashboard_port}: {error.strerror}. Change dashboard_port."
            ) from None
        local = [f"http://{name}:{runner.addresses[0][1]}" for name in ("127.0.0.1", "localhost")]
        site = settings.dashboard_url or local[0]
        origins.update([site, *local])
        desk.dashboard_link = partial(tokens.link, site)
        yield site
    finally:
        await runner.cleanup()
