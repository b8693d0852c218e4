"""What was said and typed in a meeting, as a report may use it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

from meetbot.errors import MeetbotError
from meetbot.home import below_user_folder
from meetbot.individuals.hiding import NameHider
from meetbot.individuals.marks import Marks, hide, leave_out
from meetbot.meeting import Meeting
from meetbot.people import CHOICES, command_in, plain_name
from meetbot.room.participation import LONGEST_PAUSE, REAL_TURN
from meetbot.room.talk import Talker
from meetbot.words.chat import read_chat
from meetbot.words.files import Contents, read_files
from meetbot.words.lines import Line

NO_SPEAKERS = "Somebody is left out and the transcript names no speakers, so it is not quoted."


def _opted_out(meeting: Meeting) -> list[str]:
    """Those whose last choice was `!optout`, which is often typed before the recording begins."""
    try:
        chat = read_chat(Path(meeting.files["chat"])).lines if "chat" in meeting.files else ()
    except (MeetbotError, OSError):  # the report says so
        return []
    choices = {line.speaker: c for line in chat if (c := command_in(line.text)) in CHOICES}
    return [name for name, choice in choices.items() if choice == "optout"]


def note_people(meeting: Meeting, contents: Contents) -> None:
    """Keep what the files say of who is left out and of the title, for when they have gone."""
    if opted_out := _opted_out(meeting):
        leave_out(meeting, opted_out)
        if contents.spoken and not meeting.live:
            meeting.talk = Words.of(meeting, contents).talk
    if not meeting.per_person:
        hider, path = NameHider(contents.names), meeting.files.get("recording", "")
        hide(meeting, hider.names_in(meeting.title) + hider.names_in(below_user_folder(path)))


def _silenced(transcript: Iterable[Line], left_out: set[str], from_start: bool) -> list[Line]:
    """A line with no speaker may carry on from the last one that had."""
    lines, is_out = [], from_start
    for line in transcript:
        is_out = line.speaker in left_out if line.speaker else is_out
        lines.append(line._replace(speaker="", text="") if is_out else line)
    return lines


@dataclass(frozen=True)
class Words:
    spoken: Sequence[Line] = ()
    typed: Sequence[Line] = ()
    hidden_names: frozenset[str] = frozenset()
    problems: list[str] = field(default_factory=list)
    marks: Marks | None = None
    """Those who are left out, whose names are hidden even if no file names them."""
    shows_names: bool = False
    """Whether any name that is not hidden is meant to be seen, as with `per_person`."""

    @classmethod
    def of(cls, meeting: Meeting, contents: Contents | None = None) -> Self:
        """From the meeting's files, as they are now. Those who are left out lose their words."""
        contents, meeting = contents or read_files(meeting), copy(meeting)
        leave_out(meeting, _opted_out(meeting))
        marks = Marks(meeting)
        left_out = set(filter(marks.cover, contents.names))
        spoken = _silenced(contents.spoken, left_out, marks.somebody_may_have_spoken)
        typed = [
            line
            for line in contents.typed
            if line.speaker not in left_out and command_in(line.text) not in CHOICES
        ]
        problems = list(contents.problems)
        names_nobody = spoken and not any(line.speaker for line in contents.spoken)
        if names_nobody and marks.somebody_may_have_spoken:
            problems.append(NO_SPEAKERS)
        hidden = frozenset(left_out if meeting.per_person else contents.names)
        return cls(spoken, typed, hidden, problems, marks, meeting.per_person)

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
    def _hider(self) -> NameHider:
        is_marked = self.marks.hide if self.marks else None
        return NameHider(self.hidden_names, is_marked, strangers=not self.shows_names)

    def redact(self, text: str) -> str:
        """The text as it may be quoted."""
        return self._hider.redact(text)

    def title(self, meeting: Meeting) -> str:
        """The title as a report may show it."""
        return self._hider.redact_label(meeting.title)

    def recording(self, meeting: Meeting) -> Path | None:
        """The recording, unless a link to it would give away a name."""
        path = meeting.files.get("recording")
        return Path(path) if path and not self._hider.names_in(below_user_folder(path)) else None
