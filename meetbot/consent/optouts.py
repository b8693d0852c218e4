"""Who has opted out of a call, kept as salted hashes until it ends."""

import hmac
import logging
import secrets
from datetime import UTC, datetime

from meetbot.errors import MeetbotError
from meetbot.people import Person, plain_name
from meetbot.store.schema import optouts
from meetbot.store.store import Store

log = logging.getLogger(__name__)


class OptOuts:
    def __init__(self, store: Store, call: str) -> None:
        self._store, self._call = store, call
        with store.transaction() as connection:
            saved = connection.execute(optouts.select().filter_by(call=call)).first()
        self._salt: str = saved.salt if saved else secrets.token_hex(16)
        self._digests: frozenset[str] = frozenset(saved.digests if saved else ())
        self._choices: dict[str, bool] = {}

    def __bool__(self) -> bool:
        return bool(self._digests)

    def _digests_of(self, person: Person) -> set[str]:
        handles = [f"name {plain_name(person.name)}", *[f"key {person.key}"] * bool(person.key)]
        return {hmac.digest(self._salt.encode(), one.encode(), "sha256").hex() for one in handles}

    def covers(self, person: Person) -> bool:
        """Their own choice if they have made one. Otherwise a namesake's opt-out counts too."""
        out = self._choices.get(person.id)
        if out is None:
            out = bool(self._digests) and not self._digests.isdisjoint(self._digests_of(person))
        if out:
            self.choose(person, out=True)  # follows them through a change of name
        return out

    def choose(self, person: Person, out: bool) -> None:
        if person.id:
            self._choices[person.id] = out
        elif out:  # it may come from somebody who had opted in, and whose tile is out of view
            self._choices = {one: True for one, is_out in self._choices.items() if is_out}
        theirs = self._digests_of(person)
        self._keep(self._digests | theirs if out else self._digests - theirs)

    def erase(self) -> None:
        self._keep(frozenset())

    def _keep(self, digests: frozenset[str]) -> None:
        if digests == self._digests:
            return
        self._digests = digests
        row = {"salt": self._salt, "digests": sorted(digests), "changed": datetime.now(UTC)}
        try:
            with self._store.transaction() as connection:
                connection.execute(optouts.delete().filter_by(call=self._call))
                if digests:
                    connection.execute(optouts.insert(), row | {"call": self._call})
        except MeetbotError as error:  # the opt-out still holds for this run
            log.warning("%s", error)
