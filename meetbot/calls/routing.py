"""Which platform's route an invitation belongs to."""

from collections.abc import Collection

from meetbot.calls.call import Call, Destination, Route
from meetbot.calls.invitation import Invitation
from meetbot.errors import MeetbotError
from meetbot.text import listed

# An invitation is never quoted back, as it may hold a passcode.
NOT_AN_INVITATION = (
    "That is not a Zoom or Google Meet invitation. Give its link, or a Zoom meeting ID. "
    "For other platforms, use `meetbot watch`."
)


def _refuse_rivals(routes: Collection[Route], invitation: Invitation) -> None:
    """Google Calendar adds a Meet link to events that are held on Zoom."""
    found = [place for route in routes if (place := route.destination(invitation))]
    if len(found) > 1:
        meetings = listed([place.title for place in found])
        raise MeetbotError(f"That invitation has {meetings}. Give only the link to join.")


def call_for(routes: Collection[Route], invitation: Invitation) -> Call | None:
    for route in routes:
        if call := route.call(invitation):
            if route.destination(invitation):
                _refuse_rivals(routes, invitation)
            return call
    return None


def destination_of(routes: Collection[Route], invitation: Invitation) -> Destination:
    for route in routes:
        if place := route.destination(invitation):
            _refuse_rivals(routes, invitation)
            return place
        if call := route.call(invitation):
            return Destination(route.name, call.title, invitation.passcode)
    raise MeetbotError(NOT_AN_INVITATION)
