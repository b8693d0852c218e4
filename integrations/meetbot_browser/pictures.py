"""The people and pictures that a web client shows."""

import base64
from collections.abc import Collection
from typing import Any

import cv2
import numpy as np

from meetbot import Person
from meetbot.geometry import Image
from meetbot.people import plain_name
from meetbot_browser.client import Client


def _decoded(jpeg: bytes) -> Image | None:
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


def screenshot(client: Client) -> Image | None:
    with client.plain_errors("inside", "see the gallery"):
        return _decoded(client.page.screenshot(type="jpeg", quality=92, caret="initial"))


def people(client: Client, wanted: Collection[str], own_name: str) -> list[Person]:
    tiles: list[dict[str, Any]] = client.observe("tiles", list(wanted))
    # The mark has at times been on every tile, so it is believed only of a single one.
    marked = {tile["id"] for tile in tiles if tile["own"]}
    own = marked if len(marked) == 1 else {t["id"] for t in tiles if t["name"] == own_name}
    slides = [tile for tile in tiles if client.table.says("presentation", tile["name"])]
    presenters = {plain_name(tile["name"].rpartition("(")[0]) for tile in slides}
    return list(
        {
            tile["id"]: Person(
                tile["id"],
                tile["name"],
                presenting=plain_name(tile["name"]) in presenters,
                speaking=tile["speaking"],
                hand=tile["hand"],
                camera=tile["camera"],
                picture=_decoded(base64.b64decode(tile["picture"])) if tile["picture"] else None,
            )
            # The People panel repeats each id, with no video, so a tile that has one comes last.
            for tile in sorted(tiles, key=lambda tile: tile["camera"])
            if tile["id"] and tile["id"] not in own and tile not in slides
        }.values()
    )
