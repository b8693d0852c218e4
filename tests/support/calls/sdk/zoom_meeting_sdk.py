"""A stand-in for Zoom's native module, which plays a LoopbackRoom from inside GLib's real loop.

Each public name is the real module's, as a test checks. Like the real one, it aborts when an
exception leaves a callback, gives None for controllers outside a meeting, and prints the passcode.
"""

import ctypes
import enum
import functools
import json
import os
import queue
import signal
import threading
import time
import urllib.request

_ROOM = os.environ["LOOPBACK_ROOM"]
_ME, _LUMA, _MOST_STREAMS = 1024, 320 * 180, 17
_FAILURES = {"passcode": 4, "bad_link": 8, "sign_in": 23, "no_bots": 64, "not_started": 7}
_END_REASONS = {"denied": 1, "removed": 1, "ended": 2}


def _enum(name, members, prefix=""):
    return enum.Enum(name, [prefix + member for member in members.split()])


def _record(name, fields):
    def start(self, **given):
        for field in fields.split():
            setattr(self, field, given.pop(field, None))
        assert not given, given

    return type(name, (), {"__slots__": fields.split(), "__init__": start})


SDKError = _enum("SDKError", "SUCCESS NO_PERMISSION WRONG_USAGE", "SDKERR_")
AuthResult = _enum("AuthResult", "SUCCESS JWTTOKENWRONG", "AUTHRET_")
MeetingStatus = _enum(
    "MeetingStatus", "IDLE CONNECTING IN_WAITING_ROOM INMEETING FAILED ENDED", "MEETING_STATUS_"
)
UserRole = _enum("UserRole", "HOST COHOST ATTENDEE", "USERROLE_")
RequestLocalRecordingStatus = _enum(
    "RequestLocalRecordingStatus", "Granted Denied", "RequestLocalRecording_"
)
SDKChatMessageType = _enum("SDKChatMessageType", "To_All To_Individual")
RawDataStatus = _enum("RawDataStatus", "RawData_On RawData_Off")
SDK_LANGUAGE_ID = _enum("SDK_LANGUAGE_ID", "LANGUAGE_English")
SDKUserType = _enum("SDKUserType", "SDK_UT_WITHOUT_LOGIN")
LeaveMeetingCmd = _enum("LeaveMeetingCmd", "LEAVE_MEETING")
ZoomSDKResolution = _enum("ZoomSDKResolution", "ZoomSDKResolution_180P")
ZoomSDKRawDataType = _enum("ZoomSDKRawDataType", "RAW_DATA_TYPE_VIDEO")
_OK, _NO = SDKError.SDKERR_SUCCESS, SDKError.SDKERR_NO_PERMISSION

_RECORDS = {
    "InitParam": "strWebDomain strSupportUrl emLanguageID enableLogByDefault enableGenerateDump",
    "AuthContext": "jwt_token",
    "JoinParam4WithoutLogin": "meetingNumber vanityID userName psw webinarToken isVideoOff "
    "isAudioOff userZAK onBehalfToken",
    "ChatStatus": "is_chat_off normal_meeting_status",
    "NormalMeetingChatStatus": "can_chat can_chat_to_individual is_only_can_chat_to_host",
    "AuthServiceEventCallbacks": "onAuthenticationReturnCallback",
    "MeetingServiceEventCallbacks": "onMeetingStatusChangedCallback",
    "MeetingReminderEventCallbacks": "onReminderNotifyCallback",
    "MeetingAudioCtrlEventCallbacks": "onUserActiveAudioChangeCallback",
    "MeetingChatEventCallbacks": "onChatMsgNotificationCallback",
    "MeetingRecordingCtrlEventCallbacks": "onRecordPrivilegeChangedCallback "
    "onLocalRecordingPrivilegeRequestStatusCallback",
    "ZoomSDKRendererDelegateCallbacks": "onRawDataFrameReceivedCallback "
    "onRawDataStatusChangedCallback onRendererBeDestroyedCallback",
}
_records = {name: _record(name, fields) for name, fields in _RECORDS.items()}
globals().update(_records)


