"""The ways in which a name may be written in running text."""

import itertools
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from meetbot.individuals.names import bare
from meetbot.individuals.vocabulary import PLAIN, PLAIN_NAMES, ROLES

LONGEST_NAME, MOST_WORDS = 200, 12
SHORTEST_HANDLE = 5  # an initial with a shorter surname spells too many ordinary words
SHORTEST_STEM = 3
NICKNAME_LENGTHS = (3, 4, 5)

# Thai, Lao, Burmese, Khmer, kana, Han and Hangul, where no space need follow a name.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc\u3400-\u9fff"
    "\uac00-\ud7a3\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003134f"
)
_INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060"
_MARKS = "".join(c for c in map(chr, range(0x300, 0xE00)) if unicodedata.category(c)[0] == "M")
_LETTER = rf"[^\W\d_{_UNSPACED}]"
WORD = re.compile(
    rf"(?P<unspaced>[{_UNSPACED}]+)|{_LETTER}(?:{_LETTER}|[{_MARKS}{_INVISIBLE}])*+|\d+"
)
HONORIFIC = re.compile(
    "老师|老師|同学|同學|先生|教授|小姐|さん|くん|ちゃん|君|様|선생님|교수님|님|씨"
)
_AROUND_A_NAME = re.compile(rf"{HONORIFIC.pattern}|[的の의]$")
_PRONOUNS = re.compile(
    r"\b(?:s?he|they)(?:\s?[/|,]\s?(?:hers?|hi[ms]|the[my]|s?he|ell?[ae])\b)+", re.I
)
_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_AFFILIATION = re.compile(r"[,|(\[]|\s[-\u2013\u2014@]\s")
_ACRONYM = re.compile(r"\b[A-Z]{3,6}\b")
_STRETCHED = re.compile(r"(.)\1{2,}")
_UNACCENTED = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"} | dict.fromkeys(_INVISIBLE)
)
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_CYRILLIC = "абвгдежзиклмнопрстуфхцчшщъыьэюяіє"
_IN_LATIN = "a,b,v,g,d,e,zh,z,i,k,l,m,n,o,p,r,s,t,u,f,kh,ts,ch,sh,shch,,y,,e,yu,ya,i,ye"
_ROMANISED = str.maketrans(dict(zip(_CYRILLIC, _IN_LATIN.split(","), strict=True)))
# The endings of cases in Russian, Ukrainian and Greek.
_ENDING = re.compile("(?:[оеы]м|[аеиоуыьюяі]{1,2}|[αηο]σ|ου|[αηοε])$")  # noqa: RUF001
_PREFIXES = "وبلفולבשמה"  # "and", "to" and the like, in Arabic and Hebrew


@lru_cache(65536)
def folded(word: str) -> str:
    """A word as it is compared."""
    return unicodedata.normalize("NFC", bare(bare(word))).translate(_UNACCENTED)


def humps(word: str) -> list[str]:
    """The parts of "AdaAlder"."""
    return _CAMEL.split(word)


def _stem(word: str) -> str:
    stem = _ENDING.sub("", word)
    return stem if len(stem) >= SHORTEST_STEM else word


def base_forms(word: str) -> set[str]:
    """What a folded word may be an inflected, stretched or transliterated form of."""
    forms = {word, _STRETCHED.sub(r"\1", word), _STRETCHED.sub(r"\1\1", word)}
    if len(word) > SHORTEST_STEM:
        forms.add(word.removesuffix("s"))
        forms.add(word[1:] if word[0] in _PREFIXES else word)
    if not word.isascii():
        forms |= {_stem(word), word.translate(_ROMANISED), _stem(word).translate(_ROMANISED)}
    return forms


def opening(text: str) -> str:
    """The spelling which says that a name in an unspaced script begins like this text."""
    return f"{text[:2]}-"


def surname(short: str) -> str:
    """The spelling of a name such as 王 or He, which only its sentence can show to be one."""
    return f"{short}+"


def nickname(start: str) -> str:
    """The spelling of a first name cut short, which is a name only where it is used as one."""
    return f"{start}."


def _unspaced(runs: list[str]) -> Iterator[str]:
    parts = [part for run in runs for part in _AROUND_A_NAME.split(run) if part]
    parts = [part for part in parts if part not in PLAIN]
    found = {*parts, "".join(parts), "".join(reversed(parts))}
    for part in parts:
        yield surname(part[0])
        if len(part) in (3, 4, 5):  # a whole name, written with no space
            found |= {part[-2:], part[:2], part[2:]}
    for name in found:
        if len(name) > 1:
            yield from (name, opening(name))


def _spaced(written: list[str]) -> Iterator[str]:
    for word in written:
        for one in {folded(word), folded(word.casefold().translate(_UMLAUTS))} - PLAIN:
            if len(one) > 1 and not one.isdigit():
                latin = one.translate(_ROMANISED)
                yield from (one, _stem(one), latin)
                if latin != one:
                    yield re.sub("i$", "y", latin.replace("iya", "ia"))
    words = list(map(folded, written))
    yield from (surname(folded(w)) for w in written if w.istitle() and folded(w) in PLAIN_NAMES)
    for first, second in itertools.pairwise(words):
        if first in ROLES and (len(second) == 1 or second.isdigit()):
            yield f"{first} {second}"
    named = [word for word in words if word not in PLAIN and len(word) > 1 and word.isalpha()]
    for pair in {*itertools.pairwise(words), *itertools.combinations(named[:3], 2)}:
        if any(word in named for word in pair) and not any(map(str.isdigit, pair)):
            for first, second in (pair, pair[::-1]):
                yield f"{first} {second}"
                handles = first + second, first[0] + second, first + second[0]
                yield from (one for one in handles if len(one) >= SHORTEST_HANDLE)
    for first_name in named[:1]:
        yield from (nickname(first_name[:n]) for n in NICKNAME_LENGTHS if n < len(first_name) - 1)
    if len(named) > 1:
        yield "".join(words)


def _without_trimmings(name: str) -> str:
    """Without pronouns, an address's domain, or the initials of an employer after a whole name."""
    name = re.sub(
        r"['\u2019]s\b|(?<=\w)@[\w.-]+\.\w+", " ", _PRONOUNS.sub(" ", name[:LONGEST_NAME])
    )
    own, *rest = _AFFILIATION.split(name, 1)
    is_whole = sum(word.istitle() and folded(word) not in PLAIN for word in own.split()) > 1
    return f"{own} {_ACRONYM.sub(' ', rest[0])}" if rest and is_whole else name


def spellings(name: str) -> set[str]:
    """Folded words, pairs of words and handles. A name of ordinary words alone has none."""
    found = list(itertools.islice(WORD.finditer(_without_trimmings(name)), MOST_WORDS))
    words = [word[0] for word in found if not word["unspaced"]]
    parted = [part for w in words for part in ([w] if folded(w) in PLAIN else humps(w))]
    runs = [folded(word[0]) for word in found if word["unspaced"]]
    return {*_spaced(words), *_spaced(parted[:MOST_WORDS]), *_unspaced(runs)}
