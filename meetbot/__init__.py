"""A meeting companion that privately tells the host when attention drops."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from meetbot.bot import Bot as Bot
    from meetbot.channels.channel import Channel as Channel
    from meetbot.channels.channel import ChannelBusy as ChannelBusy
    from meetbot.errors import MeetbotError as MeetbotError
    from meetbot.meeting import Meeting as Meeting
    from meetbot.nudges.nudge import Nudge as Nudge
    from meetbot.room.reading import Reading as Reading
    from meetbot.settings import load_plugin_settings as load_plugin_settings
    from meetbot.sources.recording import Recording as Recording
    from meetbot.sources.screen import Screen as Screen
    from meetbot.sources.source import Frame as Frame
    from meetbot.sources.source import Source as Source

# Each name loads on first use, so that `meetbot --help` does not wait for OpenCV.
_MODULES = {
    "Bot": "bot",
    "Channel": "channels.channel",
    "ChannelBusy": "channels.channel",
    "Frame": "sources.source",
    "MeetbotError": "errors",
    "Meeting": "meeting",
    "Nudge": "nudges.nudge",
    "Reading": "room.reading",
    "Recording": "sources.recording",
    "Screen": "sources.screen",
    "Source": "sources.source",
    "load_plugin_settings": "settings",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'meetbot' has no attribute {name!r}")
    return getattr(import_module(f"meetbot.{_MODULES[name]}"), name)
