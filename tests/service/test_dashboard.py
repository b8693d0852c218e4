"""The dashboard's guards, and its page in real Chromium."""

import re
import shutil

import pytest

from meetbot import Host, Meeting
from meetbot.dashboard.tokens import Tokens
from meetbot.settings import load_settings
from meetbot.store.store import Store
from tests.support.calls.routes import LOOPBACK_ONLY, lacking
from tests.support.needs import need
from tests.support.rooms import cast
from tests.support.service import call_api, until

MARKUP = "<img src=x onerror=alert(1)> =1+1"


@pytest.fixture
def route():
    return "zoom"


@pytest.fixture
def page():
    need(not lacking("meet"), lacking("meet"))
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        program = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=program, args=LOOPBACK_ONLY)
        opened = browser.new_page(viewport={"width": 375, "height": 740})
        opened.set_default_timeout(60_000)
        yield opened


def test_the_api_wants_a_good_token_its_own_host_and_its_own_origin(service, command, monkeypatch):
    service.serve()
    site, token = service.site, command("dashboard", "--token")[1].strip()
    assert call_api(site, token, "health") == (200, {"ok": True, "running": 0})
    assert call_api(site, token, "health", Origin=site)[0] == 200
    assert token not in service.output

    tokens = Tokens(load_settings())
    dismissed = tokens.issue(Host("slack:U0STRANGER"))
    swapped = f"{dismissed.partition('.')[0]}.{token.partition('.')[2]}"
    monkeypatch.setattr("meetbot.dashboard.tokens.LASTS_DAYS", -1)
    for bad in (None, "é.é", token[:-1], swapped, dismissed, tokens.issue(Host())):
        assert call_api(site, bad, "health")[0] == call_api(site, bad, "meetings")[0] == 401
    for header in ({"Host": "evil.example"}, {"Origin": "http://evil.example"}, {"Origin": "null"}):
        assert call_api(site, token, "health", **header)[0] == 403
    for body in (b"{", b"[]", b"[" * 9000, {"invitation": 1}, {"invitation": "/etc/passwd"}):
        assert call_api(site, token, "live", "POST", body)[0] == 400
    assert call_api(site, token, "live", "POST", b" " * 70_000)[0] == 413


def test_a_host_invites_follows_and_reviews_a_meeting_on_a_phone(room, service, page, command, rng):
    room.add("Guest 0", role="HOST")
    for number, actor in enumerate(cast(rng, 3), 1):
        room.add(f"Guest {number}", actor)
    with Store() as store:
        store.save(Meeting(MARKUP, True, "behaviour", "attention", "normal"))
    service.serve(speed=8)
    page.goto(service.site)
    page.get_by_text("Open your own link").wait_for()
    page.goto(f"{service.site}/#{command('dashboard', '--token')[1].strip()}")
    page.get_by_text(MARKUP).wait_for()
    assert page.url == f"{service.site}/"

    for invitation in ("https://example.com/j/1", room.link):
        page.get_by_label("Invite meetbot").fill(invitation)
        page.get_by_role("button", name="Invite").click()
        page.get_by_text("3 of 4 visible" if "zoom" in invitation else "not a Zoom or").wait_for()
    assert 80 < int(page.inner_text(".index")) <= 100
    room.guests.pop()
    page.get_by_role("button", name="Helpful", exact=True).click()
    page.locator("[aria-pressed=true]").wait_for()
    page.get_by_placeholder("agenda").fill(f"agenda {MARKUP}")
    page.get_by_role("button", name="Send").click()
    page.get_by_role("status").get_by_text(f"Noted! {MARKUP}").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.get_by_role("button", name="Leave").click()

    row = page.locator("#past li", has_text="Zoom 84512345678")
    row.get_by_role("button", name="Report").click()
    page.frame_locator("iframe").get_by_text("You found it helpful").wait_for()
    page.get_by_role("button", name="Close").click()
    page.on("dialog", lambda dialog: dialog.accept())
    row.get_by_role("button", name="Forget").click()
    row.wait_for(state="detached")
    assert page.locator("img").count() == 0


def test_join_can_show_its_one_meeting_on_a_dashboard(room, service, command):
    room.add("Guest 0")
    joining = service.start("join", room.link, "--dashboard", dashboard_port=0)
    site = until(lambda: re.search(r"dashboard is at (\S+);", service.output))[1]
    token = command("dashboard", "--token")[1].strip()
    (live,) = until(lambda: [one for one in call_api(site, token, "live")[1]["live"] if one["now"]])
    assert call_api(site, token, "live", "POST", {"invitation": room.link})[0] == 400
    call_api(site, token, f"live/{live['id']}/commands", "POST", {"command": "leave"})
    assert joining.wait(60) == 0
    assert f"(meeting {live['id']})" in service.output
