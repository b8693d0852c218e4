"""Signed tokens, each of which says which host bears it."""

import base64
import hmac
import json
import secrets
import time

from meetbot.home import home, replace_file
from meetbot.service.frontend import Host
from meetbot.settings import Settings

KEY_FILE = "dashboard-key"
LASTS_DAYS = 30


def address(settings: Settings) -> str:
    return settings.dashboard_url or f"http://127.0.0.1:{settings.dashboard_port}"


class Tokens:
    def __init__(self, settings: Settings) -> None:
        if settings.secret:
            self._key = settings.secret.get_secret_value().encode()
            return
        path = home() / KEY_FILE
        if not (path.exists() and path.read_bytes().strip()):
            replace_file(KEY_FILE, secrets.token_urlsafe())
        self._key = path.read_bytes()

    def _signature(self, claims: str) -> str:
        return hmac.digest(
            self._key, f"dashboard {claims}".encode(errors="replace"), "sha256"
        ).hex()

    def issue(self, host: Host) -> str:
        expires = int(time.time()) + LASTS_DAYS * 86400
        claims = (
            base64.urlsafe_b64encode(json.dumps([expires, *host]).encode()).decode().rstrip("=")
        )
        return f"{claims}.{self._signature(claims)}"

    def link(self, site: str, host: Host) -> str:
        """The token follows a "#", so that it reaches no server's or proxy's log."""
        return f"{site}/#{self.issue(host)}"

    def bearer(self, token: str) -> Host | None:
        claims, _, signature = token.rpartition(".")
        if not (signature.isascii() and hmac.compare_digest(signature, self._signature(claims))):
            return None
        expires, *host = json.loads(base64.urlsafe_b64decode(claims + "=="))
        return Host(*host) if time.time() < expires else None
