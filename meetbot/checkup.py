"""Checks a set-up before a meeting: what is visible, whether channels deliver, and each fix."""

import asyncio
import itertools
import shutil
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from threading import Event
from typing import NamedTuple

from meetbot.channels.channel import Channel
from meetbot.channels.delivery import CHECK_PATIENCE, attempt
from meetbot.cues.cues import Sight
from meetbot.errors import MeetbotError
from meetbot.inspection import census
from meetbot.pipeline import Step, read_room
from meetbot.room.reading import Gap
from meetbot.settings import Settings
from meetbot.sources.recording import Recording
from meetbot.sources.screen import Screen
from meetbot.sources.source import Source
from meetbot.store.store import Store

READINGS, EVERY = 6, 0.7
PLACES_IN_A_RECORDING = (0.5, 0.15, 0.0)
LEAST_FREE_BYTES = 50_000_000
TEST_MESSAGE = "This is a test from meetbot doctor. Nudges will arrive here."
RECORD_THE_GALLERY = (
    "Record in gallery view. For Zoom's cloud, turn on Settings > Recording > \"Record gallery "
    'view with shared screen"; a local recording follows the view that you have on screen.'
)
SECOND_DISPLAY = "When you share slides, keep the gallery on a second display and pass --monitor."
FIXES = {
    Sight.SMALL: "For the small faces, enlarge the window or show fewer tiles on a page.",
    Sight.DARK: "People who are too dark need a light in front of them.",
}


class Finding(NamedTuple):
    subject: str
    ok: bool
    result: str
    advice: tuple[str, ...] = ()


def _best_view(sources: Sequence[Source], settings: Settings) -> Step:
    seen: list[Step] = []
    for source in sources:
        with closing(read_room(source, settings, Event())) as steps:
            seen += itertools.islice(steps, READINGS)
        if not seen[-1].reading.gap:
            break
    return max(seen, key=lambda step: (step.reading.scored, step.reading.tiles))


def check_view(video: Path | None, monitor: int, settings: Settings) -> Finding:
    subject = "Recording" if video else "Screen"
    sources = [Recording(video, at) for at in PLACES_IN_A_RECORDING] if video else [Screen(monitor)]
    try:
        reading, views, *_ = _best_view(sources, settings.model_copy(update={"every": EVERY}))
    except MeetbotError as error:
        return Finding(subject, False, str(error))
    sights = {view.sighting.sight for view in views}
    advice = [fix for sight, fix in FIXES.items() if sight in sights]
    if not reading.gap:
        return Finding(
            subject, True, f"{census(views)}.", (*advice, *([] if video else [SECOND_DISPLAY]))
        )
    wrong_view = video and reading.gap in (Gap.NO_GALLERY, Gap.SPEAKER_VIEW)
    remedy = RECORD_THE_GALLERY if wrong_view else reading.gap.remedy
    return Finding(subject, False, f"{census(views)}. {reading.gap.cause}.", (remedy, *advice))


async def check_channel(channel: Channel) -> Finding:
    if not channel.private:
        return Finding(
            channel.name, False, "It gets no nudges until its settings say private = true."
        )
    try:
        await attempt(channel, partial(channel.send, TEST_MESSAGE), CHECK_PATIENCE)
    except MeetbotError as error:
        return Finding(channel.name, False, str(error))
    return Finding(channel.name, True, "A test message was delivered.")


def check_store() -> Finding:
    try:
        with Store() as store:
            if not store.path:
                return Finding("Storage", True, "Meetings are in PostgreSQL.")
            folder = store.path.parent
    except (MeetbotError, OSError) as error:
        return Finding("Storage", False, str(error), ("MEETBOT_HOME chooses another folder.",))
    if shutil.disk_usage(folder).free < LEAST_FREE_BYTES:
        return Finding(
            "Storage", False, f"The disk that holds {folder} is full.", ("Free some space.",)
        )
    return Finding("Storage", True, f"Settings and meetings are in {folder}")


async def check_all(
    video: Path | None, monitor: int, settings: Settings, channels: Sequence[Channel]
) -> list[Finding]:
    view = asyncio.to_thread(check_view, video, monitor, settings)
    findings = await asyncio.gather(view, *map(check_channel, channels))
    if not channels:
        advice = "To get them away from a screen that you share, run `meetbot init`."
        findings.append(Finding("Terminal", True, "Nudges will appear here.", (advice,)))
    return [*findings, check_store()]
