"""What the heading of a column in a file of ratings says that it holds."""

import re

# The likeliest first.
RATINGS = [
    re.compile(word)
    for word in (
        r"(?<![a-z])rating",
        r"engag",
        r"underst[ao]",
        r"attenti",
        r"(?<![a-z])rate(?![a-z])",
        r"score",
    )
]
_FIRST_NAME = re.compile(r"(first|given|fore|vor) ?name|pr[ée]nom|^nombres?$")
_LAST_NAME = re.compile(r"(last|family|sur|nach) ?name|^nom( de famille)?$|apellido|sobrenome")
_NAMES = [
    re.compile(words)
    for words in (
        r"(?<!user)name|\b(nom|nombre|nome|naam|nama|namn|navn|имя|фио)\b|氏名|名前|姓名|이름",
        r"^(?!.*(\bid\b|number|mail)).*(student|participant|person|learner|pupil|attendee|respondent)",
        r"student|participant|person|learner|pupil|attendee|respondent|username",
    )
]
_NOT_A_RESPONDENT = (
    "event|course|class|lesson|lecture|module|subject|meeting|session|webinar|workshop|topic|poll"
    "|survey|form|quiz|file|school|team|group|project|company|teacher|tutor|instructor|lecturer"
    "|professor|faculty|trainer|speaker|presenter|host"
)
_OTHER_NAME = re.compile(
    rf"({_NOT_A_RESPONDENT})('?s)? ?name|name of (the |your |this )?({_NOT_A_RESPONDENT})"
)
_RECORD_KEEPING = re.compile(
    r"^(#|no\.?|nr\.?|n°|s\.? ?no\.?|row|index|class|room|day|lesson|session|level|period|total)$"
    r"|^(?=\S+( \S+){0,2}$).*\b(id|age|year|time|timestamp|date|e-?mail|phone|number|no|group"
    r"|section|week|minutes|duration|points|grade|semester|count|responses|questions)\b"
    r"|^(points|feedback) - |\[(score|feedback)\]$|^total score$"
    r"|how (many|old)|(what|which) (year|grade|group|section)|your (age|year|grade|student)"
)
_REMARKS = re.compile(r"comment|suggest|explain|\bwhy\b|anything|\bany\b|^feedback$|^notes?$")


def folded(heading: str) -> str:
    return heading[:300].casefold().replace("_", " ").replace("\u2019", "'").strip()


def is_record_keeping(heading: str) -> bool:
    """Whether its numbers count or identify something, and rate nothing."""
    return bool(_RECORD_KEEPING.search(folded(heading)))


def invites_remarks(heading: str) -> bool:
    return bool(_REMARKS.search(folded(heading)))


def names_a_rating(heading: str) -> bool:
    return any(word.search(folded(heading)) for word in RATINGS)


def name_columns(headings: list[str]) -> list[int]:
    """Where the respondent's name is: in one column, or as a first and a last name."""
    heads = ["" if _OTHER_NAME.search(head) else head for head in map(folded, headings)]

    def first(words: re.Pattern[str]) -> list[int]:
        return [n for n, head in enumerate(heads) if words.search(head)][:1]

    given, family = first(_FIRST_NAME), first(_LAST_NAME)
    if given and family and given != family:
        return given + family
    name = next(filter(None, map(first, _NAMES)), [])
    # "Name, Surname", or in German "Name, Vorname".
    others = [n for n, head in enumerate(heads) if head == "name"][:1]
    return given + others + family if others and (given or family) else name or given or family


def familiarity(row: list[str]) -> int:
    """How much it is like a header, from 0 to 3. "Student A" is a person, not a heading."""
    cells = [cell for cell in row if not re.fullmatch(r"\w+ (\w|\d+)", cell)]
    asks = any(
        cell.endswith("?") or names_a_rating(cell) or is_record_keeping(cell) for cell in cells
    )
    return (2 if name_columns(cells) else 0) + (1 if asks else 0)
