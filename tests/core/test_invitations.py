"""Invitations as mail, calendars, chat apps and people pass them on."""

import base64
import json
import quopri
import textwrap
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

import meetbot
from meetbot import Invitation, MeetbotError
from meetbot.calls.routing import destination_of
from meetbot_meet import meeting_path
from meetbot_zoom.links import ZoomMeeting, read_invitation

NUMBER, CODED = 84512345678, "Qx7fTb2LmWc9RkVn4ZsYh6JdPg8AeU.1"
OLD_CODED = "UXg3ZlRiMkxtV2M5UmtWbjRac1loZz09"
BARE = f"https://us02web.zoom.us/j/{NUMBER}"
LINK, MEET = f"{BARE}?pwd={CODED}", "https://meet.google.com/abc-defg-hij"
ID = "Meeting ID: 845 1234 5678"
WHOLE = f"""You are invited to a scheduled Zoom meeting.

Topic: Café, part 1/2
Join Zoom Meeting
{LINK}

View meeting insights
https://us02web.zoom.us/launch/edl?muid=1

{ID}
Passcode: 482913

One tap mobile
+15550100000,,{NUMBER}#,,,,*482913# US
Find your local number: https://us02web.zoom.us/u/abc
"""
WRAPPERS = {
    "google": lambda link: f"https://www.google.co.uk/url?q={quote(link)}&sa=D",
    "outlook": lambda link: (
        f"https://eur01.safelinks.protection.outlook.com/?url={quote(link, '')}&data=05%7C01"
    ),
    "proofpoint 2": lambda link: "https://urldefense.proofpoint.com/v2/url?u={}&d=Dw&e=".format(
        quote(link).replace("-", "%2D").replace("_", "%5F").replace("%", "-").replace("/", "_")
    ),
    "proofpoint 3": lambda link: "https://urldefense.com/v3/__{}__;{}!!AB!cd$".format(
        link.replace("%", "*"), base64.urlsafe_b64encode(b"%" * link.count("%")).decode().strip("=")
    ),
    "barracuda": lambda link: f"https://linkprotect.cudasvc.com/url?a={quote(link, '')}&c=E,1",
    "cisco": lambda link: f"https://secure-web.cisco.com/1aB/{quote(link, '')}",
    "check point": lambda link: f"https://protect.checkpoint.com/v2/___{link}___.YzJ1",
}


def zoom(text):
    return read_invitation(Invitation(text))


def calendar(text):
    line = "DESCRIPTION:" + text.replace(",", "\\,").replace("\n", "\\n")
    folded = "\r\n ".join(line[n : n + 60] for n in range(0, len(line), 60))
    return f"BEGIN:VEVENT\r\n{folded}\r\nLOCATION:Zoom\r\nEND:VEVENT\r\n"


def mail(encoding, body):
    return (
        'Subject: Class\nContent-Type: multipart/alternative; boundary="b"\n\n--b\n'
        f"Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: {encoding}\n\n"
        f"{body.decode()}\n--b--\n"
    )


@pytest.mark.parametrize(
    "text",
    [
        WHOLE,
        calendar(WHOLE),
        textwrap.indent(WHOLE, "> > "),
        " ".join(WHOLE.split()),
        json.dumps({"description": WHOLE}).replace("/", "\\/"),
        mail("base64", base64.encodebytes(WHOLE.encode())),
        mail("quoted-printable", quopri.encodestring(WHOLE.encode())),
        quopri.encodestring(WHOLE.replace("\n", " ").encode()).decode(),
        LINK.replace("=", "=3D"),
        *(f"Link:{LINK}", f"Link:{LINK[8:]}", f"**{LINK}**", f"_{LINK}_", f"`{LINK}`"),
        *(f"[{BARE}]({LINK})", f"\u201c{LINK}\u201d", f"Join {LINK}!", f"{LINK}{ID}"),
        *(f"参加は{LINK}から。", f"{BARE}<{LINK}>", f"{LINK[:-9]}... {LINK}", f"{LINK},{LINK}"),
        f'<a href="{LINK}&amp;from=addon">{LINK[:30]}<wbr>{LINK[30:]}</a>',
        *(LINK.replace("us02web.zoom.us", host) for host in ("uni.zoom-x.de", "zoom.com.cn")),
        f"{LINK}\nOffice hours: https://zoom.us/my/maths",
    ],
)
def test_a_link_is_read_whole_with_nothing_stuck_to_it(text):
    assert zoom(text) == ZoomMeeting(NUMBER, "", CODED)


