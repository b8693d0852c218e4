"""Who has been in a call, and who has opted out of it. It stays in memory."""

from typing import NamedTuple, Self

from meetbot.people import Person, plain_name


class Roll(NamedTuple):
    """It never changes, so one thread can read it while another makes the next."""

    seen: frozenset[tuple[str, str]] = frozenset()
    """Each person's key or id, with every name that they have had."""
    opt_outs: frozenset[tuple[str, str]] = frozenset()
    """The same, for those who have opted out."""

    @property
    def opted_out(self) -> set[str]:
        return {name for _, name in self.opt_outs}

    def with_person(self, person: Person) -> Self:
        entry = person.key or person.id, person.name
        return self if entry in self.seen else self._replace(seen=self.seen | {entry})

    def with_opt_out(self, person: Person) -> Self:
        """A transcript has their earlier words under the name that they had then."""
        entry = who, _ = person.key or person.id, person.name
        if entry in self.opt_outs:
            return self
        earlier = {(other, name) for other, name in self.seen if who and other == who}
        return self._replace(opt_outs=self.opt_outs | earlier | {entry})

    def with_opt_in(self, person: Person) -> Self:
        """A namesake who has an id of their own stays out."""
        who, name = person.key or person.id, plain_name(person.name)
        theirs = {
            (other, called)
            for other, called in self.opt_outs
            if (other == who if who and other else plain_name(called) == name)
        }
        return self._replace(opt_outs=self.opt_outs - theirs)
