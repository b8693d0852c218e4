"""The row that opens a message in Zoom's chat files, after its time: who wrote, and to whom."""

import re
import tomllib
from collections.abc import Iterable
from importlib.resources import files
from typing import NamedTuple

from meetbot.words.lines import squeezed

LONGEST_HEADER = 300  # two names of 128 characters, and Zoom's words
WORDING = tomllib.loads(files("meetbot.words").joinpath("zoom_wording.toml").read_text("utf-8"))


def any_of(phrases: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(phrases, key=len, reverse=True)))})"


_COLON = r" ?(?::(?=\s|$)|\uff1a)"
_END = re.compile(_COLON)
_FROM = any_of(filter(None, WORDING["from"]))
_OPENING = re.compile(rf"\s*({_FROM}):?\s+")
_SPACED_OPENING = re.compile(r"\s+[^\W\d]+  (?=\S)")
_TO = {word: re.compile(rf"\s{any_of(to)}\s", re.I) for word, to in WORDING["from"].items()}
_SPACED_TO = re.compile(r"\s\s\S{1,12}\s\s")
_TO_EVERYBODY = re.compile(rf"\s(\S+)\s+{any_of(WORDING['everybody'])}\s?{_COLON}", re.I)
_GROUP = re.compile(any_of(WORDING["groups"]), re.I)
_PRIVATE = re.compile(rf"[(\uff08]{any_of(WORDING['private'])}[)\uff09]\s*[:\uff1a]", re.I)
_BRACKETS = re.compile(r"(?<=\S)[(\uff08][^()\uff08\uff09]{1,40}[)\uff09]$")
_CLOUD = re.compile(r"\t(\S[^\t]{0,200}?):(?:\t|$)")
_CLOUD_WITH_SPACES = re.compile(r"\s+(\S.{0,200}?)(?<! ):(?:\s\s+|\t)(?=\S)")
_CLOUD_WITH_ONE_SPACE = re.compile(r"\s+([^\s:][^:]{0,200}?)(?<! ): (?=\S)")
_STRAY = re.compile(
    rf"\d[:.]\d\d(?:(?: ?[AP]M)?\]?\s{{1,9}}{_FROM}\s[^:]{{1,300}}:|\t[^\t]{{1,200}}:\t)"
)


class Header(NamedTuple):
    names: tuple[str, ...]
    """The sender first."""
    text: str | None = None
    """What follows on the row. None unless the message is plainly public."""
    is_local: bool = True


def _not_public(head: str, to: re.Pattern[str]) -> Header:
    if marker := _PRIVATE.search(head):
        head = head[: marker.start()]
    elif receiver := to.search(head):
        end = _END.search(head, receiver.end())
        head = head[: end.start()] if end else head
    else:
        head = _END.split(head, maxsplit=1)[0]
    names = (_SPACED_TO if _SPACED_TO.search(head) else to).split(_BRACKETS.sub("", head.strip()))
    return Header(tuple(squeezed(name) for name in names if not _GROUP.search(name)))


def _ends_a_header(text: str, to: re.Pattern[str], is_old: bool) -> bool:
    """Whether what seems to be a message is the rest of a header, after a colon in a name."""
    receiver = to.search(f" {text}")
    if not (receiver and (end := _END.search(text, receiver.end() - 1))):
        return False
    name = text[receiver.end() - 1 : end.end() - 1].lstrip()
    if not is_old:
        return name.endswith((" ", ")", "\uff09")) or not text[end.end() :].strip()
    # Old clients put a space before the colon, and so do people who write French.
    is_name = not name[:1].islower() or _BRACKETS.search(name.rstrip()) or _GROUP.search(name)
    return name.endswith(" ") and bool(is_name)