def _getters(name, **getters):
    """A class whose methods each read one thing from the value that it wraps."""
    methods = {key: lambda self, get=get: get(self._value) for key, get in getters.items()}
    return type(name, (), methods | {"__init__": lambda self, v: setattr(self, "_value", v)})


IUserInfo = _getters(
    "IUserInfo",
    GetUserID=lambda guest: guest["id"],
    GetUserName=lambda guest: guest["name"],
    GetPersistentId=lambda guest: guest["key"],
    GetUserRole=lambda guest: UserRole[f"USERROLE_{guest['role']}"],
    IsHost=lambda guest: guest["role"] == "HOST",
    IsMySelf=lambda guest: guest["id"] == _ME,
    IsVideoOn=lambda guest: bool(guest["reel"]),
    IsTalking=lambda guest: guest["speaking"],
    IsRaiseHand=lambda guest: guest["hand"],
    IsAudioMuted=lambda guest: _world.muted,
    IsBotUser=lambda guest: False,
    IsInWaitingRoom=lambda guest: False,
)
IChatMsgInfo = _getters(
    "IChatMsgInfo",
    GetSenderUserId=lambda line: line["id"],
    GetSenderDisplayName=lambda line: line["name"],
    GetContent=lambda line: line["text"],
    IsChatToAll=lambda line: not line["private"],
)
YUVRawDataI420 = _getters(
    "YUVRawDataI420",
    GetYBuffer=lambda frame: bytes(frame[:_LUMA]),
    GetUBuffer=lambda frame: bytes(frame[_LUMA : _LUMA * 5 // 4]),
    GetVBuffer=lambda frame: bytes(frame[_LUMA * 5 // 4 :]),
    GetStreamWidth=lambda frame: 320,
    GetStreamHeight=lambda frame: 180,
    GetRotation=lambda frame: 0,
    IsLimitedI420=lambda frame: True,
)
IMeetingReminderHandler = _getters("IMeetingReminderHandler", Accept=lambda _: _tell("accept"))


def _fetch(path, body=None):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(_ROOM + path, json.dumps(body).encode()) as reply:
        return reply.read()


def _tell(kind, **more):
    _fetch("/event", {"kind": kind, **more})
    return _OK


@functools.cache
def _reel(name):
    data, size = memoryview(_fetch(f"/reel/{name}/i420")), _LUMA * 3 // 2
    frames = [data[start : start + size] for start in range(0, len(data), size)]
    return frames + frames[-2:0:-1]


class _Emitter:
    _events = None

    def _emit(self, name, *arguments):
        if self._events:
            getattr(self._events, name)(*arguments)


class _Evented(_Emitter):
    def SetEvent(self, events):
        self._events = events


class JoinParam:
    __slots__ = ("param", "userType")

    def __init__(self):
        self.param = _records["JoinParam4WithoutLogin"]()


class IAuthService(_Evented):
    def SDKAuth(self, context):
        _tell("auth", jwt=context.jwt_token)
        result = AuthResult[f"AUTHRET_{_world.state.get('auth', 'SUCCESS')}"]
        _world.soon.append(lambda: self._emit("onAuthenticationReturnCallback", result))
        return _OK


class IMeetingReminderController(_Evented):
    pass


class IMeetingParticipantsController:
    def GetParticipantsList(self):
        return [_ME, *_world.guests, *_world.state.get("phantoms", [])]

    def GetUserByUserID(self, number):
        guest = {"id": _ME} if number == _ME else _world.guests.get(number)
        return guest and IUserInfo(guest)

    def GetMySelfUser(self):
        return self.GetUserByUserID(_ME)


class IMeetingAudioController(_Evented):
    def JoinVoip(self):
        _world.muted = False

    def MuteAudio(self, number, allow_unmute):
        _world.muted = number == _ME

    def EnablePlayMeetingAudio(self, play):
        assert not play


class IMeetingShareController:
    def GetViewableSharingUserList(self):
        return [number for number, guest in _world.guests.items() if guest["sharing"]]


class IChatMsgInfoBuilder:
    def __init__(self):
        self.Clear()

    def Clear(self):
        self._parts = {}

    def SetContent(self, text):
        self._parts["text"] = text

    def SetReceiver(self, number):
        self._parts["to"] = number

    def SetMessageType(self, kind):
        self._parts["private"] = kind is SDKChatMessageType.To_Individual

    def Build(self):
        return IChatMsgInfo(self._parts | {"id": _ME, "name": "meetbot"})


class IMeetingChatController(_Evented):
    def GetChatStatus(self):
        rights = _records["NormalMeetingChatStatus"](can_chat=True, can_chat_to_individual=True)
        is_off = not _world.state["chat_on"]
        return _records["ChatStatus"](is_chat_off=is_off, normal_meeting_status=rights)

    def GetChatMessageBuilder(self):
        return IChatMsgInfoBuilder()

    def SendChatMsgTo(self, message):
        line = message._value
        _world.soon.append(lambda: self._emit("onChatMsgNotificationCallback", message, ""))
        return _tell("chat", to=line["to"] * line["private"], text=line["text"])


class IMeetingRecordingController(_Evented):
    _asked = _allowed = _started = False

    def CanStartRawRecording(self):
        return _OK if self._allowed else _NO

    def IsSupportRequestLocalRecordingPrivilege(self):
        return _OK

    def RequestLocalRecordingPrivilege(self):
        self._asked = True
        return _tell("ask_to_record")

    def StartRawRecording(self):
        self._started = self._allowed
        return self.CanStartRawRecording()

    def _follow(self, answer):
        if self._asked and answer != "ignore":
            self._asked, self._was_asked = False, True
            name = "RequestLocalRecording_" + ("Granted" if answer == "grant" else "Denied")
            status = RequestLocalRecordingStatus[name]
            self._emit("onLocalRecordingPrivilegeRequestStatusCallback", status)
        if hasattr(self, "_was_asked") and self._allowed != (answer == "grant"):
            self._allowed, self._started = answer == "grant", False
            self._emit("onRecordPrivilegeChangedCallback", self._allowed)


class IZoomSDKRenderer(_Emitter):
    _person = None

    def setRawDataResolution(self, resolution):
        self._resolution = resolution

    def subscribe(self, person, kind):
        assert self._resolution
        if len(_world.renderers) >= _MOST_STREAMS:
            return SDKError.SDKERR_WRONG_USAGE
        self._person = person
        _world.renderers.append(self)
        return _tell("subscribe", person=person)

    def unSubscribe(self):
        if self in _world.renderers:
            _world.renderers.remove(self)
            _tell("unsubscribe", person=self._person)


class IMeetingService(_Evented):
    def Join(self, request):
        given = request.param
        print(given.psw, given.userZAK, flush=True)
        _world.knocked = True
        tokens = {"obf": given.onBehalfToken, "zak": given.userZAK, "number": given.meetingNumber}
        muted = given.isAudioOff and given.isVideoOff
        return _tell("knock", name=given.userName, passcode=given.psw, muted=muted, **tokens)

    def Leave(self, command):
        _world.has_left = True
        return _tell("leave")


for _kind in ("Reminder", "Participants", "Audio", "Share", "Chat", "Recording"):
    setattr(
        IMeetingService,
        f"GetMeeting{_kind}Controller",
        lambda self, kind=_kind: _world.controllers.get(kind),
    )


class _World:
    def __init__(self):
        self.service, self.status = IMeetingService(), None
        self.soon, self.renderers, self.controllers = [], [], {}
        self.knocked = self.has_left = False
        self.muted, self.step, self.rolled_at = True, 0, 0.0

    def start(self):
        self.state = json.loads(_fetch("/state", -1))
        self.crashes, self.chat_shown = self.state["crashes"], len(self.state["chat"])
        self.states = queue.Queue()
        threading.Thread(target=self.follow, daemon=True).start()
        self.callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(self.guarded_tick)
        ctypes.CDLL("libglib-2.0.so.0").g_timeout_add(5, self.callback, None)
        _tell("hello", pid=os.getpid(), home=os.environ["HOME"])

    def follow(self):
        while True:
            self.states.put(json.loads(_fetch("/state", self.state["version"])))
            self.states.join()

    def guarded_tick(self, _):
        try:
            self.tick()
        except BaseException:
            os.abort()
        return True

    def tick(self):
        is_news = not self.states.empty()
        if is_news:
            self.state = self.states.get()
        if self.state["crashes"] > self.crashes or self.state["door"] == "crash":
            os.kill(os.getpid(), signal.SIGSEGV)
        self.guests = {guest["id"]: guest for guest in self.state["guests"]}
        while self.soon:
            self.soon.pop(0)()
        if self.knocked:
            self.follow_the_door()
        if self.controllers and (is_news or time.monotonic() > self.rolled_at):
            self.rolled_at = time.monotonic() + 1 / self.state["fps"]
            self.play()
        if is_news:
            self.states.task_done()

    def follow_the_door(self):
        door = "ended" if self.has_left else self.state["door"]
        if door in _FAILURES or door in _END_REASONS:
            status = "FAILED" if door in _FAILURES else "ENDED", (_FAILURES | _END_REASONS)[door]
        else:
            status = {"open": "INMEETING", "lobby": "IN_WAITING_ROOM"}.get(door, "CONNECTING"), 0
        if status == self.status:
            return
        self.status, inside = status, door == "open"
        kinds = ("Reminder", "Participants", "Audio", "Share", "Chat", "Recording") * inside
        self.controllers = {kind: globals()[f"IMeeting{kind}Controller"]() for kind in kinds}
        for renderer in [*self.renderers]:
            self.renderers.remove(renderer)
            renderer._emit("onRendererBeDestroyedCallback")
        for name, code in [status, ("ENDED", 0), ("IDLE", 0)][: 3 if status[0] == "FAILED" else 1]:
            changed = MeetingStatus[f"MEETING_STATUS_{name}"]
            self.service._emit("onMeetingStatusChangedCallback", changed, code)
        if inside:
            reminder = self.controllers["Reminder"]
            reminder._emit("onReminderNotifyCallback", None, IMeetingReminderHandler(None))

    def play(self):
        self.step += 1
        self.controllers["Recording"]._follow(self.state["recording"])
        speakers = [number for number, guest in self.guests.items() if guest["speaking"]]
        self.controllers["Audio"]._emit("onUserActiveAudioChangeCallback", speakers)
        for line in self.state["chat"][self.chat_shown :]:
            self.controllers["Chat"]._emit("onChatMsgNotificationCallback", IChatMsgInfo(line), "")
        self.chat_shown = len(self.state["chat"])
        for renderer in self.renderers if self.state["frames_flow"] else ():
            if name := self.guests.get(renderer._person, {}).get("reel"):
                frame = YUVRawDataI420(_reel(name)[self.step % len(_reel(name))])
                renderer._emit("onRawDataFrameReceivedCallback", frame)
                del frame._value  # the real one is a bare pointer
            else:
                renderer._emit("onRawDataStatusChangedCallback", RawDataStatus.RawData_Off)


_world = _World()


def InitSDK(settings):
    assert settings.enableLogByDefault is settings.enableGenerateDump is False
    _world.start()
    return _OK


def CreateMeetingService():
    return _world.service


def CreateAuthService():
    return IAuthService()


def createRenderer(callbacks):
    if not _world.controllers["Recording"]._started:
        raise RuntimeError("no permission: 12")
    renderer = IZoomSDKRenderer()
    renderer._events = callbacks
    return renderer


def destroyRenderer(renderer):
    renderer._emit("onRendererBeDestroyedCallback")


def DestroyMeetingService(service):
    service._events = None


DestroyAuthService = DestroyMeetingService


def CleanUPSDK():
    _tell("bye", muted=_world.muted)
