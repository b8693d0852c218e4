"""Permission to record, and the latest frame of each subscribed person."""

from collections import deque
from time import monotonic
from typing import Any

import zoom_meeting_sdk as zoom

from meetbot_zoom.child.guard import guarded, ok
from meetbot_zoom.child.values import RawFrame

REFRESH_AFTER, STALE_AFTER = 0.5, 3.0
KEPT_AFTER_CLOSING = 500  # the SDK may yet call back into a stream that has been closed


class Stream:
    """One person's renderer."""

    def __init__(self) -> None:
        self._frame: RawFrame | None = None
        self._copied_at, self._taken, self.destroyed = 0.0, True, False
        self._callbacks = zoom.ZoomSDKRendererDelegateCallbacks(
            onRawDataFrameReceivedCallback=guarded(self._received),
            onRawDataStatusChangedCallback=guarded(self._switched),
            onRendererBeDestroyedCallback=guarded(lambda: setattr(self, "destroyed", True)),
        )
        self._renderer: Any = None

    def subscribe(self, person: int) -> bool:
        try:
            self._renderer = zoom.createRenderer(self._callbacks)
        except RuntimeError:
            return False
        self._renderer.setRawDataResolution(zoom.ZoomSDKResolution.ZoomSDKResolution_180P)
        return ok(self._renderer.subscribe(person, zoom.ZoomSDKRawDataType.RAW_DATA_TYPE_VIDEO))

    def close(self) -> None:
        if self._renderer and not self.destroyed:
            self._renderer.unSubscribe()
            zoom.destroyRenderer(self._renderer)
        self._frame = None

    def _received(self, data: Any) -> None:
        # Most frames are dropped here, before they are copied. `data` dies with this call.
        if self._taken or monotonic() - self._copied_at > REFRESH_AFTER:
            planes = data.GetYBuffer(), data.GetUBuffer(), data.GetVBuffer()
            size = data.GetStreamWidth(), data.GetStreamHeight()
            self._frame = RawFrame(*size, planes, data.GetRotation(), data.IsLimitedI420())
            self._copied_at, self._taken = monotonic(), False

    def _switched(self, status: Any) -> None:
        if status == zoom.RawDataStatus.RawData_Off:
            self._frame, self._taken = None, True

    def take(self) -> RawFrame | None:
        self._taken = True
        return self._frame if monotonic() - self._copied_at < STALE_AFTER else None


class Video:
    def __init__(self, service: Any) -> None:
        self._service = service
        self._streams: dict[int, Stream] = {}
        self._closed: deque[Stream] = deque(maxlen=KEPT_AFTER_CLOSING)
        self._asked: set[int] = set()
        self._recording = self._refused = False
        self._callbacks = zoom.MeetingRecordingCtrlEventCallbacks(
            onRecordPrivilegeChangedCallback=guarded(self._privilege_changed),
            onLocalRecordingPrivilegeRequestStatusCallback=guarded(self._answered),
        )

    def attach(self) -> None:
        self._recording = False
        self._keep_only([])
        if controller := self._service.GetMeetingRecordingController():
            controller.SetEvent(self._callbacks)

    def _privilege_changed(self, granted: bool) -> None:
        self._refused, self._recording = not granted, self._recording and granted

    def _answered(self, status: Any) -> None:
        self._refused = status == zoom.RequestLocalRecordingStatus.RequestLocalRecording_Denied

    def permission(self, hosts: list[int]) -> str:
        """Starts the video if it may. Each host who arrives is asked once."""
        controller = self._service.GetMeetingRecordingController()
        if controller and not self._recording:
            if ok(controller.CanStartRawRecording()):
                self._recording = ok(controller.StartRawRecording())
            elif set(hosts) - self._asked:
                self._asked.update(hosts)
                can_ask = ok(controller.IsSupportRequestLocalRecordingPrivilege())
                self._refused = not (can_ask and ok(controller.RequestLocalRecordingPrivilege()))
        return "granted" if self._recording else "refused" if self._refused else "waiting"

    def frames(self, wanted: list[int]) -> dict[int, RawFrame]:
        wanted = wanted if self._recording else []
        self._keep_only(wanted)
        for person in wanted:
            if person not in self._streams:
                self._streams[person] = Stream()
                if not self._streams[person].subscribe(person):  # it is tried again next time
                    self._close(person)
        return {n: frame for n, stream in self._streams.items() if (frame := stream.take())}

    def _keep_only(self, wanted: list[int]) -> None:
        for person, stream in list(self._streams.items()):
            if person not in wanted or stream.destroyed:
                self._close(person)

    def _close(self, person: int) -> None:
        self._closed.append(self._streams.pop(person))
        self._closed[-1].close()
