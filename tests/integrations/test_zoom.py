"""The SDK route: whole meetings on the stand-in, and the real module as far as it goes offline."""

import ast
import base64
import hashlib
import json
import os
import socket
import stat
import subprocess
import sys
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import cv2
import numpy as np
import pytest

import meetbot
from bench.simulator.script import Act
from meetbot_zoom import codes
from meetbot_zoom.child.values import RawFrame
from meetbot_zoom.i420 import to_bgr
from meetbot_zoom.process import SdkProcess
from tests.support.calls.room import HERE, PASSCODE
from tests.support.calls.routes import SECRET
from tests.support.needs import need
from tests.support.rooms import cast

ROOT = Path(__file__).parents[2]


@pytest.fixture
def route():
    return "zoom"


def test_a_whole_meeting_from_waiting_room_to_report_with_a_crash_midway(
    room, attend, rng, home, capfd
):
    host = room.add("Guest 0", role="HOST", speaking=True)
    cohost = room.add("Guest 1", role="COHOST")
    listeners = [room.add(f"Guest {n}", actor) for n, actor in enumerate(cast(rng, 8), 2)]
    room.set(door="lobby", phantoms=[7])

    def script():
        yield lambda: "Waiting to be let in." in attend.terminal
        room.set(door="open")
        yield 120
        room.crash()
        yield 100
        for guest in listeners[:5]:
            room.act(guest, Act.AWAY)
        yield lambda: room.said(host)
        yield 12

    report = attend(script(), signals="expression")
    (nudge,), meeting = report.meeting.nudges, report.meeting
    assert 250 < nudge.t < 290
    assert room.said(host) == room.said(cohost) == [nudge.text]
    assert "5 of 8 visible people are looking away" in nudge.text
    assert all("is a bot" in line for line in room.said())
    assert meeting.deliveries[nudge] == "sent by private chat"
    assert (meeting.partial, meeting.talk[0].host) == (None, True)

    assert "Zoom's SDK crashed. Trying again." in attend.terminal
    assert report.readings == [
        r._replace(expression=s.expression)
        for r, s in zip(attend.readings, report.readings, strict=True)
    ]
    assert [r.t for r in report.readings if r.gap is meetbot.Gap.REJOINING]
    assert [knock["passcode"] for knock in room.happened("knock")] == [PASSCODE] * 2
    assert {event["person"] for event in room.happened("subscribe")} == {g.id for g in listeners}
    assert room.happened("accept")
    assert room.happened("bye") == [{"kind": "bye", "muted": True}]
    assert not any(Path(hello["home"]).exists() for hello in room.happened("hello"))
    everything = report.render("html") + str(attend.terminal) + "".join(capfd.readouterr())
    assert PASSCODE not in everything + str((home / "meetbot.db").read_bytes())


def test_rejoining_is_bounded(room, attend):
    room.add("Guest 0")

    def script():
        yield lambda: attend.readings
        room.set(door="crash")
        room.crash()

    room.show = lambda: None  # no client will live to show it
    report = attend(script())
    assert len(room.happened("hello")) == 4
    assert report.meeting.partial == "meetbot could not stay in the call"


def test_more_people_than_streams_take_turns(room, attend, rng):
    (actor,) = cast(rng, 1)
    room.add("Guest 0", role="HOST")
    first = room.add("Guest 1", actor)
    others = [room.add(f"Guest {n}", reel=first.reel) for n in range(2, 21)]
    attend((seconds for seconds in [40]), signals="behaviour", every=2)
    assert {event["person"] for event in room.happened("subscribe")} == {
        guest.id for guest in [first, *others]
    }
    assert max(reading.scored for reading in attend.readings) == 17


