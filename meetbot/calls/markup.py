"""Undoes what mail, calendars and chat apps do to an invitation's text."""

import email
import html
import quopri
import re
from email.message import Message

_SAYS_QUOTED = re.compile(r"^content-transfer-encoding: *quoted-printable", re.I | re.M)
_LOOKS_QUOTED = re.compile(r"=\n|(?<!pwd)=3D|=[C-E][0-9A-F]=[89AB][0-9A-F]")
_NEVER_QUOTED = re.compile(r"=(?![0-9A-F]{2}|\n|\Z)|pwd=\n(?!=3D)")
_CALENDAR = re.compile(r"^(BEGIN:V|(DESCRIPTION|LOCATION|X-ALT-DESC|URL)[;:]\S)", re.M)
_IS_HTML = re.compile(r"</[a-z]+>|<w?br\b|<a\s", re.I)
_TAG = re.compile(r"<(/?[a-z][a-z0-9]*(?::[a-z]+)?)(?:\s[^<>]*|/)?>", re.I)
_HREF = re.compile(r"\shref\s*=\s*[\"']?([^\s\"'>]+)", re.I)
_INLINE = {"b", "code", "em", "font", "i", "span", "strong", "u", "wbr"}
_EMPHASIS = re.compile(r"(?<![^\s(:])(\*{1,3}|_{1,2}|`)([^\s*_`][^\n]{0,400}?)(?<!\s)\1(?![\w*;])")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]")
# Not NFKC, which would also turn some look-alike letters of a host into the real ones.
_WIDE = str.maketrans("\uff1a\uff08\uff09\u2010\u2011", ":()--") | {
    0xFF10 + digit: str(digit) for digit in range(10)
}


def _body(part: Message) -> str:
    content = part.get_payload(decode=True)
    if part.get_content_maintype() != "text" or not isinstance(content, bytes):
        return ""
    return content.decode(part.get_content_charset("utf-8"), "replace")


def _from_mail(text: str) -> str:
    """The text parts of a whole message, or a piece of one that is still quoted-printable."""
    try:
        message = email.message_from_bytes(text.encode())
        if message.is_multipart() or "content-transfer-encoding" in message:
            return "\n".join(map(_body, message.walk())).strip() or text
    except (LookupError, RecursionError, TypeError, ValueError):
        return text  # its headers make no sense, but its link may
    if _SAYS_QUOTED.search(text) or (_LOOKS_QUOTED.search(text) and not _NEVER_QUOTED.search(text)):
        return quopri.decodestring(text.encode()).decode(errors="replace")
    return text


def _in_place_of(tag: re.Match[str]) -> str:
    name = tag[1].lower().lstrip("/")
    if name == "a":
        return f" {target[1]} " if (target := _HREF.search(tag[0])) else " "
    return "" if name in _INLINE else "\n"


def _tidy(text: str) -> str:
    return re.sub(r"\r\n?|[\u2028\u2029]", "\n", _INVISIBLE.sub("", text))


def plain_text(text: str) -> str:
    text = _tidy(_from_mail(_tidy(text).strip()))
    if _CALENDAR.search(text):
        text = re.sub(r"\n[ \t]", "", text).replace("\\N", "\n")
    text = re.sub(r"\\([,;/_=&?])", r"\1", re.sub(r"(\\r)?\\n", "\n", text))
    if _IS_HTML.search(text):
        text = _TAG.sub(_in_place_of, text)
    # Only with a semicolon, or "&region=" in a link would become a trade mark sign.
    text = re.sub(r"&#?\w{1,8};", lambda m: html.unescape(m[0]), re.sub("&(amp;)+", "&", text))
    text = re.sub(r"[^\S\n]+", " ", _tidy(text).translate(_WIDE))
    text = re.sub(r"(?m)^[> ]+| $", "", text)
    return re.sub(r"\n{3,}", "\n\n", _EMPHASIS.sub(r"\2", text))
