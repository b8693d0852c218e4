"""The tokens that Zoom wants: the app's JWT, and the user's OAuth, OBF and ZAK tokens."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import aiohttp
import jwt

from meetbot import ConnectionLost, MeetbotError
from meetbot.home import home, private_file, replace_file
from meetbot_zoom.links import ZoomMeeting
from meetbot_zoom.settings import ZoomSettings

FILE_NAME = "zoom-sign-in.json"
JWT_SECONDS = 24 * 3600
CLOCK_SLACK = 60
SIGN_IN = "Run `meetbot sign-in zoom`."


def app_token(settings: ZoomSettings) -> str:
    issued = int(time.time()) - CLOCK_SLACK
    expiry = issued + JWT_SECONDS
    claims = {"appKey": settings.client_id, "iat": issued, "exp": expiry, "tokenExp": expiry}
    return jwt.encode(claims, jwt.Key.from_secret(settings.secret, "HS256"))


async def _ask(method: str, url: str, purpose: str, **options: Any) -> dict[str, Any]:
    timeout = aiohttp.ClientTimeout(20)
    try:
        async with (
            aiohttp.ClientSession(timeout=timeout, trust_env=True) as session,
            session.request(method, url, allow_redirects=False, **options) as reply,
        ):
            if reply.status == 429 or reply.status >= 500:
                raise ConnectionLost(f"Zoom is busy or down (HTTP {reply.status}).")
            if reply.status != 200:
                raise MeetbotError(
                    f"Zoom refused to {purpose} (HTTP {reply.status}). "
                    f"Check the app's credentials and scopes. {SIGN_IN}"
                )
            return dict(await reply.json())
    except (aiohttp.ClientError, TimeoutError):
        raise ConnectionLost("Zoom cannot be reached.") from None


async def exchange(settings: ZoomSettings, purpose: str, **grant: str) -> dict[str, Any]:
    """Trade a code or a refresh token for the user's tokens, and keep them."""
    headers = {"Authorization": aiohttp.encode_basic_auth(settings.client_id, settings.secret)}
    reply = await _ask("POST", f"{settings.url}/oauth/token", purpose, data=grant, headers=headers)
    saved = {key: reply[key] for key in ("access_token", "refresh_token")}
    saved["expires"] = time.time() + reply["expires_in"] - CLOCK_SLACK
    replace_file(FILE_NAME, json.dumps(saved))
    return saved


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """A refresh token works once, so two meetings must not both spend it."""
    import fcntl

    with private_file(f"{FILE_NAME}.lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


async def user_tokens(settings: ZoomSettings, meeting: ZoomMeeting) -> dict[str, str]:
    """The SDK's join field that vouches for the bot, if any. Zoom takes one, never both."""
    path = home() / FILE_NAME
    kind = settings.join_as or ("obf" if path.exists() else "guest")
    if kind == "guest":
        return {}
    if kind == "obf" and not meeting.number:
        raise MeetbotError("Zoom gives no OBF token for a personal link. Give the meeting's ID.")
    with _one_at_a_time():
        try:
            saved = json.loads(path.read_text("utf-8"))
        except (FileNotFoundError, ValueError):
            raise MeetbotError(f"Nobody is signed in to Zoom. {SIGN_IN}") from None
        if saved["expires"] < time.time():
            grant = {"grant_type": "refresh_token", "refresh_token": saved["refresh_token"]}
            saved = await exchange(settings, "renew the sign-in", **grant)
    reply = await _ask(
        "GET",
        f"{settings.api_url}/v2/users/me/token",
        f"give the {kind.upper()} token",
        params={"type": "onbehalf", "meeting_id": meeting.number}
        if kind == "obf"
        else {"type": kind},
        headers={"Authorization": f"Bearer {saved['access_token']}"},
    )
    return {"onBehalfToken" if kind == "obf" else "userZAK": reply["token"]}
