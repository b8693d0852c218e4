"""Finds the links in plain text, whole and with nothing stuck to them."""

import re
from urllib.parse import SplitResult, urlsplit

from meetbot.calls.wrappers import wrapped_in

MOST_WRAPPERS = 8
_BETWEEN_WORDS = re.compile(
    r"[\s<>|\"'`()\[\]{}«»\u2013-\u2015\u2018-\u2026\u3001\u3008-\u3011\uff0c]+|[,;](?=https?://)"
)
_SCHEME = re.compile(r"(https?|zoommtg|zoomus):/{1,2}", re.IGNORECASE | re.ASCII)
_LABEL = re.compile(r"^\W*(\w+:(?!//))?")
_HOST = re.compile(r"\.[a-z]{2,}/")
_FIRST_WORD = re.compile(r"[\w%&=?/.;!$*#+-]+", re.ASCII)
# What shows that a line break fell within a link. It is sought in "end of line\nnext word".
_BROKEN = re.compile(
    r"(?:/[jsw]/|[?&]|[?&]pwd=|%\w?)\n|/[jsw]\n/|pwd\n="
    r"|\n(?:[?&]|\w{0,2}\??p?w?d=|/?[jsw]/\d|.*(?:%[0-9A-F]{2}|&[a-z]+=|__;|\?pwd=))"
    r"|pwd=[\w-]*\n[\w-]*\.\d\W?\Z|pwd=[\w-]*\.\n\d\Z"
    r"|pwd=(?=[\w\n]{33}\W?\Z)\w+\n\w+"  # Zoom's coded passcode has 32 characters
    r"|/j/(?=[\d\n]{10,12}\Z)\d+\n\d+"
    r"|google\.com/(?=[a-z\n-]{13}\W?\Z)[a-z-]*\n[a-z-]+"
)


def _continues(line: str, following: str) -> bool:
    end, start = _BETWEEN_WORDS.split(line.rpartition(" ")[2])[-1], _FIRST_WORD.match(following)
    if not (start and _HOST.search(f"{end}/")) or "/" not in end:
        return False
    is_link = _SCHEME.match(following) or re.match(r"[\w.-]+\.[a-z]{2,}/", following)
    is_prose = following[start.end() :].startswith((" ", ":")) and start[0].isalnum()
    return not (is_link or is_prose) and bool(_BROKEN.search(f"{end[-80:]}\n{start[0][:200]}"))


def _rejoined(text: str) -> str:
    """With the links mended that a mail program broke across lines."""
    text = re.sub(r"<https?://[^<> ]+>", lambda link: link[0].replace("\n", ""), text)
    lines = [""]
    for line in text.split("\n"):
        if _continues(lines[-1][-2000:], line):
            lines[-1] += line
        else:
            lines.append(line)
    return "\n".join(lines)


def _link(word: str) -> SplitResult | None:
    scheme = _SCHEME.search(word)
    # A scheme within another link's path or query starts no link of its own.
    if scheme and not re.search(r"\.[a-z]+[/?]|://", word[: scheme.start()], re.IGNORECASE):
        word = f"{scheme[1]}://{word[scheme.end() :]}"
    elif "://" not in word.partition("?")[0]:
        word = f"https://{_LABEL.sub('', word)}"
    # Chinese and Japanese put no space after a link.
    address = re.match(r"[^/]*//[^/]*[!-~]*", word)
    try:
        parts = urlsplit(address[0].rstrip(".,;:!?*~\\") if address else "")
    except ValueError:
        return None
    # A user, a port or a backslash can make a browser go elsewhere than the host suggests.
    host = re.fullmatch(r"([a-zA-Z0-9.-]+\.[a-zA-Z][a-zA-Z0-9-]+)(:443)?", parts.netloc)
    return parts._replace(netloc=host[1].lower()) if host else None


def _unwrapped(word: str) -> SplitResult | None:
    for _ in range(MOST_WRAPPERS + 1):
        link = _link(word)
        if not link or not (inner := wrapped_in(link)):
            return link
        word = inner.strip()
    return None


def links_in(text: str) -> list[SplitResult]:
    words = (word for word in _BETWEEN_WORDS.split(_rejoined(text)) if "/" in word)
    return [link for link in map(_unwrapped, words) if link]
