"""Takes out of a call's snapshots all that may not be measured, before any model runs."""

from collections.abc import Sequence
from functools import partial

from meetbot.calls.call import Call, Connection, Snapshot
from meetbot.consent.announcer import Announcer, failure
from meetbot.consent.notice import notice
from meetbot.consent.optouts import OptOuts
from meetbot.consent.roll import Roll
from meetbot.individuals.names import fits, is_same
from meetbot.meeting import Facts
from meetbot.people import CHOICES, ChatLine, Person, plain_name
from meetbot.room.reading import Gap
from meetbot.settings import Settings

OUT = "Opt-out noted. Nothing of yours is measured, and what was measured is erased."
OUT_FOR_ALL = (
    "Opt-out noted. I cannot tell which tile is yours, so I have stopped reading all video. "
    "With your camera off, !optin lets me carry on for the others."
)
IN = "Opt-in noted."
AMBIGUOUS = "Two people here have that name, so the opt-out stands. Rename one, then !optin."
MOST_REPLIES = 5
_NAMELESS = Person("", "")


class Gate:
    def __init__(
        self, call: Call, settings: Settings, optouts: OptOuts, inviter: str | None = None
    ) -> None:
        self._call, self._optouts, self._settings = call, optouts, settings
        self._announcer = Announcer(notice(settings, True, call.names, inviter), call.private_chat)
        self._me = settings.me if isinstance(settings.me, str) else None
        self.roll = Roll()

    @property
    def gap(self) -> Gap | None:
        """Why nobody's video may be read."""
        if self._optouts and (not self._call.names or self._optouts.covers(_NAMELESS)):
            return Gap.OPTED_OUT
        return None if self._announcer.has_announced else Gap.UNANNOUNCED

    def count_notices_in(self, facts: Facts) -> None:
        facts.setdefault("notices", 0)
        self._announcer.facts = facts

    def host_has_announced(self) -> None:
        self._announcer.leave_it_to_the_host()

    def end(self) -> None:
        self._optouts.erase()

    def admit(self, snapshot: Snapshot, connection: Connection, t: float) -> Snapshot:
        # Every wish is recorded before the first reply, which may meet a crash.
        replies = {
            (self._obey(line, snapshot.people), line.sender.id if self._call.private_chat else None)
            for line in snapshot.chat
            if line.command in CHOICES
        }
        for person in (*snapshot.people, *(line.sender for line in snapshot.chat)):
            self.roll = self.roll.with_person(person)
            if self._optouts.covers(person):
                self.roll = self.roll.with_opt_out(person)
        for text, to in sorted(replies, key=str)[:MOST_REPLIES]:
            failure(partial(connection.whisper, text, to) if to else partial(connection.say, text))
        self._announcer.tell_newcomers(snapshot, connection, t)
        return snapshot._replace(
            people=[self._screened(person) for person in snapshot.people],
            chat=[
                line._replace(sender=line.sender._replace(ignored=self._is_out(line.sender)))
                for line in snapshot.chat
                if line.command not in CHOICES
            ],
            gallery=None if self.gap else snapshot.gallery,
            gap=self.gap or snapshot.gap,
        )

    def _obey(self, line: ChatLine, people: Sequence[Person]) -> str:
        sender, out = line.sender, line.command == "optout"
        name = plain_name(sender.name)
        namesakes = [] if sender.id else [p for p in people if plain_name(p.name) == name]
        if not out and len(namesakes) > 1:  # or anybody could undo it by taking the name
            return AMBIGUOUS
        for person in namesakes or [sender]:
            self._optouts.choose(person, out)
            self.roll = self.roll.with_opt_out(person) if out else self.roll.with_opt_in(person)
        if not out:
            return IN
        return OUT_FOR_ALL if self.gap is Gap.OPTED_OUT else OUT

    def _is_out(self, person: Person) -> bool:
        # Somebody with no name could never be matched with their opt-out.
        is_excluded = any(fits(name, person.name) for name in self._settings.exclude)
        return not (person.name or person.key) or self._optouts.covers(person) or is_excluded

    def _screened(self, person: Person) -> Person:
        if (is_out := self._is_out(person)) or not self._announcer.has_told(person):
            return person._replace(picture=None, ignored=True, opted_out=is_out)
        # A name may keep the host out of the index. It gives no say, as chat senders skip this.
        if not (person.host or (self._me and is_same(self._me, person.name))):
            return person
        if self._settings.signals == "expression":  # to be set beside the audience's
            return person._replace(host=True, presenting=True, only_hosting=not person.presenting)
        return person._replace(host=True, camera=False, picture=None)
