"""What participants are told."""

from meetbot.settings import Settings
from meetbot.text import listed, printable

BY_COMMAND = "Type !optout to be left out, or !optin to undo that."
BY_CAMERA = "To be left out, turn your camera off."
_FROM_VIDEO = {
    "expression": ["head direction", "eye opening", "facial expression"],
    "behaviour": ["head direction", "eye opening"],
    "participation": [],
}


def notice(
    settings: Settings, in_call: bool = False, names: bool = False, inviter: str | None = None
) -> str:
    """What is measured, who sees it and how to opt out. It fits Meet's 500 characters."""
    besides = ["talk time", "chat count", "raised hands"] if names else ["chat count"] * in_call
    measures = listed(_FROM_VIDEO[settings.signals] + besides) or "nothing"
    invited = f", invited by {printable(inviter)[:40]}," if inviter else ""
    opening = (
        f"{settings.name} is a bot{invited} that" if in_call else "The host uses meetbot, which"
    )
    readers = "the hosts and whoever invited it see" if in_call else "the host sees"
    scope = (
        "which are kept for each person, by name. No video or sound is kept."
        if settings.per_person
        else "for the room as a whole. No video, sound or names are kept."
    )
    return (
        f"{opening} follows the room's attention. It measures {measures}. "
        f"Only {readers} the results, {scope} {BY_COMMAND if names else BY_CAMERA}"
    )
