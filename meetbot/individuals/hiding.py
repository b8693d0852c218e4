"""Takes names, handles, addresses and links out of text, in time linear in its length."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from meetbot.individuals import vocabulary
from meetbot.individuals.spellings import (
    HONORIFIC,
    WORD,
    base_forms,
    folded,
    humps,
    nickname,
    opening,
    spellings,
    surname,
)
from meetbot.individuals.vocabulary import ALSO_NAMES, PLAIN

SOMEBODY = "[name]"
LONGEST_UNSPACED_NAME = 20
_ENDINGS = "com|org|net|edu|gov|io|me|ly|co|ee|app|dev|social|gg|tv|be|uk|de|fr|in|ai|us|page|site"
_REST = r"[^\s<>\"]*[^\s<>\".,;:!?)]"
# Every link goes, as no list of sites can tell which lead to a person, or hold a passcode.
_CONTACT = re.compile(
    r"(?P<address>(?<![\w.+%-])[\w.+%-]++(?:[@\uff20]| ?[(\[]at[)\]] ?)[^\W\d][\w-]*+(?:\.[\w-]++)*"
    r"|(?<![\w.-])[\w.-]++@[\w-]++(?:\.[a-z][\w-]*+)+)"
    rf"|(?P<link>(?:https?://|(?<![a-z])www\.){_REST}"
    rf"|(?<![\w.-])(?:[\w-]++\.)+(?:{_ENDINGS})/{_REST})"
    r"|(?P<number>(?<![\w+])\+\d(?:[ ().-]{0,2}\d){8,14}\b"
    r"|(?<![\w.-])\(?\d{3}(?:\) ?|[.-])\d{3}[.-]\d{4}\b)",
    re.IGNORECASE,
)
_HANDLE = re.compile(r"(?:[@\uff20]|\bu/)([^\W\d]\w*+(?:[.-]\w++)*)")
_WITHIN_A_NAME = re.compile(r"[ \u00a0._'\u2019+-]{0,2}|, ")
_SENTENCE_BREAK = re.compile(r"[.!?:;·\n\"“(]")
_POSSESSIVE = re.compile(r"['\u2019]s\b", re.IGNORECASE)
_BEFORE_A_NAME = ("thank you", "name is", "i am", "i m")
_Span = tuple[int, int]


class _Word(NamedTuple):
    written: str = ""
    form: str = ""
    start: int = 0
    end: int = 0
    unspaced: bool = False


class _Place(NamedTuple):
    """A word in its sentence. The gaps are what parts it from its neighbours."""

    earlier: _Word
    before: _Word
    gap_before: str
    word: _Word
    gap_after: str
    after: _Word

    @property
    def opens_a_sentence(self) -> bool:
        return not self.before.form or bool(_SENTENCE_BREAK.search(self.gap_before))

    @property
    def next_form(self) -> str:
        return self.after.form if self.gap_after.isspace() else ""

    @property
    def is_addressed(self) -> bool:
        """As in "thanks X", "Dr. X" or "my name is X"."""
        if self.before.form in vocabulary.TITLES:
            return self.gap_before in (" ", ". ", ".")
        phrase = f"{self.earlier.form} {self.before.form}"
        greeted = self.before.form in vocabulary.GREETINGS or phrase in _BEFORE_A_NAME
        return greeted and self.gap_before in (" ", ", ")


def _places(text: str) -> Iterator[_Place]:
    words = (
        _Word(one[0], folded(one[0]), *one.span(), bool(one["unspaced"]))
        for one in WORD.finditer(text)
    )
    earlier = before = _Word()
    last = _Word(start=len(text))
    word = next(words, last)
    while word is not last:
        after = next(words, last)
        gaps = text[before.end : word.start], text[word.end : after.start]
        yield _Place(earlier, before, gaps[0], word, gaps[1], after)
        earlier, before, word = before, word, after


def _reads_as_a_name(place: _Place, text: str) -> bool:
    """For a word such as "will": whether this sentence uses it for somebody."""
    capital, following = place.word.written.istitle(), place.next_form
    if capital and not place.opens_a_sentence:
        return True
    if place.is_addressed:
        return following not in ("do", "be")
    if place.before.form in vocabulary.DETERMINERS and not place.opens_a_sentence:
        return False
    if place.earlier.form in vocabulary.DETERMINERS and following in ("is", "was") and not capital:
        return False  # "the pass mark is"
    if following in vocabulary.AFTER_A_NAME and (capital or place.word.form not in ("will", "can")):
        return True
    if _POSSESSIVE.match(text, place.word.end):
        return True
    if place.opens_a_sentence:  # "Will you share it?", but "Will explains it" or "will, ..."
        return not following or (capital and following not in PLAIN)
    is_called = place.gap_before == ", " and not following
    return is_called or (place.before.form in vocabulary.BEFORE_A_NAME and not following)


def _looks_like_a_name(place: _Place, text: str, after_a_name: bool) -> bool:
    """For a word that no display name has, such as a silent listener's name, or a surname."""
    word = place.word
    if len(word.form) < 2 or not word.written.istitle() or word.form in PLAIN:
        return False
    if place.is_addressed:
        return word.form not in ALSO_NAMES or not place.next_form
    is_mentioned = text.endswith("@", 0, place.before.start) and place.before.written.istitle()
    return place.gap_before == " " and (after_a_name or is_mentioned)


