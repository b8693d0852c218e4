"""Chat files and transcripts."""

import io
import zipfile
from pathlib import Path

from bench.fuzz import Target
from meetbot.words.chat import read_chat
from meetbot.words.files import read_either
from meetbot.words.timing import Timing, place
from meetbot.words.transcript import read_transcript

TIMINGS = Timing(), Timing(started=36000, offset=60, duration=600)
CHATS = [
    '00:01:00\tGuest 1:\tHello\nagain\n00:02:00\tGuest 2:\tReacted to "Hello..." with 👍\n',
    "00:01:00    Guest 1:    Hello\n00:00:10 Guest 2: Hi\n",
    "2027-01-04 10:01:00 From Guest 1 to Everyone:\n\tHello\n\tGuest 2, Host:👍\n\t\n"
    '2027-01-05 10:02:00 From Guest 2 to Everyone:\n\tReplying to "Hello":\n\tHi\n'
    "2027-01-05 10:03:00 From Guest 2 to Host (direct message):\n\tHush\n",
    "10:01:00\t De  Guest 1 : Salut\n10:02:00 PM\t De  Guest 2  à  Host(En privé) : Chut\n",
    "10:01:00 開始 Guest 1 に 全員 : はい\n10:02:00  Guest 2 對 所有人:\n\t好\n",
    "0:00:01.000,0:00:04.000\nGuest 1: Hello\n",
]
TRANSCRIPTS = [
    "WEBVTT\n\nNOTE a\n\n1\n00:01.000 --> 00:02.000 align:start\n<v Guest 1>A &amp; B</v>\n\n"
    "2\n00:02.000 --> 00:03.000\nA &amp; B\nand<00:00:02.500><c> C</c>\n",
    "1\n00:00:01,000 --> 00:00:02,000\n(Host)\nHello\n-\n()\nHi\n",
    "0:00:01.000,0:00:04.000\nGuest 1: Hello\n",
    "0:0:1.0 --> 0:0:2.0\nHost\nHello\n",
    "[Host] 10:06:15\nHello\n\n[Guest 1] 10:06:30\nHi\n",
    "10:06:15 Hello\n10:06:30 Guest 1: Hi\n",
    "Host started transcription\nHost   0:03\nHello\nGuest 1 1:00:04\nHi\n",
    "Attendees\nHost, Guest 1\nHost: Hello\n### 00:05:00\n**Host:** Hi\nEnded after 00:06:00\n",
]
DOCUMENT = (
    b'<?xml version="1.0" encoding="UTF-8"?><w:document xmlns:w="w"><w:p><w:r><w:t>Host</w:t>'
    b"<w:tab/><w:t>0:03</w:t><w:br/><w:t>A &amp; B</w:t></w:r></w:p></w:document>"
)


def _packed(document: bytes, compression: int = zipfile.ZIP_STORED) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", compression) as archive:
        archive.writestr("word/document.xml", document)
    return packed.getvalue()


def _chat(path: Path) -> None:
    parsed = read_chat(path)
    for timing in TIMINGS:
        place(parsed, "chat", timing)


def _transcript(path: Path) -> None:
    kind, parsed = read_either(path)
    for timing in TIMINGS:
        place(parsed, kind, timing)


def _docx(path: Path) -> None:
    """An archive's checksum keeps changes from its text, so anything else is packed as the text."""
    if not (data := path.read_bytes()).startswith(b"PK"):
        path.write_bytes(_packed(data))
    read_transcript(path)


TARGETS = {
    "chat": Target(_chat, [text.encode() for text in CHATS]),
    "transcript": Target(_transcript, [text.encode() for text in TRANSCRIPTS]),
    "docx": Target(_docx, [DOCUMENT, _packed(DOCUMENT), _packed(DOCUMENT, zipfile.ZIP_DEFLATED)]),
}
