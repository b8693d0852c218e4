"""Reads labelled faces from fer2013.csv with its FER+ file, from an npz, or from class folders."""

import csv
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from meetbot.cues.cues import EXPRESSIONS
from meetbot.errors import MeetbotError
from meetbot.faces.expression import SIDE
from meetbot.geometry import Image
from meetbot_train.fer import FER2013_CLASSES, NO_LABEL, VOTERS, Split, data_folder

SplitName = Literal["Training", "PublicTest", "PrivateTest"]
VOTE_COLUMNS = [
    "neutral",
    "happiness",
    "surprise",
    "sadness",
    "anger",
    "disgust",
    "fear",
    "contempt",
    "unknown",
    "nf",
]
PICTURES = {".png", ".jpg", ".jpeg", ".bmp", ".webp"}
HELD_OUT_ONE_IN = 10
FACES_IN_STRIP = 1000  # a JPEG is at most 65,500 pixels high
_FOLDERS = {
    "Training": ("train", "training"),
    "PublicTest": ("val", "valid", "validation", "publictest"),
    "PrivateTest": ("test", "privatetest"),
}
_CLASSES = dict(zip(VOTE_COLUMNS, EXPRESSIONS, strict=False)) | {name: name for name in EXPRESSIONS}
_Rows = tuple[list[Image], list[int], list[Image], list[str]]


def _unanimous(name: str) -> Image:
    return np.asarray(VOTERS * np.eye(len(VOTE_COLUMNS))[EXPRESSIONS.index(name)])


def _table(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        reader = csv.DictReader(file, skipinitialspace=True)
        reader.fieldnames = [name.strip().lower() for name in reader.fieldnames or ()]
        return [row for row in reader if any(row.values())]


def _from_csv(path: Path) -> _Rows:
    plus = path.with_name("fer2013new.csv")
    if not plus.is_file():
        raise MeetbotError(f"{plus} is missing. Put FER+'s file of votes beside {path.name}.")
    try:
        rows = list(zip(_table(path), _table(plus), strict=True))
        return (
            [np.array(row["pixels"].split(), np.uint8).reshape(SIDE, SIDE) for row, _ in rows],
            [range(len(FER2013_CLASSES)).index(int(row["emotion"])) for row, _ in rows],
            [np.array([float(votes[name]) for name in VOTE_COLUMNS]) for _, votes in rows],
            [row["usage"].strip() for row, _ in rows],
        )
    except (KeyError, ValueError, AttributeError, TypeError, OverflowError, csv.Error):
        raise MeetbotError(
            f"{path} and {plus.name} are not FER2013 and FER+, row for row. Give them as published."
        ) from None


def _from_folders(root: Path) -> _Rows:
    """ROOT/CLASS/ or ROOT/SPLIT/CLASS/. With no validation folder, a tenth of training is one."""
    from meetbot.sources.picture import read_picture  # which needs all that meetbot does

    rows: _Rows = [], [], [], []
    splits = {name: split for split, names in _FOLDERS.items() for name in names}
    has_validation = any(splits.get(path.name.lower()) == "PublicTest" for path in root.iterdir())
    for path in sorted(root.rglob("*")):
        if path.suffix.lower() not in PICTURES or path.name.startswith("."):
            continue
        if not (name := _CLASSES.get(path.parent.name.lower())):
            raise MeetbotError(f"{path.parent} is no class. Use {', '.join(EXPRESSIONS)}.")
        grey = cv2.cvtColor(read_picture(path), cv2.COLOR_BGR2GRAY)
        image = cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
        split = splits.get(path.relative_to(root).parts[0].lower(), "Training")
        if split == "Training" and not has_validation:
            split = split if zlib.crc32(image.tobytes()) % HELD_OUT_ONE_IN else "PublicTest"
        label = FER2013_CLASSES.index(name) if name in FER2013_CLASSES else NO_LABEL
        for column, value in zip(rows, (image, label, _unanimous(name), split), strict=True):
            column.append(value)  # type: ignore[attr-defined]
    return rows


def _unpacked(arrays: Mapping[str, Image]) -> Image:
    starts = range(0, len(arrays["label"]), FACES_IN_STRIP)
    strips = [cv2.imdecode(arrays[f"jpeg_{start}"], cv2.IMREAD_GRAYSCALE) for start in starts]
    return np.concatenate([np.asarray(strip) for strip in strips]).reshape(-1, SIDE, SIDE)


def _everything(source: Path) -> tuple[Split, list[str]]:
    if not source.exists():
        raise MeetbotError(
            f"{source} does not exist. Give --data fer2013.csv, an npz or a folder of classes."
        )
    if source.suffix.lower() == ".npz":
        try:
            with np.load(source) as arrays:
                labels, votes = arrays["label"].astype(np.int64), arrays["ferplus_votes"]
                images = arrays["images"] if "images" in arrays else _unpacked(arrays)
                whole = Split(images, labels, votes.astype(np.float32), arrays["dup_of_train"])
                return whole, arrays["split"].tolist()
        except (KeyError, ValueError):
            raise MeetbotError(f"{source} lacks FER2013's arrays. Give fer2013.npz.") from None
    images, labels, votes, splits = _from_folders(source) if source.is_dir() else _from_csv(source)
    trained = {i.tobytes() for i, split in zip(images, splits, strict=True) if split == "Training"}
    repeats = np.array([image.tobytes() in trained for image in images], bool)
    return Split(np.array(images), np.array(labels), np.array(votes, np.float32), repeats), splits


def load_splits(source: Path | None, *names: SplitName) -> list[Split]:
    source = source or data_folder() / "fer2013.npz"
    whole, splits = _everything(source)
    if missing := set(names) - set(splits):
        raise MeetbotError(f"{source} has no {min(missing)} faces. Add some, or choose another.")
    return [whole[np.equal(splits, name)] for name in names]


def load_split(name: SplitName, source: Path | None = None) -> Split:
    return load_splits(source, name)[0]


def pack_faces(source: Path | None, target: Path) -> None:
    """An npz of half the size, with the faces in strips of JPEG at quality 95."""
    whole, splits = _everything(source or data_folder() / "fer2013.npz")
    options = [cv2.IMWRITE_JPEG_QUALITY, 95, cv2.IMWRITE_JPEG_PROGRESSIVE, 1]
    arrays: dict[str, Image] = {
        "label": whole.labels,
        "ferplus_votes": whole.all_votes,
        "dup_of_train": whole.repeats_training,
        "split": np.array(splits),
    }
    for start in range(0, len(whole), FACES_IN_STRIP):
        strip = whole.images[start : start + FACES_IN_STRIP].reshape(-1, SIDE)
        arrays[f"jpeg_{start}"] = cv2.imencode(".jpg", strip, options)[1]
    np.savez_compressed(target, allow_pickle=False, **arrays)
