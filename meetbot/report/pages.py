"""The HTML reports that meetbot has saved for a browser to open."""

import contextlib
import tempfile
from pathlib import Path

from meetbot.home import home, private_file

_TEMPORARY = "meetbot-report-"


def remove_pages(meeting_id: str) -> None:
    (home() / "reports" / f"{meeting_id}.html").unlink(missing_ok=True)
    for page in Path(tempfile.gettempdir()).glob(f"{_TEMPORARY}*/{meeting_id}.html"):
        with contextlib.suppress(OSError):
            page.unlink()
            page.parent.rmdir()


def save_page(meeting_id: str, page: str, personal: bool) -> Path:
    """A page with people's words or names in it is kept out of meetbot's home."""
    remove_pages(meeting_id)
    if personal:
        path = Path(tempfile.mkdtemp(prefix=_TEMPORARY), f"{meeting_id}.html")
        path.touch(mode=0o600)
    else:
        path = private_file(f"reports/{meeting_id}.html")
    path.write_text(page, "utf-8")
    return path.resolve()
