"""The SDK from start-up to clean-up. Its public methods are what the parent may ask for."""

from typing import Any

import zoom_meeting_sdk as zoom

from meetbot_zoom.child.chat import Chat
from meetbot_zoom.child.guard import guarded, ok
from meetbot_zoom.child.roster import Roster
from meetbot_zoom.child.values import Refused, View
from meetbot_zoom.child.video import Video

_FINAL = ("UNAUTHORISED", "FAILED", "ENDED")
_CHANGE_NOTHING = ("IDLE", "UNKNOWN", "LOCKED", "UNLOCKED", "WEBINAR_PROMOTE", "WEBINAR_DEPROMOTE")
_UNKNOWN_FAILURE = 65535


class Session:
    def __init__(self) -> None:
        # The SDK keeps bare pointers to the strings and callbacks that it is given.
        self._kept: list[object] = []
        self._service: Any = None
        self._auth: Any = None
        self._status: tuple[str, Any] = "CONNECTING", 0
        self._joined = self._attached = False

    def _keep(self, value: Any) -> Any:
        self._kept.append(value)
        return value

    def start(self, domain: str) -> None:
        settings = zoom.InitParam()
        settings.strWebDomain = settings.strSupportUrl = self._keep(domain)
        settings.emLanguageID = zoom.SDK_LANGUAGE_ID.LANGUAGE_English
        settings.enableLogByDefault = settings.enableGenerateDump = False
        if not ok(result := zoom.InitSDK(self._keep(settings))):
            raise Refused(f"Zoom's SDK would not start ({result.name}). Pass --browser instead.")
        self._service, self._auth = zoom.CreateMeetingService(), zoom.CreateAuthService()
        self._roster = Roster(self._service)
        self._chat, self._video = Chat(self._service, self._roster), Video(self._service)

    def join(self, jwt: str, fields: dict[str, Any]) -> None:
        changes = zoom.MeetingServiceEventCallbacks(
            onMeetingStatusChangedCallback=guarded(self._status_changed)
        )
        answer = zoom.AuthServiceEventCallbacks(
            onAuthenticationReturnCallback=guarded(lambda result: self._enter(result, fields))
        )
        self._service.SetEvent(self._keep(changes))
        self._auth.SetEvent(self._keep(answer))
        context = self._keep(zoom.AuthContext())
        context.jwt_token = self._keep(jwt)
        if not ok(result := self._auth.SDKAuth(context)):
            self._status = "UNAUTHORISED", result.name

    def _enter(self, result: Any, fields: dict[str, Any]) -> None:
        if self._joined:
            return
        if result != zoom.AuthResult.AUTHRET_SUCCESS:
            self._status = "UNAUTHORISED", result.name
            return
        request = self._keep(zoom.JoinParam())
        request.userType = zoom.SDKUserType.SDK_UT_WITHOUT_LOGIN
        for name, value in fields.items():
            setattr(request.param, name, value)
        request.param.isVideoOff = request.param.isAudioOff = True
        self._joined = ok(self._service.Join(request))
        if not self._joined:
            self._status = "FAILED", _UNKNOWN_FAILURE
        self._accept_reminders()

    def _accept_reminders(self) -> None:
        """Such as "This meeting is being recorded", which would keep the bot at the door."""
        if controller := self._service.GetMeetingReminderController():
            accept = guarded(lambda _, handler: handler.Accept())
            callbacks = zoom.MeetingReminderEventCallbacks(onReminderNotifyCallback=accept)
            controller.SetEvent(self._keep(callbacks))

    def _status_changed(self, status: Any, detail: int) -> None:
        name = status.name.removeprefix("MEETING_STATUS_")
        if not self.is_over and name not in _CHANGE_NOTHING:
            self._status, self._attached = (name, detail), False
            if name == "INMEETING":
                self._attach()

    def _attach(self) -> None:
        """Controllers are new each time the bot enters, as after the waiting room."""
        self._accept_reminders()
        for part in (self._chat, self._roster, self._video):
            part.attach()
        self._attached = True

    @property
    def is_over(self) -> bool:
        return self._status[0] in _FINAL

    def status(self) -> tuple[str, Any]:
        return self._status

    def view(self, wanted: list[int] | None) -> View | None:
        if self._status[0] != "INMEETING":
            return None
        if not self._attached:
            self._attach()
        people, heads = self._roster.people()
        permission = "" if wanted is None else self._video.permission(self._roster.hosts())
        frames = self._video.frames(wanted or [])
        return View(people, heads, self._chat.take(), frames, permission)

    def say(self, text: str) -> None:
        self._chat.say(text)

    def whisper(self, text: str, person: int | None) -> None:
        self._chat.whisper(text, self._roster.hosts() if person is None else [person])

    def leave(self) -> bool:
        """Whether there was a meeting to leave. The status is no guide: it can read idle."""
        if self._joined:
            self._video.frames([])
            self._service.Leave(zoom.LeaveMeetingCmd.LEAVE_MEETING)
        return self._joined

    def clean_up(self) -> None:
        if self._service:
            zoom.DestroyMeetingService(self._service)
            zoom.DestroyAuthService(self._auth)
            zoom.CleanUPSDK()
