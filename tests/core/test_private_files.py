import os
import stat
import sys

import pytest

from meetbot.home import write_private

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")


@pytest.mark.parametrize("there_before", [False, True])
def test_a_written_file_is_for_its_owner_alone(tmp_path, there_before):
    path = tmp_path / "report.html"
    if there_before:
        path.write_text("an older and longer report")
        path.chmod(0o644)
    write_private(path, b"new")
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"new", 0o600)


def test_a_pipe_is_written_to_and_keeps_its_mode(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    pipe.chmod(0o644)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_private(pipe, b"new")
    assert (os.read(reader, 9), stat.S_IMODE(pipe.stat().st_mode)) == (b"new", 0o644)
    os.close(reader)
