"""The signals that need no camera: who has the floor, chat and raised hands."""

from collections.abc import Sequence

from meetbot.people import ChatLine, Person, plain_name
from meetbot.room.reading import Gap, Reading
from meetbot.room.talk import Talker

REAL_TURN = 5.0  # less than this from others is a cough or a "yes"
TURN_FADES = 60.0
LONGEST_PAUSE = 45.0
LONGEST_STEP = 60.0


def _voice(person: Person) -> str:
    return person.key or plain_name(person.name) or person.id


class Participation:
    def __init__(self, hears_speakers: bool) -> None:
        self._hears = hears_speakers
        self._talkers: dict[str, Talker] = {}
        self._hands: set[str] = set()
        self._was_in = False
        self._holder: str | None = None
        self._last_t = self._held_since = self._last_heard = self._others = 0.0

    @property
    def talk(self) -> list[Talker]:
        rounded = (one._replace(seconds=round(one.seconds, 1)) for one in self._talkers.values())
        return sorted(rounded, reverse=True)

    def skip_to(self, t: float) -> None:
        """Nothing is known of the time until then, so nobody spoke or held the floor."""
        self._last_t, self._holder = t, None

    def add(self, reading: Reading, people: Sequence[Person], chat: Sequence[ChatLine]) -> Reading:
        """The reading with this moment's participation in it."""
        t = reading.t
        elapsed, self._last_t = min(t - self._last_t, LONGEST_STEP) * self._was_in, t
        self._was_in = reading.gap is not Gap.REJOINING
        for person in people:
            if person.opted_out:
                self._talkers.pop(_voice(person), None)
        speakers = [person for person in people if person.speaking]
        counted = [person for person in speakers if not person.ignored]
        for person in counted:
            before = self._talkers.get(_voice(person), Talker(0.0))
            self._talkers[_voice(person)] = Talker(
                before.seconds + elapsed / len(counted), before.host or person.host
            )
        self._follow_the_floor(t, elapsed, speakers)

        hands = {person.id for person in people if person.hand and not person.ignored}
        raised, self._hands = hands - self._hands, hands
        return reading._replace(
            speaking=len(counted) if self._hears else None,
            monologue=self._last_heard - self._held_since if self._holder else 0.0,
            chats=sum(not (c.private or c.command or c.sender.ignored) for c in chat),
            hands=len(raised),
        )

    def _follow_the_floor(self, t: float, elapsed: float, speakers: list[Person]) -> None:
        if any(_voice(person) == self._holder and not person.ignored for person in speakers):
            self._last_heard = t
            self._others *= max(0.0, 1 - elapsed / TURN_FADES)
        elif speakers:
            # Those who are not measured still interrupt, or a dialogue would pass for a monologue.
            self._others += elapsed
        if self._others >= REAL_TURN or t - self._last_heard > max(LONGEST_PAUSE, elapsed):
            self._holder = None
        if not self._holder:
            self._holder = next((_voice(p) for p in speakers if not p.ignored), None)
            self._held_since = self._last_heard = t
            self._others = 0.0
