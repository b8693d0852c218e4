import sys

import pytest

from meetbot import MeetbotError, load_plugin_settings
from meetbot.cli.terminal import ask_about_the_eu
from meetbot.settings import load_settings
from meetbot_slack import SlackSettings


@pytest.fixture
def file(home):
    home.mkdir()
    return home / "settings.toml"


def test_the_caller_beats_the_environment_which_beats_the_file(file, monkeypatch):
    file.write_text(
        'every = 2\nsensitivity = "low"\ngrid = "2x3"\n[slack]\nuser = "U1"\ntoken = "a"\n'
    )
    monkeypatch.setenv("MEETBOT_EVERY", "3")
    monkeypatch.setenv("MEETBOT_SENSITIVITY", "high")
    monkeypatch.setenv("MEETBOT_REGION", "0, 10, 640, 360")
    monkeypatch.setenv("MEETBOT_SLACK_USER", "U2")
    settings = load_settings(every=4, sensitivity=None)
    assert (settings.every, settings.sensitivity, settings.grid) == (4, "high", (2, 3))
    assert settings.region == (0, 10, 640, 360)
    slack = load_plugin_settings("slack", SlackSettings)
    assert (slack.user, slack.token.get_secret_value()) == ("U2", "a")


def test_a_file_saved_on_windows_reads_the_same(file):
    file.write_bytes('\ufeff# réglages\r\n\r\nsignals = " Behaviour"\r\n'.encode())
    assert load_settings().signals == "behaviour"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'signal = "behaviour"', "signal: there is no such setting"),
        (b"[slak]\ntoken = 'xoxb-secret'", "slak: there is no such setting"),
        (b"every = 1,5", "not valid TOML"),
        (b"every = 900", "every: Input should be less"),
        (b"eu_work_or_school = 'perhaps'", "eu_work_or_school: Input should be a valid boolean"),
        ('signals = "behaviour"'.encode("utf-16"), "Save it again as UTF-8"),
        (b'eu_work_or_school = true\nsignals = "expression"', "EU AI Act"),
    ],
)
def test_a_bad_file_names_the_cause(file, content, cause):
    file.write_bytes(content)
    with pytest.raises(MeetbotError, match=cause) as refusal:
        load_settings()
    assert "xoxb" not in str(refusal.value)


def test_a_setting_that_slips_under_a_table_is_refused(file):
    file.write_text('[slack]\nuser = "U1"\nsignals = "behaviour"')
    with pytest.raises(MeetbotError, match="signals"):
        load_settings()


def test_in_the_eu_the_default_is_behaviour(monkeypatch):
    monkeypatch.setenv("MEETBOT_EU_WORK_OR_SCHOOL", "yes")
    assert load_settings().signals == "behaviour"


@pytest.mark.parametrize(("answer", "signals"), [(True, "behaviour"), (False, "expression")])
def test_the_eu_question_is_asked_once_and_only_at_a_terminal(file, monkeypatch, answer, signals):
    file.write_text('# mine\n[slack]\nuser = "U1"\n')
    asked = []
    monkeypatch.setattr("typer.confirm", lambda question, **_: asked.append(question) or answer)
    ask_about_the_eu()
    assert asked == []
    for stream in (sys.stdin, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    ask_about_the_eu()
    ask_about_the_eu()
    assert len(asked) == 1
    assert load_settings().signals == signals
    assert "# mine" in file.read_text()
