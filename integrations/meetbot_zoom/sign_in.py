"""Zoom's OAuth sign-in, returning to a port on this machine."""

import asyncio
import base64
import hashlib
import secrets
import webbrowser
from collections.abc import Callable
from urllib.parse import urlencode

from aiohttp import web

from meetbot import MeetbotError
from meetbot.home import has_desktop
from meetbot_zoom.settings import ZoomSettings
from meetbot_zoom.tokens import exchange

PATIENCE = 600


async def sign_in(settings: ZoomSettings, terminal: Callable[[str], None]) -> None:
    state, verifier = secrets.token_urlsafe(), secrets.token_urlsafe(48)
    challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).rstrip(b"=")
    redirect = f"http://127.0.0.1:{settings.redirect_port}/zoom"
    codes: asyncio.Queue[str | None] = asyncio.Queue()

    async def returned(request: web.BaseRequest) -> web.Response:
        if not secrets.compare_digest(request.query.get("state", "").encode(), state.encode()):
            return web.Response(status=400, text="This is not the sign-in that meetbot began.")
        codes.put_nowait(request.query.get("code"))
        return web.Response(text="You can close this tab and go back to the terminal.")

    query = {
        "response_type": "code",
        "client_id": settings.client_id,
        "redirect_uri": redirect,
        "state": state,
        "code_challenge": challenge,
        "code_challenge_method": "S256",
    }
    link = f"{settings.url}/oauth/authorize?{urlencode(query)}"
    server = web.ServerRunner(web.Server(returned, access_log=None))
    await server.setup()
    try:
        await web.TCPSite(server, "127.0.0.1", settings.redirect_port).start()
        terminal(f"Allow the app at {link}")
        if has_desktop():
            await asyncio.to_thread(webbrowser.open, link)
        code = await asyncio.wait_for(codes.get(), PATIENCE)
    except TimeoutError:
        raise MeetbotError("The sign-in was not finished in 10 minutes. Run it again.") from None
    except OSError:
        raise MeetbotError(
            f"Port {settings.redirect_port} is in use. Free it, or change zoom.redirect_port and "
            "the app's redirect address."
        ) from None
    finally:
        await server.cleanup()
    if not code:
        raise MeetbotError("The app was not allowed. Run this again and choose Allow.")
    grant = {"code": code, "redirect_uri": redirect, "code_verifier": verifier}
    await exchange(settings, "finish the sign-in", grant_type="authorization_code", **grant)
    terminal("Signed in to Zoom.")
