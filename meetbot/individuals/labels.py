"""Reads the name on each tile of a gallery. Needs the `names` extra."""

import logging
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import cv2

from meetbot.errors import MeetbotError
from meetbot.geometry import Box, Image
from meetbot.individuals.names import may_fit

log = logging.getLogger(__name__)

STRIP_HEIGHT, STRIP_SHARE, LEAST_STRIP = 96, 0.2, 30
SURE = 0.8
FIRST_RETRY, REVIEW = 2.0, 120.0


class _Known(NamedTuple):
    name: str | None
    due: float
    wait: float


class Labels:
    def __init__(self, excluded: Sequence[str] = ()) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        try:
            from rapidocr import RapidOCR
        except ImportError:
            raise MeetbotError(
                'Names on tiles can be read only with the extra "names". Install meetbot with it.'
            ) from None
        options = {
            "Global.log_level": "critical",
            "Global.use_cls": False,
            "Global.use_vertical_padding": False,
            "Det.limit_type": "max",
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        }
        self._engine, self._excluded = RapidOCR(params=options), excluded
        self._known: dict[int, _Known] = {}
        self.never_found, self._warned = set(excluded), False

    def read(self, picture: Image) -> str | None:
        """The text at the bottom left, where Zoom, Meet and Teams all put the name."""
        strip = picture[-max(LEAST_STRIP, round(STRIP_SHARE * len(picture))) :]
        scale = STRIP_HEIGHT / len(strip)
        found = self._engine(cv2.resize(strip, None, fx=scale, fy=scale))
        parts = zip(*(_listed(found, key) for key in ("boxes", "txts", "scores")), strict=True)
        candidates = [
            (box[:, 0].min() - 2 * box[:, 1].max(), text.strip())
            for box, text, score in parts
            if score >= SURE and box[:, 0].min() < 0.4 * scale * picture.shape[1]
            if len(re.findall(r"[^\W\d]", text)) >= 2
        ]
        return re.sub(r"^\W+", "", min(candidates)[1]) if candidates else None

    def name(self, person: int, picture: Image, t: float) -> str | None:
        """Several threads may call this at once, for different people."""
        known = self._known.get(person, _Known(None, t, FIRST_RETRY))
        if t >= known.due:
            name = self.read(picture) or known.name
            name = known.name if name and known.name and may_fit(known.name, name) else name
            wait = REVIEW if name else known.wait
            known = self._known[person] = _Known(name, t + wait, min(REVIEW, 2 * wait))
        return known.name

    def left_out(self, names: Mapping[Box, str | None]) -> set[Box]:
        """The tiles of those excluded and, unless all of those are in sight, any with no name."""
        theirs = {
            given: {tile for tile, name in names.items() if name and may_fit(given, name)}
            for given in self._excluded
        }
        self.never_found -= {given for given, tiles in theirs.items() if tiles}
        doubtful = set() if all(theirs.values()) else {t for t, name in names.items() if not name}
        if 2 * len(doubtful) > len(names) and not self._warned:
            self._warned = True
            log.warning(
                "Most tiles show no name, and any of them may be somebody excluded, so they are "
                "left out. Have the meeting always show names."
            )
        return doubtful.union(*theirs.values())


def _listed(result: object, key: str) -> list[Any]:
    values = getattr(result, key, None)
    return [] if values is None else list(values)
