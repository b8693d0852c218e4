"""Reads a Zoom meeting out of an invitation."""

import re
from dataclasses import dataclass, field
from urllib.parse import parse_qs

from meetbot import Invitation, MeetbotError

_HOST = re.compile(r"([a-z0-9-]+\.)*zoom\.(us|com)")
_NUMBER = r"[1-9](?:[ \u00a0-]?[0-9]){8,10}"
_PATH = re.compile(rf"/(?:j|s|w|wc|wc/join)/({_NUMBER})(?:/join|/start)?/?")
_PERSONAL = re.compile(r"/my/([a-z][a-z0-9.]{2,39})/?", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class ZoomMeeting:
    number: int = 0
    personal_name: str = ""
    passcode: str = field(default="", repr=False)
    registration: str = field(default="", repr=False)

    @property
    def title(self) -> str:
        return f"Zoom {self.number or self.personal_name}"


def _digits(number: str) -> int:
    return int(re.sub(r"\D", "", number))


def read_invitation(invitation: Invitation) -> ZoomMeeting | None:
    written = re.search(r"(?i)\bpass(?:code|word):\s*(\S+)", invitation.text)
    passcode = written[1] if written else ""
    for link in invitation.links:
        if link.netloc.split(".")[-2:] == ["zoomgov", "com"]:
            raise MeetbotError("meetbot cannot join Zoom for Government. Use `meetbot watch`.")
        if not _HOST.fullmatch(link.netloc):
            continue
        query = {key: values[0] for key, values in parse_qs(link.query).items()}
        in_app = f"/j/{query['confno']}" if "confno" in query else link.path
        secrets = invitation.passcode or query.get("pwd", passcode), query.get("tk", "")
        if numbered := _PATH.fullmatch(in_app):
            return ZoomMeeting(_digits(numbered[1]), "", *secrets)
        if personal := _PERSONAL.fullmatch(link.path):
            return ZoomMeeting(0, personal[1].lower(), *secrets)
    bare = re.fullmatch(
        rf"\s*({_NUMBER})\s*", invitation.text.replace(written[0] if written else "", "")
    )
    # Other platforms' invitations also say "Meeting ID".
    labelled = not invitation.links and re.search(
        rf"(?i)\bmeeting id:\s*({_NUMBER})(?! ?\d)", invitation.text
    )
    if number := bare or labelled:
        return ZoomMeeting(_digits(number[1]), "", invitation.passcode or passcode)
    return None