def test_hosts_alone_command_the_bot_and_are_answered_privately(room, attend):
    host, impostor = room.add("Guest 0", role="HOST"), room.add("Guest 0")
    bot = meetbot.Bot(signals="participation", every=4, terminal=attend.terminal.append)

    @bot.command(anyone=True)
    async def echo(context):
        await context.reply(f"{context.words} {context.from_host}")

    def script():
        yield lambda: attend.readings
        for text in ("!leave", "!pause", "!echo one two"):
            room.type(impostor, text)
        yield lambda: room.said(impostor)
        for count, text in enumerate(("!pause", "!status", "!snooze x", "!resume", "!what"), 1):
            room.type(host, text, private=count % 2)
            yield lambda count=count: len(room.said(host)) == count
        room.set(outlasts_script=True)
        room.type(host, "!leave")

    attend(script(), bot)
    assert room.said(impostor) == ["one two False"]
    starts = ["Paused", "host paused meetbot", "Give minutes", "again", "!echo", "Leaving"]
    assert all(part in reply for part, reply in zip(starts, room.said(host), strict=True))
    assert len(room.said()) == len(room.happened("leave")) == 1
    assert not room.happened("ask_to_record")


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"door": "hangs"}, "did not answer.*passcode"),
        ({"door": "not_started"}, "has not started"),
        ({"auth": "JWTTOKENWRONG"}, "refused the app.*client_secret"),
    ],
)
def test_a_join_that_goes_nowhere_says_why(room, attend, setting, cause):
    room.set(**setting)
    with pytest.raises(meetbot.MeetbotError, match=cause):
        attend((seconds for seconds in [1e4]), lobby_minutes=2 if "hangs" in str(setting) else 0.4)


def test_only_a_network_fault_or_an_absence_is_worth_another_try():
    errors = {code: codes.failure(code, True, False) for code in [*range(100), *range(500, 507)]}
    again = {c for c, e in errors.items() if isinstance(e, meetbot.ConnectionLost | meetbot.NotYet)}
    assert again == {1, 2, 3, 5, 7, 11, 15, 501}
    assert errors[61].ending is codes.end(1, True).ending is meetbot.Ending.REMOVED


@pytest.fixture
def oauth(room, monkeypatch):
    """Zoom's token endpoints, whose access tokens have always just expired."""
    answer, grants = room.answer, []

    def with_tokens(path, body):
        if path == "/oauth/token":
            grants.append(dict(parse_qsl(body.decode())))
            reply = {"access_token": "a", "refresh_token": f"r{len(grants)}", "expires_in": 1}
        elif path == "/v2/users/me/token":
            reply = {"token": "vouched"}
        else:
            return answer(path, body)
        return "application/json", json.dumps(reply).encode()

    with socket.create_server(("127.0.0.1", 0)) as free:
        monkeypatch.setenv("MEETBOT_ZOOM_REDIRECT_PORT", str(free.getsockname()[1]))
    room.answer = with_tokens
    return grants


@pytest.mark.parametrize("kind", ["obf", "zak"])
def test_signing_in_gets_the_token_for_another_accounts_meeting(
    room, attend, oauth, home, monkeypatch, kind
):
    import jwt

    asked = {}

    def allow(line):
        asked.update(parse_qsl(urlsplit(line.split()[-1]).query))
        for state in ("forged", asked["state"]) if "Allow" in line else ():
            back = f"{asked['redirect_uri']}?{urlencode({'code': state[:6], 'state': state})}"
            pool.submit(urllib.request.build_opener(urllib.request.ProxyHandler({})).open, back)

    with ThreadPoolExecutor(1) as pool:
        meetbot.Bot().routes["zoom"].sign_in(allow)
    digest = hashlib.sha256(oauth[0]["code_verifier"].encode()).digest()
    assert base64.urlsafe_b64encode(digest).decode().rstrip("=") == asked["code_challenge"]
    assert oauth[0]["code"] == asked["state"][:6]

    if kind == "zak":
        monkeypatch.setenv("MEETBOT_ZOOM_JOIN_AS", kind)
    room.add("Guest 0")
    for _ in range(2):
        attend(seconds for seconds in [12])
    assert [grant["refresh_token"] for grant in oauth[1:]] == ["r1", "r2"]
    knock = room.happened("knock")[0]
    assert {name: knock[name] for name in ("obf", "zak") if knock[name]} == {kind: "vouched"}
    assert stat.S_IMODE((home / "zoom-sign-in.json").stat().st_mode) == 0o600
    claims = jwt.decode(
        room.happened("auth")[0]["jwt"], jwt.Key.from_secret(SECRET, "HS256"), ["HS256"]
    )
    assert claims["appKey"] == "client"
    assert 1800 <= claims["exp"] - claims["iat"] == claims["tokenExp"] - claims["iat"] <= 48 * 3600


