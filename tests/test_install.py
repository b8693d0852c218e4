"""The package as users get it: built from the committed files, and run outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from tests.support.needs import need

ROOT = Path(__file__).parents[1]
OFFLINE = """
import sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        raise SystemExit(f"used the network: {event}")
sys.addaudithook(refuse)
import meetbot.cli, meetbot_models
assert meetbot_models.__file__.startswith(sys.prefix) and meetbot.__file__.startswith(sys.prefix)
meetbot.cli.main()
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    need(shutil.which("git") and (ROOT / ".git").exists(), "a git checkout")
    folder = tmp_path_factory.mktemp("wheel")
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--no-cache-dir"]
    subprocess.run([*pip, "--wheel-dir", folder, f"git+{ROOT.as_uri()}"], check=True)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_the_models_and_only_our_packages(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    packages = {name.split("/")[0] for name in names if ".dist-info" not in name}
    ours = {path.name for path in ROOT.glob("[im]*s/meetbot_*")}
    assert packages == {"meetbot", *ours}
    assert {"meetbot_browser/observe.js", "meetbot_meet/table.toml"} <= set(names)
    models = {Path(name).name for name in names if name.startswith("meetbot_models/")}
    assert {
        "expression.onnx",
        "faster_rcnn.onnx",
        "MODEL_CARD.md",
        "mesh_eyes.tflite",
        "mesh_trunk.tflite",
        "NOTICE",
    } <= models
    assert wheel.stat().st_size < 50e6


@pytest.mark.skipif(os.name == "nt", reason="lays out a POSIX environment")
def test_the_installed_demo_nudges_and_reports_offline(wheel, tmp_path, home):
    venv.create(tmp_path / "env", symlinks=True)
    (site,) = (tmp_path / "env").glob("lib/*/site-packages")
    shutil.unpack_archive(wheel, site, "zip")
    # The dependencies are borrowed from the running environment, to save fetching them again.
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    python = tmp_path / "env" / "bin" / "python"
    out = subprocess.check_output([python, "-c", OFFLINE, "demo"], cwd=tmp_path, text=True)
    assert "7 of 9 visible; 1 dip, 1 nudge" in out
    assert "5 of 7 visible people" in Path(out.split("Report: ")[1].strip()).read_text()
