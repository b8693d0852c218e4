"""What was said and typed during a moment."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from meetbot.words.lines import Line
from meetbot.words.words import Words

LONGEST_QUOTE = 360  # holds a cue of 20 s whole
ENOUGH = 400  # characters of one moment's speech, or of its chat
MOST_QUOTES = 6
PASSAGE_SECONDS = 15.0  # shorter cues are joined, so that a quote reads as a sentence
MARGIN = 60  # characters kept before the point at which a cue is entered, as speech is uneven


class Quote(NamedTuple):
    t: float
    source: Literal["said", "chat"]
    text: str


def _excerpt(text: str, first: int = 0) -> str:
    """Cut between words where there are any."""
    rest = text[first:]
    if first:
        head, _, tail = rest.partition(" ")
        rest = "…" + (tail if tail and len(head) < MARGIN else rest)
    if len(rest) <= LONGEST_QUOTE:
        return rest
    whole_words = rest[:LONGEST_QUOTE].rpartition(" ")[0]
    return (whole_words if 2 * len(whole_words) > LONGEST_QUOTE else rest[:LONGEST_QUOTE]) + "…"


def _passages(lines: Iterable[Line]) -> Iterator[Line]:
    passage: Line | None = None
    for line in lines:
        if not passage:
            passage = line
        elif line.speaker == passage.speaker and line.end - passage.start <= PASSAGE_SECONDS:
            passage = passage._replace(end=line.end, text=f"{passage.text} {line.text}")
        else:
            yield passage
            passage = line
    if passage:
        yield passage


def _from(t: float, passage: Line, words: Words, whole_up_to: int) -> Quote:
    """A cue that is too long to quote whole is entered at about `t`, as if spoken evenly."""
    text = words.redact(passage.text)  # before it is cut, as half a name is not recognised
    if len(text) > whole_up_to and passage.start < t < passage.end:
        seconds = passage.end - passage.start
        first = max(0, int(len(text) * (t - passage.start) / seconds) - MARGIN)
        return Quote(passage.start + seconds * first / len(text), "said", _excerpt(text, first))
    return Quote(passage.start, "said", _excerpt(text))


def _enough_of(quotes: Iterable[Quote]) -> list[Quote]:
    taken: list[Quote] = []
    for quote in quotes:
        taken.append(quote._replace(t=max(0.0, quote.t)))
        if len(taken) == MOST_QUOTES or sum(len(one.text) for one in taken) >= ENOUGH:
            break
    return taken


def quotes_of(words: Words, start: float, end: float, lead_in: float = 0.0) -> list[Quote]:
    """Speech from the cue in which the moment begins, and then the chat.

    The last words of the `lead_in` seconds before it come first, and never crowd out its own.
    """
    since = start - lead_in
    spoken = [line for line in words.spoken if line.text and line.end > since and line.start < end]
    before = list(_passages(line for line in spoken if line.end <= start))[-1:]
    during = _passages(line for line in spoken if line.end > start)
    typed = [line for line in words.typed if line.text and since <= line.start <= end]
    return [
        *_enough_of(_from(since, passage, words, 2 * MARGIN) for passage in before),
        *_enough_of(_from(start, passage, words, LONGEST_QUOTE) for passage in during),
        *_enough_of(Quote(one.start, "chat", _excerpt(words.redact(one.text))) for one in typed),
    ]
