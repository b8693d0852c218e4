"""Chat files and transcripts."""

from bench.fuzz import Target
from meetbot.words.chat import read_chat
from meetbot.words.transcript import read_transcript

TARGETS = {
    "chat": Target(lambda path: read_chat(path, 36000), [b"00:01:00\tGuest 1:\tHello\n"]),
    "transcript": Target(read_transcript, [b"WEBVTT\n\n00:01.000 --> 00:02.000\nHello\n"]),
}
