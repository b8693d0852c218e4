"""The notice as a picture on a virtual camera, for a host who only watches their screen."""

import textwrap
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PIL import Image as Picture
from PIL import ImageDraw, ImageFont

from meetbot.errors import MeetbotError
from meetbot.geometry import Image

SIZE, FPS = (1280, 720), 5


def draw_card(notice: str) -> Image:
    """RGB, in letters large enough for a gallery tile."""
    card = Picture.new("RGB", SIZE, "#1d2530")
    ImageDraw.Draw(card).multiline_text(
        (SIZE[0] / 2, SIZE[1] / 2),
        textwrap.fill(notice, 40),
        "white",
        ImageFont.load_default(58),
        anchor="mm",
        align="center",
        spacing=14,
    )
    return np.array(card)


@contextmanager
def showing_card(notice: str) -> Iterator[None]:
    try:
        import pyvirtualcam

        camera = pyvirtualcam.Camera(*SIZE, FPS)
    except ImportError:
        raise MeetbotError(
            'The camera card needs pyvirtualcam. Install meetbot with the extra "camera".'
        ) from None
    except RuntimeError:
        raise MeetbotError(
            "There is no virtual camera. Install OBS and start its virtual camera once, or on "
            "Linux load v4l2loopback."
        ) from None
    card, done = draw_card(notice), threading.Event()

    def show() -> None:
        camera.send(card)
        while not done.wait(1 / FPS):
            camera.send(card)

    sender = threading.Thread(target=show, name="meetbot-card")
    with camera:
        sender.start()
        try:
            yield
        finally:
            done.set()
            sender.join()
