"""What was said and typed in a meeting, as a report may use it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from meetbot.individuals.names import is_marked
from meetbot.meeting import Meeting
from meetbot.people import plain_name
from meetbot.room.participation import LONGEST_PAUSE, REAL_TURN
from meetbot.room.talk import Talker
from meetbot.words.files import read_files
from meetbot.words.transcript import Line

SOMEBODY = "[name]"
_LATIN = "[A-Za-z\u00c0-\u024f]"  # other scripts may join a name to the next word


@dataclass(frozen=True)
class Words:
    spoken: Sequence[Line] = ()
    typed: Sequence[Line] = ()
    hidden_names: frozenset[str] = frozenset()
    problems: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, meeting: Meeting) -> Self:
        """From the meeting's files, as they are now. Those who are left out lose their words."""
        transcript, chat, everybody, problems = read_files(meeting)
        left_out = {name for name in everybody if is_marked(meeting, name)}
        spoken = [
            Line(a, b, "", "") if n in left_out else Line(a, b, n, w) for a, b, n, w in transcript
        ]
        typed = [line for line in chat if line.speaker not in left_out]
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

    @cached_property
    def _names(self) -> re.Pattern[str]:
        parts = {p for name in self.hidden_names for p in re.findall(r"[^\W\d_]{2,}", name)}
        # With a capital, so that hiding a Will does not hide every "will".
        forms = {form for part in parts for form in (part.capitalize(), part.upper())}
        forms |= {part for part in parts if not part.islower()}
        one = "|".join(map(re.escape, sorted(forms))) or "(?!)"
        return re.compile(rf"(?<!{_LATIN})(?:{one})(?:[ -](?:{one}))*(?!{_LATIN})")

    def redact(self, text: str) -> str:
        """The text as it may be quoted."""
        return self._names.sub(SOMEBODY, text)