@pytest.mark.parametrize("passcode", [CODED, OLD_CODED])
def test_a_link_is_mended_wherever_a_line_break_falls_after_its_host(passcode):
    link = f"{BARE}?pwd={passcode}"
    for at in range(link.index("/j/"), len(link) + 1):
        assert zoom(f"{link[:at]}\n{link[at:]}\nThanks") == ZoomMeeting(NUMBER, "", passcode), at


@pytest.mark.parametrize("below", ["Thanks", "10 am", "1.2", "?", "Q&A=fun", "2027"])
def test_the_line_below_a_whole_link_is_no_part_of_it(below):
    assert zoom(f"{LINK}\n{below}") == ZoomMeeting(NUMBER, "", CODED)
    assert zoom(f"{BARE}\n{below}") == ZoomMeeting(NUMBER)
    assert meeting_path(Invitation(f"{MEET}\n{below}")) == "abc-defg-hij"


@given(st.lists(st.sampled_from(list(WRAPPERS)), min_size=1, max_size=4, unique=True))
def test_wrappers_within_wrappers_are_unpacked(names):
    links = [LINK, MEET, LINK.replace("zoom.us", "zoom.us.example.com")]
    for name in names:
        links = [WRAPPERS[name](link) for link in links]
    assert zoom(links[0]) == ZoomMeeting(NUMBER, "", CODED)
    assert meeting_path(Invitation(links[1])) == "abc-defg-hij"
    assert zoom(links[2]) is None


@pytest.mark.parametrize(
    ("written", "passcode"),
    [
        ("(passcode: 482913)", "482913"),
        ("<br>Passcode:&nbsp;<b>482913</b><br>One tap", "482913"),
        ("The password is aB3dE9.", "aB3dE9"),
        ("**Passcode:** `aB3dE9`", "aB3dE9"),
        ("Passcode: *a?3&E)", "*a?3&E)"),
        ("Passcode: a#3$E.", "a#3$E."),
        ("Passcode:\n004829", "004829"),
        ("| Passcode | 482913 |", "482913"),
        ("Passcode 482 913", "482913"),
        ("Passcode: maths\nH.323\nPasscode: 482913", "maths"),
        ("Passcode: 482913One tap mobile", "482913"),
        ("Code secret\u00a0: 482913", "482913"),
        ("パスコード\uff1a482913です", "482913"),
        (f"{ID}\nPääsykoodi: aB3dE9", "aB3dE9"),
        ("No password is needed.\nWi-Fi password: guest1", ""),
        ("Passcode:\nOne tap mobile", ""),
        ("Forgotten password: https://example.org/help", ""),
        ("Passcode: none", ""),
    ],
)
def test_a_written_passcode_is_read_whole_and_alone(written, passcode):
    assert zoom(f"{BARE}\n{written}") == ZoomMeeting(NUMBER, "", passcode)


@pytest.mark.parametrize(
    ("id_label", "passcode_label"),
    [
        ("Meeting-ID", "Kenncode"),
        ("ID de réunion ", "Code secret "),
        ("ID de reunión", "Código de acceso"),
        ("ID da reunião", "Senha de acesso"),
        ("ID riunione", "Codice d\u2019accesso"),
        ("Identyfikator spotkania", "Kod dostępu"),
        ("Toplant\u0131 Kimliği", "Parola"),
        ("Идентификатор конференции", "Код доступа"),
        ("ミーティングID", "パスコード"),
        ("会议号", "密码"),
        ("회의 ID", "암호"),
        ("On 03/05/2027, see https://example.org/notes\nWebinar ID", "Password"),
    ],
)
def test_an_id_and_passcode_without_a_link_in_zooms_languages(id_label, passcode_label):
    text = f"{id_label}: 845 1234 5678\n{passcode_label}: maths"
    assert zoom(text) == ZoomMeeting(NUMBER, "", "maths")


