"""One visit to a meeting through Zoom's SDK."""

import asyncio
from collections.abc import Collection

from meetbot import ChatLine, Connection, Gap, Person, Snapshot, Stage
from meetbot_zoom import codes, tokens
from meetbot_zoom.child.values import View
from meetbot_zoom.i420 import to_bgr
from meetbot_zoom.links import ZoomMeeting
from meetbot_zoom.process import SdkProcess
from meetbot_zoom.settings import ZoomSettings

_STAGES = {"INMEETING": Stage.INSIDE, "IN_WAITING_ROOM": Stage.LOBBY, "WAITINGFORHOST": Stage.LOBBY}
_GAPS = {"waiting": Gap.NO_PERMISSION, "refused": Gap.RECORDING_REFUSED}


class SdkConnection(Connection):
    def __init__(self, meeting: ZoomMeeting, settings: ZoomSettings, name: str) -> None:
        vouching = asyncio.run(tokens.user_tokens(settings, meeting))
        self._on_behalf, self._was_inside = "onBehalfToken" in vouching, False
        fields = {
            "meetingNumber": meeting.number,
            "vanityID": meeting.personal_name,
            "userName": name,
            "psw": meeting.passcode,
            "webinarToken": meeting.registration,
        }
        jwt, self._process = tokens.app_token(settings), SdkProcess()
        try:
            self._process.ask("start", settings.url)
            self._process.ask("join", jwt, {k: v for k, v in fields.items() if v} | vouching)
        except BaseException:
            self.close()
            raise

    def stage(self) -> Stage:
        status, detail = self._process.ask("status")
        if status == "UNAUTHORISED":
            raise codes.auth_error(detail)
        if status == "FAILED":
            raise codes.failure(detail, self._was_inside, self._on_behalf)
        if status == "ENDED":
            raise codes.end(detail, self._was_inside)
        self._was_inside |= status == "INMEETING"
        return _STAGES.get(status, Stage.CONNECTING)

    def snapshot(self, wanted: Collection[str] | None) -> Snapshot:
        view: View | None = self._process.ask("view", wanted and list(map(int, wanted)))
        if not view:
            return Snapshot()
        pictures = {str(number): to_bgr(frame) for number, frame in view.frames.items()}
        people = [Person(**fields, picture=pictures.get(fields["id"])) for fields in view.people]
        chat = [ChatLine(Person(**sender), text, private) for sender, text, private in view.chat]
        return Snapshot(people, chat, heads=view.heads, gap=_GAPS.get(view.permission))

    def say(self, text: str) -> None:
        self._process.ask("say", text)

    def whisper(self, text: str, person_id: str | None) -> None:
        self._process.ask("whisper", text, None if person_id is None else int(person_id))

    def close(self) -> None:
        self._process.close()
