"""Speakers who are named before their words, as in "Guest 1: Good morning"."""

import re

from meetbot.words.lines import Line

NAMED_SHARE = 0.3  # with fewer, a colon is punctuation, as in "Question: why?"
LABEL = re.compile(r"(?:>>|-)? ?([^:\uff1a?!]{1,80}?) ?(?:: |\uff1a ?)(.+)")


def with_labels_as_speakers(lines: list[Line]) -> list[Line]:
    labels = [None if line.speaker else LABEL.fullmatch(line.text) for line in lines]
    if sum(map(bool, labels)) < NAMED_SHARE * len(lines):
        return lines
    return [
        Line(line.start, line.end, label[1], label[2]) if label else line
        for line, label in zip(lines, labels, strict=True)
    ]
