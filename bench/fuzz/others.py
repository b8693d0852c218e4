"""Ratings, invitations and the names of recordings."""

from contextlib import suppress
from pathlib import Path

from bench.fuzz import Target
from meetbot.calls.invitation import Invitation
from meetbot.errors import MeetbotError
from meetbot.meeting import Meeting
from meetbot.report.ratings import read_ratings
from meetbot.report.trends import series_of
from meetbot.sources.folder import beside
from meetbot.sources.stamps import time_in_name
from meetbot_meet import meeting_path
from meetbot_zoom.links import read_invitation

_RATINGS = [
    "name,rating\nGuest 1,3.5\nGuest 2,5\nAverage,4.25\n",
    "Week 3\n\nVorname;Nachname;Rating (1-5)\r\nGuest;1;3,5\r\nGuest;2;n/a\r\n",
    '"Timestamp","Total score","How clear?"\n"2027/01/04 6:52","0 / 0","4 - Clear"\n',
    "ID\tName\tIt was engaging\n1\tGuest 1\tStrongly agree\n2\tanonymous\tSomewhat agree\n",
    "name|score out of 10\nGuest 1|8/10\nGuest 2|★★★☆☆\nGuest 3|80%\n",
    "Poll Report\n#,User Name,User Email,Submitted Date/Time,\n1,A,,2027-01-04 15:06,Clear?,4\n",
    "#,Poll Name\n1,End\n\n#,User Name,Submitted Date and Time,Clear?\n1,A,01/04/2027,Yes,,\n",
]
_LINK = "https://school.zoom.us/j/84512345678?pwd=a1.B"
_INVITATIONS = [
    f"**{_LINK}**\n\nMeeting ID: 845 1234 5678\nPasscode: 123456 (zoom.us/my/maths)",
    f'<p><a href="{_LINK}&amp;tk=1">Join</a><br>Kenncode:&nbsp;<b>12</b></p>',
    "BEGIN:VEVENT\nDESCRIPTION:Join\\nhttps://meet.goo\n gle.com/abc-defg-hij\\, then\n",
    "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/html; charset=utf-8\n"
    "Content-Transfer-Encoding: quoted-printable\n\nzoom.us/j/845=\n12345678?pwd=3Da\n--b--\n",
    "https://urldefense.com/v3/__https://zoom.us/j/84512345678?pwd=a*b**A__;KiMj!!A!B$",
    "https://urldefense.proofpoint.com/v2/url?u=https-3A__meet.google.com_lookup_a-2Db&d=1",
    "https://a.safelinks.protection.outlook.com/?url=https%3A%2F%2Fwww.google.com%2Furl%3Fq%3D"
    "zoommtg://zoom.us/join?confno=84512345678\n%26sa",
    "Maths - 2027_01_04 09_41 EST - Recording.mp4\nMaths - 2027_01_04 09_41 EST - Chat.sbv",
    "abc-defg-hij (2027-01-04 at 2_02 PM GMT+5_30).mp4",
    "Maths-20270104_094100UTC-Meeting Recording.mp4\nMaths.docx",
    "Maths/GMT20270104-100000_Recording_gvo_1280x720.mp4\nGMT20270104-100000_Recording.txt",
    "2027-01-04 10.00.00 Maths 84512345678/video1.mp4\nclosed_caption.txt",
]


def _ratings(path: Path) -> None:
    ratings = read_ratings(path)
    if not ratings.values or not all(0 <= value <= 100 for _, value in ratings.values):
        raise AssertionError("A rating is off the scale, or there is none.")


def _names(text: str, folder: Path) -> None:
    """The first line names a recording, and the second a file beside it."""
    first, _, rest = text.partition("\n")
    video = Path(first[:500])
    meeting = Meeting(video.name, False, "behaviour", "attention", "normal")
    meeting.files = {"recording": str(video)}
    series_of(meeting)
    time_in_name(video)
    name = rest.partition("\n")[0][:60].replace("/", "_").replace("\0", "")
    neighbour = folder / f"a{name}"
    neighbour.touch()
    beside(folder / f"a{video.name}")
    neighbour.unlink()


def _invitation(path: Path) -> None:
    text = path.read_bytes().decode(errors="replace")
    for read in (read_invitation, meeting_path):
        with suppress(MeetbotError):
            read(Invitation(text))
    _names(text, path.parent)


TARGETS = {
    "ratings": Target(_ratings, [seed.encode() for seed in _RATINGS]),
    "invitation": Target(_invitation, [seed.encode() for seed in _INVITATIONS]),
}
