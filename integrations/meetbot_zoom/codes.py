"""What the SDK's result codes mean for the bot."""

from meetbot import CallEnded, ConnectionLost, Ending, MeetbotError, NotYet

UPGRADE = "Zoom no longer accepts this version of its SDK. Upgrade zoom-meeting-sdk."
_NO_TOKEN = (
    "Zoom lets an app into another account's meeting only with an OBF or ZAK token. "
    "Run `meetbot sign-in zoom` as somebody who will be in it."
)
_ABSENT = "Zoom admits meetbot only once the person who signed it in has joined."
_SIGN_IN = 'Run `meetbot sign-in zoom` with the bot\'s own account, and set zoom.join_as = "zak".'
_ENDINGS = {
    4: Ending.PASSCODE,
    6: Ending.OVER,
    9: Ending.FULL,
    12: Ending.LOCKED,
    64: Ending.NO_BOTS,
    **dict.fromkeys((8, 27), Ending.BAD_LINK),
}
_FAULTS = {
    10: UPGRADE,
    **dict.fromkeys((60, 62), "The host bars outsiders. Use a Zoom app of the host's account."),
    63: "Zoom has not reviewed this app for other accounts. Use an app of the host's account.",
    **dict.fromkeys((503, 504), _NO_TOKEN),
    **dict.fromkeys((505, 506), "Zoom rejected the OBF token. Run `meetbot sign-in zoom` again."),
}
_NETWORK, _SIGN_IN_CODES = (1, 2, 3, 5, 11, 15), (23, 82)
_NOT_STARTED, _REMOVED, _USER_ABSENT, _UNKNOWN = 7, 61, 501, 65535
_EJECTED, _NOBODY_LEFT, _USER_LEFT = 1, 4, 8
_ENDED_FOR_ALL = (2, 3, 5, 6)


def _ejection(was_inside: bool) -> CallEnded:
    return CallEnded(Ending.REMOVED if was_inside else Ending.DENIED)


def auth_error(result: str) -> MeetbotError:
    if result in ("AUTHRET_SERVICE_BUSY", "AUTHRET_OVERTIME", "AUTHRET_NETWORKISSUE"):
        return ConnectionLost("Zoom cannot be reached.")
    if result == "AUTHRET_CLIENT_INCOMPATIBLE":
        return MeetbotError(UPGRADE)
    return MeetbotError(
        f"Zoom refused the app ({result}). Check zoom.client_id, zoom.client_secret, this "
        "machine's clock, and that the app has the Meeting SDK switched on."
    )


def failure(code: int, was_inside: bool, on_behalf: bool) -> MeetbotError:
    if code in _ENDINGS:
        return CallEnded(_ENDINGS[code])
    if code in _SIGN_IN_CODES:
        return CallEnded(Ending.SIGN_IN, _SIGN_IN)
    if code == _REMOVED:
        return _ejection(was_inside)
    if code == _NOT_STARTED:
        return NotYet("The meeting has not started.")
    if code == _USER_ABSENT or (code == _UNKNOWN and on_behalf):
        return NotYet(_ABSENT)
    if code in _NETWORK:
        return ConnectionLost("The connection to Zoom failed.")
    return MeetbotError(_FAULTS.get(code, f"Zoom refused with code {code}. Use `meetbot watch`."))


def end(reason: int, was_inside: bool) -> MeetbotError:
    if reason == _EJECTED:
        return _ejection(was_inside)
    if reason == _USER_LEFT:
        return NotYet(_ABSENT)
    if reason == _NOBODY_LEFT:
        return CallEnded(Ending.ALONE)
    if reason in _ENDED_FOR_ALL:
        return CallEnded(Ending.OVER)
    # Zoom gave no reason, and this may have been a removal, so there is no rejoining.
    return MeetbotError("Zoom ended meetbot's stay without saying why. Join again if you need it.")
