"""Reads a Zoom meeting out of an invitation."""

import re
from dataclasses import dataclass, field, replace
from urllib.parse import SplitResult, unquote

from meetbot import Invitation, MeetbotError
from meetbot_zoom.labels import NUMBER, bare_id, digits, written_ids, written_passcode

_HOST = re.compile(r"([a-z0-9-]+\.)*(zoom\.(us|com|com\.cn)|zoom-x\.de)")
_PATH = re.compile(rf"/(?:j|s|w|wc|wc/join)/({NUMBER})(?:/join|/start)?/?", re.IGNORECASE)
_PERSONAL = re.compile(r"/my/([a-z][a-z0-9._-]{2,39})/?", re.IGNORECASE | re.ASCII)
# Zoom codes a link's passcode as 32 characters. Anything around them has stuck to the link, such
# as the 3D that quoted-printable mail puts after an equals sign.
_CODED = re.compile(r"(?:3D)??([\w-]{30}\.\d|[A-Za-z0-9]{30}09(?![a-z0-9]))", re.ASCII)
# Zoom's path, on a host that is not even a plain name.
_LOOK_ALIKE = re.compile(r"//[A-Za-z0-9.-]*[^A-Za-z0-9./\s-][^/\s]*/j/\d")
_OTHER_PLATFORMS = re.compile(
    r"\bteams\b|webex|goto ?meeting|chime\b"
    r"|bluejeans|ringcentral|voov|tencent|腾讯会议|meet\.google",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class ZoomMeeting:
    number: int = 0
    personal_name: str = ""
    passcode: str = field(default="", repr=False)
    registration: str = field(default="", repr=False)

    @property
    def title(self) -> str:
        return f"Zoom {self.number or self.personal_name}"


def _parameter(query: str, name: str) -> str:
    """Unlike `parse_qs`, this keeps a passcode's plus signs."""
    found = re.search(rf"(?:^|[&?]){name}=([^&?,;\\]*)", query)
    words = unquote(found[1]).split() if found else []
    return words[0] if words else ""


def _in_link(link: SplitResult) -> ZoomMeeting | None:
    # Some wrappers leave the question mark escaped, and some people type an ampersand for it.
    path, _, stray = unquote(link.path).replace("&", "?").partition("?")
    query = f"{link.query}&{stray}"
    passcode, registration = _parameter(query, "pwd"), _parameter(query, "tk")
    if coded := _CODED.match(passcode):
        passcode = coded[1]
    in_app = _parameter(query, "confno")
    if numbered := _PATH.fullmatch(f"/j/{in_app}" if in_app else path):
        return ZoomMeeting(digits(numbered[1]), "", passcode, registration)
    if personal := _PERSONAL.fullmatch(path):
        return ZoomMeeting(0, personal[1].lower(), passcode, registration)
    return None


def _by_id(text: str, links: list[SplitResult]) -> list[ZoomMeeting]:
    """Other platforms' invitations also say "Meeting ID", and so do forged ones."""
    if bare := bare_id(text):
        return [ZoomMeeting(digits(bare))]
    foreign = [link for link in links if not _HOST.fullmatch(link.netloc)]
    if _LOOK_ALIKE.search(text) or any(_PATH.fullmatch(link.path) for link in foreign):
        return []
    ids = written_ids(text)
    prose = " ".join(word for word in text.split() if "/" not in word)
    if "zoom" not in prose.casefold() and len(foreign) == len(links):
        if _OTHER_PLATFORMS.search(text):
            return []
        if foreign:  # only Zoom groups its digits like this
            ids = [number for number in ids if re.fullmatch(r"\d{3} \d{4} \d{4}", number)]
    return [ZoomMeeting(digits(number)) for number in ids]


def _the_one(meetings: list[ZoomMeeting]) -> ZoomMeeting:
    """A meeting's link often comes several times, some of them cut short."""
    titles = list(dict.fromkeys(meeting.title for meeting in meetings))
    if len(titles) > 1:
        raise MeetbotError(
            f"That invitation has both {titles[0]} and {titles[1]}. Give only the link to join."
        )
    passcode = ""
    for meeting in meetings:
        if meeting.passcode.startswith(passcode):
            passcode = meeting.passcode
    registration = next((m.registration for m in meetings if m.registration), "")
    return replace(meetings[0], passcode=passcode, registration=registration)


def read_invitation(invitation: Invitation) -> ZoomMeeting | None:
    text, links = invitation.plain, invitation.links
    if any(link.netloc.split(".")[-2:] == ["zoomgov", "com"] for link in links):
        raise MeetbotError("meetbot cannot join Zoom for Government. Use `meetbot watch`.")
    own = [link for link in links if _HOST.fullmatch(link.netloc)]
    linked = [meeting for meeting in map(_in_link, own) if meeting]
    if numbered := [meeting for meeting in linked if meeting.number]:
        meeting = _the_one(numbered)
    elif written := _by_id(text, links):
        # Unlike a personal link, its room's number works in the web client too.
        meeting = replace(_the_one(linked or written), personal_name="")
        meeting = replace(meeting, number=_the_one(written).number)
    elif linked:
        meeting = _the_one(linked)
    else:
        return None
    passcode = invitation.passcode or meeting.passcode or written_passcode(text, meeting.number)
    return replace(meeting, passcode=passcode)
