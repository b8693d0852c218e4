"""A still picture from a file."""

import warnings
from pathlib import Path

import cv2
import numpy as np
import PIL.Image

from meetbot.errors import MeetbotError
from meetbot.geometry import Image
from meetbot.sources.source import check_size

MOST_MEGABYTES = 250


def read_picture(path: Path) -> Image:
    if not path.is_file():
        raise MeetbotError(f"{path} is not a file. Check the path.")
    if path.stat().st_size > MOST_MEGABYTES * 1e6:
        raise MeetbotError(
            f"{path} is over {MOST_MEGABYTES} MB, too large for a picture. Check it."
        )
    unreadable = MeetbotError(f"{path} is not a picture, or is damaged. Save it as PNG or JPEG.")
    try:
        # Reads only the header, so that a huge picture is refused before it is unpacked.
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(path) as header:
            check_size(str(path), *header.size)
    except PIL.Image.DecompressionBombError:
        raise MeetbotError(f"{path} is far beyond the limit of 8K. Scale it down.") from None
    except OSError:
        raise unreadable from None
    picture = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
    if picture is None:
        raise unreadable
    return picture
