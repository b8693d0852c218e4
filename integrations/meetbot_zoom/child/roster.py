"""Who is in the meeting, and what they are doing. Polled, as cameras raise no usable event."""

from typing import Any

import zoom_meeting_sdk as zoom

from meetbot_zoom.child.guard import guarded
from meetbot_zoom.child.values import PersonFields


def _is_host(user: Any) -> bool:
    return bool(user.IsHost() or user.GetUserRole() == zoom.UserRole.USERROLE_COHOST)


class Roster:
    def __init__(self, service: Any) -> None:
        self._service = service
        self._heard: set[int] = set()
        self._callbacks = zoom.MeetingAudioCtrlEventCallbacks(
            onUserActiveAudioChangeCallback=guarded(self._heard.update)
        )

    def attach(self) -> None:
        if audio := self._service.GetMeetingAudioController():
            audio.SetEvent(self._callbacks)
            audio.EnablePlayMeetingAudio(False)
            audio.JoinVoip()  # only to learn who is speaking: no sound is taken
            self._stay_muted()

    def _stay_muted(self) -> None:
        controller = self._service.GetMeetingParticipantsController()
        audio = self._service.GetMeetingAudioController()
        if audio and controller and (me := controller.GetMySelfUser()) and not me.IsAudioMuted():
            audio.MuteAudio(me.GetUserID(), True)

    def _listed(self) -> list[Any]:
        """A listed user can be None during a reconnection."""
        controller = self._service.GetMeetingParticipantsController()
        return (
            list(map(controller.GetUserByUserID, controller.GetParticipantsList()))
            if controller
            else [None]
        )

    def _others(self) -> list[Any]:
        users = filter(None, self._listed())
        return [u for u in users if not (u.IsMySelf() or u.IsBotUser() or u.IsInWaitingRoom())]

    def hosts(self) -> list[int]:
        return [user.GetUserID() for user in self._others() if _is_host(user)]

    def sender(self, number: int, name: str) -> PersonFields | None:
        """None for the bot itself."""
        user = next((u for u in self._listed() if u and u.GetUserID() == number), None)
        if not user:
            return {"id": str(number), "name": name}
        return None if user.IsMySelf() else self._identity(user)

    def _identity(self, user: Any) -> PersonFields:
        return {
            "id": str(user.GetUserID()),
            "name": user.GetUserName() or "",
            "key": user.GetPersistentId() or "",
            "host": _is_host(user),
        }

    def people(self) -> tuple[list[PersonFields], int | None]:
        """The others, and how many they are if the list can be trusted."""
        self._stay_muted()
        share = self._service.GetMeetingShareController()
        sharing = share.GetViewableSharingUserList() if share else []
        people = [
            self._identity(user)
            | {
                "presenting": user.GetUserID() in sharing,
                "speaking": user.IsTalking() or user.GetUserID() in self._heard,
                "hand": user.IsRaiseHand(),
                "camera": user.IsVideoOn(),
            }
            for user in self._others()
        ]
        self._heard.clear()
        return people, len(people) if all(self._listed()) else None
