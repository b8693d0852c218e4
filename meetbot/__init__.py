"""A meeting companion that privately tells the host when attention drops."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from meetbot.bot import Bot as Bot
    from meetbot.calls.call import Call as Call
    from meetbot.calls.call import Connection as Connection
    from meetbot.calls.call import Destination as Destination
    from meetbot.calls.call import Route as Route
    from meetbot.calls.call import Snapshot as Snapshot
    from meetbot.calls.call import Stage as Stage
    from meetbot.calls.endings import CallEnded as CallEnded
    from meetbot.calls.endings import ConnectionLost as ConnectionLost
    from meetbot.calls.endings import Ending as Ending
    from meetbot.calls.endings import NotYet as NotYet
    from meetbot.calls.invitation import Invitation as Invitation
    from meetbot.channels.channel import Channel as Channel
    from meetbot.channels.channel import ChannelBusy as ChannelBusy
    from meetbot.commands import Context as Context
    from meetbot.errors import MeetbotError as MeetbotError
    from meetbot.meeting import Meeting as Meeting
    from meetbot.nudges.nudge import Nudge as Nudge
    from meetbot.people import ChatLine as ChatLine
    from meetbot.people import Person as Person
    from meetbot.room.reading import Gap as Gap
    from meetbot.room.reading import Reading as Reading
    from meetbot.service.frontend import Frontend as Frontend
    from meetbot.service.frontend import Host as Host
    from meetbot.settings import load_plugin_settings as load_plugin_settings
    from meetbot.sources.recording import Recording as Recording
    from meetbot.sources.screen import Screen as Screen
    from meetbot.sources.source import Frame as Frame
    from meetbot.sources.source import Source as Source

# Each name loads on first use, so that `meetbot --help` does not wait for OpenCV.
_NAMES = {
    "bot": "Bot",
    "calls.call": "Call Connection Destination Route Snapshot Stage",
    "calls.endings": "CallEnded ConnectionLost Ending NotYet",
    "calls.invitation": "Invitation",
    "channels.channel": "Channel ChannelBusy",
    "commands": "Context",
    "errors": "MeetbotError",
    "meeting": "Meeting",
    "nudges.nudge": "Nudge",
    "people": "ChatLine Person",
    "room.reading": "Gap Reading",
    "service.frontend": "Frontend Host",
    "settings": "load_plugin_settings",
    "sources.recording": "Recording",
    "sources.screen": "Screen",
    "sources.source": "Frame Source",
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names.split()}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'meetbot' has no attribute {name!r}")
    return getattr(import_module(f"meetbot.{_MODULES[name]}"), name)
