"""What an answer in a form means: a number, or a step on a scale of words."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

_NO_ANSWER = {
    *("", "-", "\u2013", "\u2014", "n/a", "#n/a", "na", "nan", "none", "null", "absent"),
    *("not applicable", "no answer", "no response", "no opinion", "prefer not to say"),
    *("don't know", "i don't know"),
}
_PLAIN = re.compile(
    r"(\d{1,9}(?:[.,]\d{1,20})?|[.,]\d{1,20}) ?"
    r"(?:(%)|(?:/|out of|of) ?(\d{1,3})(?:\.0+)?|stars?|[★⭐]+)?"
)
_LABELLED = re.compile(
    r"(\d{1,2}) ?(?:[-\u2013\u2014=:()]|\. ) ?[^\W\d]\D*|[^\W\d][^\d(]*\((\d{1,2})\)"
)
_STARS = re.compile(r"([★⭐]{1,10})(☆{0,9})")
# Each has its opposite, for a scale that runs both ways.
_QUALITIES = {
    "satisfied": "dissatisfied|unsatisfied",
    "engaged": "disengaged|unengaged",
    "engaging": "unengaging|boring",
    "attentive": "inattentive|distracted",
    "focused": "unfocused|distracted",
    "interesting": "uninteresting|boring",
    "interested": "uninterested|bored",
    "clear": "unclear|confusing",
    "likely": "unlikely",
    "helpful": "unhelpful",
    "useful": "useless",
    "effective": "ineffective",
    "confident": "unconfident",
    "well": "poorly|badly",
}
_GOOD = f"({'|'.join(_QUALITIES)})"
_BAD = f"({'|'.join(_QUALITIES.values())}|not {_GOOD})"
_MIDDLE = r"neutral|undecided|unsure|not sure|neither \w+ n?or \w+"
_FULLY, _PARTLY = "(strongly|completely|totally)", "(somewhat|slightly|partly|mostly|tend to)"
_AGREE = "agree|de acuerdo|d'accord|concordo|stimme zu|setuju"
_STRONGLY_AGREE = (
    f"{_FULLY} agree|agree strongly|(totalmente|muy) de acuerdo|tout à fait d'accord"
    "|concordo (totalmente|plenamente)|stimme (voll|völlig|voll und ganz) zu|sangat setuju"
)
_DISAGREE = "disagree|en desacuerdo|pas d'accord|discordo|stimme nicht zu|tidak setuju"
_STRONGLY_DISAGREE = (
    f"{_FULLY} disagree|disagree strongly|(totalmente|muy) en desacuerdo|pas du tout d'accord"
    "|discordo totalmente|stimme (überhaupt|gar) nicht zu|sangat tidak setuju"
)
_NEITHER = (
    f"{_MIDDLE}|ni de acuerdo,? ni en desacuerdo|neutre|neutro|indiferente|teils.teils|netral"
)
_FAIR = "fair|average|ok|okay|neutral|satisfactory"
# Each runs from low to high in even steps. The first that has all of a column's words is used.
_WORD_SCALES = [
    [re.compile(step) for step in steps]
    for steps in (
        ("no|false|disengaged|not engaged", "yes|true|engaged"),
        (_STRONGLY_DISAGREE, _DISAGREE, _NEITHER, _AGREE, _STRONGLY_AGREE),
        (_STRONGLY_DISAGREE, f"{_PARTLY} disagree", _NEITHER, f"{_PARTLY} agree", _STRONGLY_AGREE),
        (
            *(_STRONGLY_DISAGREE, _DISAGREE, f"{_PARTLY} disagree", _NEITHER),
            *(f"{_PARTLY} agree", _AGREE, _STRONGLY_AGREE),
        ),
        (f"very {_BAD}", _BAD, _MIDDLE, _GOOD, f"very {_GOOD}"),
        (
            *(f"(very|extremely) {_BAD}", f"somewhat {_BAD}", _MIDDLE),
            *(f"somewhat {_GOOD}", f"(very|extremely) {_GOOD}"),
        ),
        (
            f"not at all( {_GOOD})?|not {_GOOD}( at all)?",
            f"(slightly|a little|not so|not very)( {_GOOD})?",
            f"(moderately|somewhat|fairly)( {_GOOD})?",
            f"very( {_GOOD})?",
            f"extremely( {_GOOD})?",
        ),
        ("very (poor|bad)|terrible", "poor|bad|below average", _FAIR, "good", "very good"),
        ("very (poor|bad)|terrible", "poor|bad|below average", _FAIR, "good", "excellent"),
        ("poor", _FAIR, "good", "very good", "excellent"),
        ("never", "rarely|seldom", "sometimes", "often|usually", "always"),
        ("low", "medium|moderate|average", "high"),
        ("very low", "low", "medium|moderate|average|neutral", "high", "very high"),
        ("no", "maybe|somewhat|partly", "yes"),
    )
]
_ANY_WORD = re.compile("|".join(step.pattern for steps in _WORD_SCALES for step in steps))


class Number(NamedTuple):
    value: float
    top: float | None = None
    """What it is out of, if the answer says."""


def _folded(answer: str) -> str:
    return answer.casefold().replace("\u2019", "'").replace("\ufe0f", "").rstrip(".!")


def is_blank(answer: str) -> bool:
    return _folded(answer) in _NO_ANSWER


@lru_cache(maxsize=1024)
def number_in(answer: str) -> Number | None:
    """Such as "3,5", "4/5", "80%", "4 - Agree" or four stars."""
    text = _folded(answer)
    if plain := _PLAIN.fullmatch(text):
        top = 100.0 if plain[2] else float(plain[3]) if plain[3] else None
        # A Google form that is a quiz with no points gives everybody "0 / 0".
        return None if top == 0 else Number(float(plain[1].replace(",", ".")), top)
    if labelled := _LABELLED.fullmatch(text):
        return Number(float(labelled[1] or labelled[2]))
    if stars := _STARS.fullmatch(text):
        return Number(len(stars[1]), len(text) if stars[2] else None)
    step, _, word = text.partition(" ")
    return Number(float(step)) if re.fullmatch(r"\d\d?", step) and is_scale_word(word) else None


@lru_cache(maxsize=1024)
def is_scale_word(answer: str) -> bool:
    return bool(_ANY_WORD.fullmatch(_folded(answer)))


def is_rating(answer: str) -> bool:
    return number_in(answer) is not None or is_scale_word(answer)


def steps_of(words: Collection[str]) -> tuple[dict[str, int], int] | None:
    """Each word's step from 0, and the highest step, if the words are all of one scale."""
    for steps in _WORD_SCALES:
        found = {}
        for word in words:
            fitting = [n for n, step in enumerate(steps) if step.fullmatch(_folded(word))]
            if not fitting:
                break
            found[word] = fitting[0]
        else:
            return found, len(steps) - 1
    return None