def _cloud(rest: str, form: re.Pattern[str]) -> Header | None:
    if not (found := form.match(rest)):
        return None
    name, text = squeezed(found[1]), rest[found.end() :]
    opening = _OPENING.match(name)
    if opening and _TO[opening[1]].search(name):  # "De La Cruz" is a name
        return None
    if _TO[""].search(name) and (name.endswith(")") or _GROUP.search(name) or not text):
        return None
    return None if _TO_EVERYBODY.search(f"{name}:") else Header((name,), text, is_local=False)


def _local(rest: str) -> Header | None:
    known = _OPENING.match(rest)
    opening = known or _SPACED_OPENING.match(rest)
    body = rest[opening.end() :] if opening else rest.lstrip()
    head, to = body[:LONGEST_HEADER], _TO[known[1] if known else ""]
    if _PRIVATE.search(head):
        return _not_public(head, to)

    if found := _TO_EVERYBODY.search(head):
        sender = head[: found.start()]
        # The word before the receiver may be any, unless a known one stands earlier.
        is_receiver = to.fullmatch(f" {found[1]} ") or not to.search(f"{sender} ")
        is_quoted = " : " in sender and not to.search(f" {found[1]} ")
        earlier = to.search(sender) or _SPACED_TO.search(sender)
        if is_receiver and not is_quoted and not (earlier and _END.search(sender, earlier.end())):
            return Header((squeezed(sender),), body[found.end() :])

    sender, colon, text = f"{head} ".partition(" : ")
    is_old = rest[:2].isspace()
    # Where Zoom sets its words off with two spaces, a "to" between single ones is in a name.
    is_spaced = is_old and colon and _SPACED_OPENING.match(rest)
    has_receiver = _BRACKETS.search(sender) or _GROUP.search(sender) or not is_spaced
    if _SPACED_TO.search(sender) or (has_receiver and to.search(sender)):
        is_header = _END.search(head) if opening else body.endswith(":")
        return _not_public(head, to) if is_header else None
    if not (opening and colon):
        return None
    # Old clients name no receiver for a public message.
    is_english = known and known[1] == "From"
    has_unknown_marker = not is_english and _BRACKETS.search(sender) and sender.count(" ") > 1
    if has_unknown_marker or _ends_a_header(text, to, is_old):
        return _not_public(head, to)
    return Header((squeezed(sender),), body[len(sender) + len(colon) :])


def read_header(rest: str) -> Header | None:
    """None for what is not surely a header."""
    if not _PRIVATE.search(rest, endpos=LONGEST_HEADER):
        cloud = _cloud(rest, _CLOUD)
        if cloud and (cloud.text or not _OPENING.match(rest)):
            return cloud
    return _local(rest)


def read_loose_header(rest: str, file_has_tabs: bool) -> Header | None:
    """A cloud file's, whose tabs have become spaces. In any other file this could be private."""
    if rest.partition(":")[0].endswith(" "):
        return None
    if header := _cloud(rest, _CLOUD_WITH_SPACES):
        return header
    header = None if file_has_tabs else _cloud(rest, _CLOUD_WITH_ONE_SPACE)
    return None if header and _TO[""].search(header.names[0]) else header


def names_in(rest: str) -> tuple[str, ...]:
    """Whoever a header may name, though it is not understood."""
    head = rest[:LONGEST_HEADER]
    opening = _OPENING.match(head)
    head = head[opening.end() :] if opening else head
    return _not_public(head, _TO[""]).names if _END.search(head) else ()


def stray_header_in(row: str) -> int | None:
    """Where a header begins that has lost its place at the row's start, or its time."""
    if ":" not in row and "\uff1a" not in row:
        return None
    if stray := _STRAY.search(row):
        before = row[: stray.start()].rstrip("0123456789:.-[")
        return 0 if before[-1:].isspace() else len(before)  # a date may stand before a space
    if _PRIVATE.search(row):
        return 0
    opening = None if row[:1].isspace() else _OPENING.match(row)
    is_header = opening and row.endswith(":") and _TO[opening[1]].search(row)
    return 0 if is_header else None
