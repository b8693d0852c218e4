import json
import sys

import cv2
import pytest

import meetbot
from bench.simulator.script import Act
from meetbot import MeetbotError, load_plugin_settings
from meetbot.cli.terminal import ask_about_the_eu
from meetbot.settings import load_settings
from meetbot_slack import SlackSettings
from meetbot_webhooks import WebhookSettings
from tests.support.rooms import cast


@pytest.fixture
def file(home, monkeypatch):
    monkeypatch.delenv("MEETBOT_EU_WORK_OR_SCHOOL")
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


@pytest.fixture
def tile(tmp_path, rng):
    cv2.imwrite(str(tmp_path / "tile.png"), cast(rng, 1)[0](Act.FACING, 0))
    return tmp_path / "tile.png"


def test_unanswered_a_command_reads_no_expressions_and_says_so_once(file, command, tile, caplog):
    status, out, _ = command("inspect", tile, tile, "--single", "--json")
    faces = [json.loads(line)["tiles"][0]["face"] for line in out.splitlines()]
    assert (status, [face["expression"] for face in faces]) == (0, [None, None])
    assert ["eu_work_or_school" in line for line in caplog.messages] == [True]


def test_unanswered_a_program_never_loads_the_expression_model(
    file, dip_video, monkeypatch, caplog
):
    monkeypatch.setattr("meetbot.vision.ExpressionModel", None)
    assert meetbot.Bot(every=60).run(dip_video).signals == "behaviour"
    assert sum("eu_work_or_school" in line for line in caplog.messages) == 1


def test_setting_signals_needs_no_answer(file, command, tile, caplog):
    _, out, _ = command("inspect", tile, "--single", "--json", "--signals", "expression")
    assert (len(json.loads(out)["tiles"][0]["face"]["expression"]), caplog.messages) == (8, [])


def test_unanswered_bad_input_still_gets_one_line(file, command, caplog):
    status, _, err = command("analyze", __file__)
    assert (status, err.count("\n"), caplog.messages) == (1, 1, [])


def test_a_table_merges_with_the_environment_key_by_key(file, monkeypatch):
    file.write_text("[webhooks.discord]\nprivate = true\n")
    monkeypatch.setenv("MEETBOT_WEBHOOKS_DISCORD__URL", "https://example.org/hook")
    hook = load_plugin_settings("webhooks", WebhookSettings).discord
    assert (hook.private, hook.url.get_secret_value()) == (True, "https://example.org/hook")


def test_the_demo_needs_no_answer_and_uses_the_database_that_is_set(
    file, postgres, command, caplog
):
    status, out, _ = command("demo", "--json")
    assert (status, json.loads(out)["settings"]["signals"]) == (0, "expression")
    assert "eu_work" not in caplog.text
    assert not (file.parent / "meetbot.db").exists()


@pytest.mark.parametrize("kept", [0, 200], ids=["another kind of file", "overwritten pages"])
def test_a_damaged_database_is_called_damaged_and_left_alone(home, command, kept):
    command("list")
    database = home / "meetbot.db"
    damaged = database.read_bytes()[:kept].ljust(database.stat().st_size, b"x")
    database.write_bytes(damaged)
    status, _, err = command("list")
    assert (status, "is damaged" in err, "space" in err) == (1, True, False)
    assert database.read_bytes() == damaged
