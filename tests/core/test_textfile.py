"""Text files, in the encodings that spreadsheets and subtitle tools save."""

import pytest

from meetbot import MeetbotError
from meetbot.textfile import read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("name", ["Guest É", "Zoë One", "Élève 2", "Invité à côté", "Niño 3"])
def test_a_short_file_keeps_its_accents(tmp_path, encoding, name):
    (tmp_path / "file").write_bytes(f"name,rating\r\n{name},4\rGuest 2,3\n".encode(encoding))
    assert read_text(tmp_path / "file", "file", 1) == f"name,rating\n{name},4\nGuest 2,3\n"


@pytest.mark.parametrize("text", ["", "charset=cp1252 é", "10:00:00\tGuest:\t👍👍 ¯\\_(ツ)_/¯ ♥♥"])
def test_utf_8_is_taken_as_it_is(tmp_path, text):
    (tmp_path / "file").write_bytes(text.encode())
    assert read_text(tmp_path / "file", "file", 1) == text


@pytest.mark.parametrize("data", [bytes(range(256)), "имя,оценка: гость, четыре".encode("cp1251")])
def test_what_cannot_be_decoded_gets_a_message(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    with pytest.raises(MeetbotError, match="Save it again as UTF-8"):
        read_text(tmp_path / "file", "file", 1)