def test_a_time_after_an_id_is_no_part_of_it():
    assert zoom("Meeting ID: 845 123 456 10:00") == ZoomMeeting(845123456)


def test_a_personal_link_takes_the_number_written_beside_it():
    assert zoom(f"https://zoom.us/my/maths?pwd=a1\n{ID}") == ZoomMeeting(NUMBER, "", "a1")


@pytest.mark.parametrize(
    "text",
    [
        f"Join Zoom Meeting\nhttps://zoom.us.example.com/j/{NUMBER}\n{ID}",
        f"Join Zoom Meeting\nhttps://z\u043e\u043em.us/j/{NUMBER}\n{ID}",
        f"Join Zoom Meeting\nhttps://zoom.us@example.com/j/{NUMBER}\n{ID}",
        *(f"https://{host}/j/{NUMBER}" for host in ("zoom-x.de.example.com", "my-zoom-x.de")),
        *(f"{host}/j/{NUMBER}" for host in ("\uff5aoom.us", "ézoom.us", "a@zoom.us", "a_zoom.us")),
        f"https://urldefense.com.example.com/v3/__{LINK}__;!!A!B$",
        f"https://www.google.com.example.com/url?q={LINK}",
        "Microsoft Teams meeting\nMeeting ID: 845 123 456",
        "Meeting ID: 845 123 456 789\nPasscode: aB3dE9",
        "Zoom class. Student ID: 845123456",
    ],
)
def test_look_alikes_and_other_platforms_are_not_zoom(text):
    assert zoom(text) is None


@pytest.mark.parametrize(
    "text",
    [
        f"{LINK} or https://zoom.us/j/123456789",
        f"{ID}\nMeeting ID: 123 456 7890",
        f"{MEET} or https://meet.google.com/klm-nopq-rst",
        f"{LINK}\nJoin with Google Meet: {MEET}",
    ],
)
@pytest.mark.parametrize("options", [[], ["--check"]])
def test_two_meetings_get_a_message_with_no_passcode(text, options, command):
    status, out, err = command("join", text, *options)
    assert (status, out, "Give only the link" in err, CODED in err) == (1, "", True, False)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        (WHOLE, ["zoom", str(NUMBER), CODED]),
        (f"---------- Forwarded message ---------\n{WHOLE}", ["zoom", str(NUMBER), CODED]),
        ("zoom.us/my/maths", ["zoom", "maths", None]),
        (f"{MEET}?hs=1\nPIN: 123 456 789#", ["meet", "abc-defg-hij", None]),
        ("Meeting code: abc-defg-hij.", ["meet", "abc-defg-hij", None]),
    ],
)
def test_check_says_the_meaning_and_asks_opens_and_stores_nothing(
    text, meaning, command, home, monkeypatch
):
    for name in (
        "socket.socket.connect",
        "subprocess.Popen",
        "meetbot.cli.terminal.ask_about_the_eu",
    ):
        monkeypatch.setattr(name, None)
    status, out, err = command("join", text, "--check", "--json")
    expected = dict(zip(("platform", "meeting", "passcode"), meaning, strict=True))
    assert (status, json.loads(out), err, list(home.rglob("*"))) == (0, expected, "", [])


def test_a_route_that_only_makes_calls_can_be_checked_and_joined():
    class Lesson(meetbot.Call):
        title, connect = "Room 7", None

    class Other(meetbot.Route):
        name = "other"

        def call(self, invitation):
            return Lesson() if invitation.links[0].netloc == "example.org" else None

    bot, invitation = meetbot.Bot(), Invitation("https://example.org/7")
    bot.add_route(Other())
    assert bot.find_call(invitation).title == "Room 7"
    assert destination_of(bot.routes.values(), invitation) == meetbot.Destination("other", "Room 7")
    with pytest.raises(MeetbotError, match="not a Zoom"):
        destination_of(bot.routes.values(), Invitation("https://example.com/7"))
