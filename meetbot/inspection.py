"""What meetbot sees in a picture, as data and as an overlay."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import cv2

from meetbot.choices import IndexName
from meetbot.cues.cues import EXPRESSIONS, Sight
from meetbot.cues.paper import ENGAGED_FROM
from meetbot.cues.snapshot import engagement
from meetbot.geometry import Box, Image
from meetbot.vision import TileView

SCORED, UNSCORED, SHARED = (90, 220, 60), (0, 170, 255), (255, 170, 70)
KINDS = {Sight.OFF: "off", Sight.PHOTO: "photo"}


def describe(view: TileView, index: IndexName) -> dict[str, Any]:
    tile, (_, sight, cues), face, _ = view
    described: dict[str, Any] = {
        "box": tile,
        "kind": KINDS.get(sight, "camera"),
        "sight": sight.value,
        "face": None,
    }
    if face and cues:
        score = engagement(cues, index)
        described["face"] = {
            "box": face.box.moved(tile.x, tile.y),
            **{angle: round(getattr(cues, angle), 1) for angle in ("yaw", "pitch", "roll")},
            "eyes_open": round(cues.eyes_open, 3),
            "engagement": round(score, 4),
            "expression": cues.expression
            and {name: round(p, 4) for name, p in zip(EXPRESSIONS, cues.expression, strict=True)},
        } | ({"engaged": score >= ENGAGED_FROM} if index == "paper" else {})
    return described


def census(views: Sequence[TileView], share: Box | None = None) -> str:
    """Such as "17 of 24 tiles can be scored (5 no face, 2 too dark)"."""
    left_out = Counter(v.sighting.sight.value for v in views if not v.sighting.sight.is_known)
    reasons = ", ".join(f"{count} {reason}" for reason, count in left_out.most_common())
    scored = len(views) - left_out.total()
    line = f"{scored} of {len(views)} tiles can be scored" + (f" ({reasons})" if reasons else "")
    return f"{line}, beside shared content" if share else line


def _outline(canvas: Image, box: Box, label: str, colour: tuple[int, int, int], scale: int) -> None:
    cv2.rectangle(canvas, box, colour, scale)
    font = cv2.FONT_HERSHEY_SIMPLEX, 0.45 * scale
    (width, _), _ = cv2.getTextSize(label, *font, scale)
    cv2.rectangle(canvas, (box.x, box.y, width + 8 * scale, 18 * scale), colour, cv2.FILLED)
    at = box.x + 4 * scale, box.y + 13 * scale
    cv2.putText(canvas, label, at, *font, (0, 0, 0), scale, cv2.LINE_AA)


def overlay(
    image: Image, views: Sequence[TileView], index: IndexName, share: Box | None = None
) -> Image:
    canvas, scale = image.copy(), max(1, round(image.shape[1] / 1100))
    if share:
        _outline(canvas, share, "shared content", SHARED, scale)
    for number, (tile, (_, sight, cues), face, _) in enumerate(views, 1):
        colour = SCORED if cues else UNSCORED
        for x, y in face.points[:, :2].tolist() if face else ():
            cv2.circle(
                canvas, (round(tile.x + x), round(tile.y + y)), scale // 3, colour, cv2.FILLED
            )
        label = f"{engagement(cues, index):.2f}" if cues else sight.value
        _outline(canvas, tile, f"{number}: {label}", colour, scale)
    return canvas
