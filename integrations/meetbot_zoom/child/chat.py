"""The meeting's chat."""

from typing import Any

import zoom_meeting_sdk as zoom

from meetbot_zoom.child.guard import guarded, ok
from meetbot_zoom.child.roster import Roster
from meetbot_zoom.child.values import PersonFields, Refused

EVERYBODY = 0


class Chat:
    def __init__(self, service: Any, roster: Roster) -> None:
        self._service, self._roster = service, roster
        self._lines: list[tuple[PersonFields, str, bool]] = []
        self._callbacks = zoom.MeetingChatEventCallbacks(
            onChatMsgNotificationCallback=guarded(self._received)
        )

    def attach(self) -> None:
        if controller := self._service.GetMeetingChatController():
            controller.SetEvent(self._callbacks)

    def _received(self, message: Any, _: str) -> None:
        sender = self._roster.sender(message.GetSenderUserId(), message.GetSenderDisplayName())
        if sender:
            self._lines.append((sender, message.GetContent(), not message.IsChatToAll()))

    def take(self) -> list[tuple[PersonFields, str, bool]]:
        lines, self._lines = self._lines, []
        return lines

    def say(self, text: str) -> None:
        rights = self._rights()
        allowed = rights and rights.can_chat and not rights.is_only_can_chat_to_host
        if not (allowed and self._send(text, EVERYBODY, zoom.SDKChatMessageType.To_All)):
            raise Refused("Zoom does not let meetbot post in the chat. Allow chat with everyone.")

    def whisper(self, text: str, people: list[int]) -> None:
        receivers = [number for number in people if number != EVERYBODY]
        if not receivers:
            raise Refused("No host is in the meeting, so there is nobody to message privately.")
        rights, hosts = self._rights(), self._roster.hosts()
        sent = [
            self._send(text, number, zoom.SDKChatMessageType.To_Individual)
            for number in receivers
            if rights and rights.can_chat and (number in hosts or rights.can_chat_to_individual)
        ]
        if not any(sent):
            raise Refused("Zoom does not let meetbot send a private message. Allow chat.")

    def _rights(self) -> Any:
        controller = self._service.GetMeetingChatController()
        status = controller and controller.GetChatStatus()
        return status.normal_meeting_status if status and not status.is_chat_off else None

    def _send(self, text: str, receiver: int, kind: Any) -> bool:
        controller = self._service.GetMeetingChatController()
        builder = controller.GetChatMessageBuilder()
        builder.SetContent(text)
        builder.SetReceiver(receiver)
        builder.SetMessageType(kind)
        message = builder.Build()
        sent = bool(message) and ok(controller.SendChatMsgTo(message))
        builder.Clear()
        return sent
