"""What Zoom writes into a chat for a reaction or a reply. Nobody typed it, so it is not quoted."""

import re
from collections.abc import Iterable

from meetbot.words.headers import WORDING, any_of
from meetbot.words.lines import squeezed

LONGEST_REACTION = 160
KNOWN_BY = 10  # characters of a message; Zoom quotes about twenty
_EMOJI = "[\u203c\u2049\u20e3\u2190-\u2bff\U0001f000-\U0001faff]"
_EMOJIS = rf"\d?\ufe0f?{_EMOJI}(?:{_EMOJI}|[\u200d\ufe0f])*"
_OPEN, _CLOSE = '["“„«「]', '["”“»」]'
_HAS_EMOJI = re.compile(_EMOJI)
_REACTION = re.compile(
    rf"{any_of(WORDING['reactions'])}.*(?:{_OPEN}|\.\.\.|…|a message with).*"
    rf"|(?:add|remove) {_EMOJIS}",
    re.IGNORECASE,
)
_NAMED_EMOJI = re.compile(r'Reacted to .* with \S+|Removed a \S+ reaction from ".*')
_REPLY = re.compile(
    rf"{any_of(WORDING['replies'])} ?{_OPEN}"
    rf"(?:.{{0,80}}?(?:\.\.\.|…) ?{_CLOSE}|[^\n]{{0,80}}{_CLOSE}(?=:?\n)|.{{0,80}}?{_CLOSE}):?",
    re.IGNORECASE | re.DOTALL,
)
_EXCERPT = re.compile(rf"([^\n]{{0,30}}?){_OPEN} ?(.{{1,60}}?)(?:\.\.\.|…) ?{_CLOSE}(.{{0,40}})")
_REACTORS = re.compile(rf"(.{{1,2000}}):{_EMOJIS}")


class Thread:
    """Sees a chat's public messages in order, to know an excerpt of one in any language."""

    def __init__(self) -> None:
        self.reactors: set[str] = set()
        self._openings: set[str] = set()

    def _excerpt_in(self, row: str) -> re.Match[str] | None:
        found = _EXCERPT.fullmatch(row)
        return found if found and squeezed(found[2])[:KNOWN_BY] in self._openings else None

    def _is_reaction(self, text: str) -> bool:
        if len(text) > LONGEST_REACTION:
            return False
        if not _HAS_EMOJI.search(text):
            return bool(_NAMED_EMOJI.fullmatch(text)) and '"' in text
        excerpt = self._excerpt_in(text)
        is_around = excerpt and _HAS_EMOJI.search(excerpt[1] + excerpt[3])
        return bool(is_around or _REACTION.fullmatch(text))

    def typed(self, message: Iterable[str]) -> str:
        """The words that the sender typed, from a message's rows."""
        rows = [row for row in map(squeezed, message) if row]
        # Newer clients list who reacted below the message, as in "Guest 1, Guest 2:👍".
        while len(rows) > 1 and (reacted := _REACTORS.fullmatch(rows[-1])):
            self.reactors.update(reacted[1].split(", "))
            rows.pop()
        text = "\n".join(rows)
        if reply := _REPLY.match(text):
            text = text[reply.end() :]
        elif len(rows) > 1 and self._excerpt_in(rows[0]) and not _HAS_EMOJI.search(rows[0]):
            text = text[len(rows[0]) :]
        elif self._is_reaction(" ".join(rows)):
            return ""
        text = squeezed(text)
        self._openings.add(text[:KNOWN_BY])
        return text