class NameHider:
    def __init__(
        self,
        names: Iterable[str],
        is_marked: Callable[[str], bool] | None = None,
        strangers: bool = False,
    ) -> None:
        """`is_marked` knows further spellings. `strangers` hides whoever is greeted by name too."""
        self._spellings = {spelling for name in names for spelling in spellings(name)}
        self._is_marked, self._strangers = is_marked, strangers

    def _knows(self, spelling: str) -> bool:
        return spelling in self._spellings or bool(self._is_marked and self._is_marked(spelling))

    def redact(self, text: str) -> str:
        """The text as it may be quoted."""
        text = _CONTACT.sub(lambda found: f"[{found.lastgroup}]", text)
        handles = [one.span() for one in _HANDLE.finditer(text) if folded(one[1]) not in PLAIN]
        return _replaced(text, sorted([*handles, *self._spans(text)]))

    def names_in(self, label: str) -> list[str]:
        """The words of a title or path that are names. With no sentence to go by, most may be."""
        return [label[start:end] for start, end in self._spans(label, is_label=True)]

    def redact_label(self, label: str) -> str:
        label = _CONTACT.sub(lambda found: "[address]" if found["address"] else found[0], label)
        return _replaced(label, sorted(self._spans(label, is_label=True)))

    def _spans(self, text: str, is_label: bool = False) -> Iterator[_Span]:
        guesses, was_name = self._strangers and not is_label, False
        for place in _places(text):
            word = place.word
            is_guessed = guesses and _looks_like_a_name(place, text, was_name)
            was_name = not word.unspaced and (is_guessed or self._is_name(place, text, is_label))
            if word.unspaced:
                yield from self._unspaced_spans(word, text)
            elif was_name:
                has_digits = not (is_label or place.gap_after) and place.after.form.isdigit()
                yield word.start, place.after.end if has_digits else word.end
            if self._is_whole_name(place):
                yield word.start, place.after.end

    def _is_name(self, place: _Place, text: str, is_label: bool) -> bool:
        word = place.word
        if word.form in PLAIN or len(word.form) < 2:
            if word.written.isupper() or not self._knows(surname(word.form)):
                return False
            if word.form in vocabulary.PRONOUN_LIKE:
                return word.written.istitle() and not place.opens_a_sentence
            return _reads_as_a_name(place, text)
        if word.form in ALSO_NAMES:
            in_prose = word.written.islower() and place.gap_before == place.gap_after == " "
            is_used = (is_label and not in_prose) or _reads_as_a_name(place, text)
            return is_used and self._knows(word.form)
        parts = set(map(folded, humps(word.written)))
        if any(map(self._knows, (base_forms(word.form) | parts) - PLAIN - ALSO_NAMES)):
            return True
        is_cut_short = not is_label and self._knows(nickname(word.form))  # not "Geo 101"
        return is_cut_short and _reads_as_a_name(place, text)

    def _is_whole_name(self, place: _Place) -> bool:
        """Whether the word and the next are a name together, however ordinary each is."""
        pair = place.word, place.after
        if not (place.after.form and _WITHIN_A_NAME.fullmatch(place.gap_after)):
            return False
        if place.gap_after == " " and any(w.written in ("a", "i", "I") for w in pair):
            return False
        first, second = (word.form for word in pair)
        is_plain = first in PLAIN or second in PLAIN
        if is_plain and place.gap_after in (", ", ". "):
            return False
        return self._knows(f"{first} {second}") or (not is_plain and self._knows(first + second))

    def _unspaced_spans(self, word: _Word, text: str) -> Iterator[_Span]:
        for start in range(word.start, word.end):
            titled = HONORIFIC.match(text, start + 1 + text.startswith(" ", start + 1))
            if titled and self._knows(surname(folded(text[start]))):
                yield start, start + 1
            if self._knows(opening(folded(text[start : start + 4]))):
                ends = range(start + 2, min(word.end, start + LONGEST_UNSPACED_NAME) + 1)
                yield from ((start, end) for end in ends if self._knows(folded(text[start:end])))


def _replaced(text: str, spans: list[_Span]) -> str:
    """Spans that overlap, or that are the parts of one name, become one."""
    pieces: list[str] = []
    done = 0
    for start, end in spans:
        if not pieces or text[done:start] not in ("", " ", "-", "_", ".", "'"):
            pieces += text[done:start], SOMEBODY
        done = max(done, end)
    return "".join(pieces) + text[done:]
