"""What was said and typed during a moment."""

from meetbot.words.transcript import Line
from meetbot.words.words import Words

LONGEST_QUOTE = 260


def said(words: Words, start: float, end: float) -> str:
    return _quoted(words, [one for one in words.spoken if one.end > start and one.start < end], " ")


def typed(words: Words, start: float, end: float) -> str:
    return _quoted(words, [one for one in words.typed if start <= one.start <= end], " · ")


def _quoted(words: Words, lines: list[Line], joint: str) -> str:
    text = joint.join(line.text for line in lines[:40] if line.text)[: 4 * LONGEST_QUOTE]
    text = words.redact(text)
    return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE].rsplit(" ", 1)[0] + "…"
