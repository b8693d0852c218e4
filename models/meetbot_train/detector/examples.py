"""Pictures with face boxes: from WIDER FACE's annotations, or portraits that BlazeFace labels."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from meetbot.errors import MeetbotError
from meetbot.faces.reader import FaceReader
from meetbot.geometry import Floats
from meetbot.sources.picture import read_picture
from meetbot.textfile import read_text
from meetbot_train.sources import PICTURES

INVALID = 7  # the place of WIDER FACE's flag in a box's row


class Example(NamedTuple):
    path: Path
    boxes: Floats
    """Left, top, right and bottom."""


def _from_wider_face(annotations: Path) -> list[Example]:
    """A picture's path, its count of faces, then a row for each, or a row of zeros for none."""
    places = (annotations.parent, annotations.parent.parent)
    folders = [
        images for place in places for images in (*place.glob("WIDER_*/images"), place / "images")
    ]
    named: dict[str, list[list[int]]] = {}
    boxes: list[list[int]] = []
    for number, line in enumerate(read_text(annotations, "list of faces", 50).split("\n"), 1):
        values = line.split()
        if Path(line.strip()).suffix.lower() in PICTURES:
            boxes = named[line.strip()] = []
        elif not all(value.removeprefix("-").isdecimal() for value in values) or len(values) in (
            2,
            3,
        ):
            raise MeetbotError(f"{annotations}, line {number} is not WIDER FACE's. Give its file.")
        elif len(values) >= 4 and values[INVALID : INVALID + 1] != ["1"]:
            x, y, w, h = map(int, values[:4])
            boxes += [[x, y, x + w, y + h]] * (min(w, h) > 0)
    first = next(iter(named), "")
    if not (folder := next((one for one in folders if (one / first).is_file()), None)):
        raise MeetbotError(f"No picture of {annotations} was found. Unzip WIDER_train beside it.")
    return [
        Example(folder / name, np.array(found, float)) for name, found in named.items() if found
    ]


def _from_portraits(folder: Path) -> list[Example]:
    """Those in which the mesh confirms every detection. The boxes are model-labelled."""
    reader, examples = FaceReader(), []
    for path in sorted(path for path in folder.rglob("*") if path.suffix.lower() in PICTURES):
        picture = read_picture(path)
        found = reader.detect(picture)
        if found and all(reader.confirm(picture, one) for one in found):
            corners = [(box.x, box.y, box.right, box.bottom) for box, *_ in found]
            examples.append(Example(path, np.array(corners, float)))
    return examples


def load_examples(source: Path) -> list[Example]:
    if examples := _from_portraits(source) if source.is_dir() else _from_wider_face(source):
        return examples
    raise MeetbotError(f"{source} has no faces. Give WIDER FACE's list, or a folder of portraits.")
