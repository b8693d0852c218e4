"""The links that calendars and mail filters put around a link. They are read, never opened."""

import base64
import itertools
import re
import string
from urllib.parse import SplitResult, parse_qs, unquote

# By host, the parameters that may hold the link.
_IN_QUERY = {
    r"(www\.)?google\.(com|(com?\.)?[a-z]{2})|www\.youtube\.com": ("q", "url"),
    r"accounts\.google\.com": ("continue",),
    r"([\w-]+\.)+safelinks\.protection\.(outlook\.com|office365\.us)": ("url",),
    r"statics\.teams\.cdn\.office\.net|[\w-]+\.trendmicro\.com": ("url",),
    r"slack-redir\.net|www\.linkedin\.com": ("url",),
    r"linkprotect\.cudasvc\.com": ("a",),
    r"clicktime\.symantec\.com|protect2?\.fireeye\.com|lm?\.(facebook|messenger)\.com": ("u",),
}
_PROOFPOINT = re.compile(r"urldefense(\.proofpoint)?\.(com|us)")
_CHECK_POINT = re.compile(r"protect\.checkpoint\.com|url\.avanan\.click")
_RUN_LENGTHS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "-_"


def _proofpoint_v3(rest: str) -> str:
    """Each * stands for a character that is kept after the link, and **A for two, **B three..."""
    link, _, trailer = rest.partition("__;")
    try:
        kept = iter(base64.urlsafe_b64decode(trailer.partition("!")[0] + "==").decode())
    except ValueError:
        return ""

    def restored(run: re.Match[str]) -> str:
        return "".join(itertools.islice(kept, _RUN_LENGTHS.index(run[1]) + 2 if run[1] else 1))

    return re.sub(r"\*(?:\*([A-Za-z0-9_-]))?", restored, link.removesuffix("__"))


def wrapped_in(link: SplitResult) -> str | None:
    """What a wrapper holds, or None for any other link."""
    host, query = link.netloc, parse_qs(link.query)
    rest = link._replace(scheme="", netloc="").geturl()
    if _PROOFPOINT.fullmatch(host):
        if rest.startswith("/v3/__"):
            return _proofpoint_v3(rest.removeprefix("/v3/__"))
        inner = query.get("u", [""])[0]
        if rest.startswith("/v2/"):
            return unquote(inner.replace("-", "%").replace("_", "/"))
        return inner
    if _CHECK_POINT.fullmatch(host):
        return rest.partition("/___")[2].rpartition("___")[0]
    if host == "secure-web.cisco.com":
        return unquote(link.path.rpartition("/")[2])
    for hosts, keys in _IN_QUERY.items():
        if re.fullmatch(hosts, host):
            return next((query[key][0] for key in keys if key in query), None)
    return None