def test_the_manifest_has_the_scopes_and_the_redirect_that_sign_in_uses():
    from meetbot_zoom.settings import ZoomSettings

    oauth = json.loads((ROOT / "manifest/zoom.json").read_text())["oauth_information"]
    assert {scope["scope"] for scope in oauth["scopes"]} == {"user:read:token", "user:read:zak"}
    assert f":{ZoomSettings().redirect_port}/zoom" in oauth["development_redirect_uri"]


@pytest.mark.parametrize("turns", range(4))
def test_a_frame_keeps_its_colours_and_is_turned_upright(rng, turns):
    picture = cast(rng, 1)[0](Act.FACING, 0)
    sent = np.ascontiguousarray(np.rot90(picture, turns))
    height, width = sent.shape[:2]
    data, luma = cv2.cvtColor(sent, cv2.COLOR_BGR2YUV_I420).tobytes(), width * height
    planes = data[:luma], data[luma : luma * 5 // 4], data[luma * 5 // 4 :]
    assert (
        cv2.absdiff(to_bgr(RawFrame(width, height, planes, 90 * turns, True)), picture).mean() < 2
    )
    assert to_bgr(RawFrame(width + 2, height, planes, 0, True)) is None
    assert to_bgr(RawFrame(17, 17, (bytes(289), bytes(81), bytes(81)), 0, False)).shape[0] == 17


@pytest.fixture
def real_sdk():
    need(find_spec("zoom_meeting_sdk"), "the zoom extra")


def test_the_real_sdk_starts_and_cleans_up(real_sdk):
    with socket.create_server(("127.0.0.1", 0)) as nothing_there:
        process = SdkProcess()
        process.ask("start", f"https://127.0.0.1:{nothing_there.getsockname()[1]}")
        assert process.ask("status") == ("CONNECTING", 0)
        assert process.close() == 0


_DESCRIBE = """
import enum, json, os, re, sys, zoom_meeting_sdk as module
def members(value):
    if not isinstance(value, type):
        return []
    if issubclass(value, enum.Enum):
        return list(value.__members__)
    keywords = re.findall(r"(\\w+Callback):", value.__init__.__doc__ or "")
    return keywords + [name for name in dir(value) if name[0] != "_"]
public = {n: v for n, v in vars(module).items() if n[0] != "_" and type(v) is not type(os)}
with open(sys.argv[1], "w") as file:
    json.dump({name: members(value) for name, value in public.items()}, file)
os._exit(0)
"""


def _names_in_module(folder, **variables):
    variables = os.environ | {"HOME": str(folder)} | variables
    subprocess.run([sys.executable, "-c", _DESCRIBE, folder / "names"], env=variables, check=True)
    return json.loads((folder / "names").read_text())


def test_every_name_enum_and_keyword_that_we_use_is_in_the_real_module(real_sdk, tmp_path):
    real = _names_in_module(tmp_path)
    any_member = {member for members in real.values() for member in members}
    sources = (ROOT / "integrations/meetbot_zoom/child").glob("*.py")
    checked = 0
    for node in (node for path in sources for node in ast.walk(ast.parse(path.read_text()))):
        if isinstance(node, ast.Call) and ast.unparse(node.func).startswith("zoom."):
            assert {keyword.arg for keyword in node.keywords} <= set(real[node.func.attr])
        if not isinstance(node, ast.Attribute):
            continue
        owner = ast.unparse(node.value)
        if owner == "zoom":
            assert node.attr in real
        elif owner.startswith("zoom.") and owner.count(".") == 1:
            assert node.attr in real[owner.removeprefix("zoom.")]
        elif node.attr != node.attr.lower() and owner not in ("signal", "resource", "ctypes"):
            assert node.attr in any_member
        else:
            continue
        checked += 1
    assert checked > 90

    # The stand-in has nothing more, class by class, so what runs on it names the right class too.
    stand_in = _names_in_module(tmp_path, PYTHONPATH=str(HERE / "sdk"), LOOPBACK_ROOM="")
    assert {name: set(members) - set(real[name]) for name, members in stand_in.items()} == {
        name: set() for name in stand_in
    }
    assert set(real["MeetingStatus"]) >= {
        f"MEETING_STATUS_{name}" for name in ("INMEETING", "IN_WAITING_ROOM", "WAITINGFORHOST")
    }
