"""What was said and typed in a meeting, as a report may use it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

from meetbot.errors import MeetbotError
from meetbot.individuals.names import is_marked
from meetbot.meeting import Meeting
from meetbot.people import plain_name
from meetbot.room.participation import LONGEST_PAUSE, REAL_TURN
from meetbot.room.talk import Talker
from meetbot.words.chat import read_chat
from meetbot.words.transcript import Line, read_transcript

LONGEST_QUOTE = 260
SOMEBODY = "[name]"
_LATIN = "[A-Za-z\u00c0-\u024f]"  # other scripts may join a name to the next word
KINDS: tuple[Literal["transcript", "chat"], ...] = ("transcript", "chat")


def read_lines(kind: str, path: Path, started: float | None) -> list[Line]:
    return read_chat(path, started) if kind == "chat" else read_transcript(path)


@dataclass(frozen=True)
class Words:
    spoken: Sequence[Line] = ()
    typed: Sequence[Line] = ()
    hidden_names: frozenset[str] = frozenset()
    problems: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, meeting: Meeting) -> Self:
        """From the meeting's files, as they are now. Those who are left out lose their words."""
        files, problems = meeting.files, []
        read: dict[str, list[Line]] = {"transcript": [], "chat": []}
        for kind in KINDS:
            try:
                if kind in files:
                    read[kind] = read_lines(kind, Path(files[kind]), files.get("started"))
            except (MeetbotError, OSError):
                problems.append(f"The {kind} has moved or cannot be read, so it is not quoted.")
        everybody = {line.speaker for lines in read.values() for line in lines} - {""}
        left_out = {name for name in everybody if is_marked(meeting, name)}
        spoken = [
            Line(a, b, "", "") if n in left_out else Line(a, b, n, w)
            for a, b, n, w in read["transcript"]
        ]
        typed = [line for line in read["chat"] if line.speaker not in left_out]
        return cls(
            spoken, typed, frozenset(left_out if meeting.per_person else everybody), problems
        )

    @cached_property
    def talk(self) -> list[Talker]:
        seconds: Counter[str] = Counter()
        for line in self.spoken:
            seconds[plain_name(line.speaker)] += round(1000 * (line.end - line.start))
        return [Talker(total / 1000) for name, total in seconds.most_common() if name and total]

    @cached_property
    def turns(self) -> list[tuple[float, float]]:
        """The stretches for which one named voice held the floor."""
        turns: list[tuple[float, float]] = []
        holder, others = "", 0.0
        for start, end, speaker, _ in self.spoken:
            paused = not turns or start - turns[-1][1] > LONGEST_PAUSE
            others = 0.0 if holder and speaker == holder else others + end - start
            if paused or others >= REAL_TURN or not holder:
                holder, others = speaker, 0.0
                turns += [(start, end)] * bool(speaker)
            elif speaker == holder:
                turns[-1] = turns[-1][0], end
        return turns

    def said(self, start: float, end: float) -> str:
        return self._quoted(
            [one for one in self.spoken if one.end > start and one.start < end], " "
        )

    def chat(self, start: float, end: float) -> str:
        return self._quoted([one for one in self.typed if start <= one.start <= end], " · ")

    @cached_property
    def _names(self) -> re.Pattern[str]:
        parts = {p for name in self.hidden_names for p in re.findall(r"[^\W\d_]{2,}", name)}
        # With a capital, so that hiding a Will does not hide every "will".
        forms = {form for part in parts for form in (part.capitalize(), part.upper())}
        forms |= {part for part in parts if not part.islower()}
        one = "|".join(map(re.escape, sorted(forms))) or "(?!)"
        return re.compile(rf"(?<!{_LATIN})(?:{one})(?:[ -](?:{one}))*(?!{_LATIN})")

    def _quoted(self, lines: list[Line], joint: str) -> str:
        text = joint.join(line.text for line in lines[:40] if line.text)[: 4 * LONGEST_QUOTE]
        text = self._names.sub(SOMEBODY, text)
        return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE].rsplit(" ", 1)[0] + "…"
