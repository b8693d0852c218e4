"""The HTML reports that meetbot has saved for a browser to open."""

import contextlib
import logging
import os
import tempfile
from pathlib import Path

from meetbot.home import home, private_file, write_private

log = logging.getLogger(__name__)

_TEMPORARY = "meetbot-report-"
_USUAL_TEMPORARY = ("/tmp", "/var/tmp")


def _temporary_pages(meeting_id: str, note: Path) -> set[Path]:
    """Where the note says. Release 0.1.0 left no note, so the usual folders are searched too."""
    folders = {tempfile.gettempdir(), *_USUAL_TEMPORARY}
    if note.exists():
        folders.add(os.fsdecode(note.read_bytes()))
    return {p for one in folders for p in Path(one).glob(f"{_TEMPORARY}*/{meeting_id}.html")}


def remove_pages(meeting_id: str) -> None:
    note = home() / "reports" / f"{meeting_id}.where"
    note.with_suffix(".html").unlink(missing_ok=True)
    for page in _temporary_pages(meeting_id, note):
        try:
            page.unlink(missing_ok=True)
        except OSError as error:
            log.warning("%s could not be erased: %s. Delete it yourself.", page, error.strerror)
        with contextlib.suppress(OSError):
            page.parent.rmdir()
    note.unlink(missing_ok=True)


def save_page(meeting_id: str, page: str, personal: bool) -> Path:
    """A page with people's words or names in it is kept out of meetbot's home."""
    remove_pages(meeting_id)
    if personal:
        # Whoever erases it may have another temporary folder.
        folder = Path(tempfile.gettempdir()).resolve()
        write_private(private_file(f"reports/{meeting_id}.where"), os.fsencode(folder))
        path = Path(tempfile.mkdtemp(prefix=_TEMPORARY, dir=folder), f"{meeting_id}.html")
    else:
        path = private_file(f"reports/{meeting_id}.html")
    write_private(path, page.encode())
    return path.resolve()
