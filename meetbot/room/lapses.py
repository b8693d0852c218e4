"""Who has stopped attending for longer than a glance. Dips are counted in these people."""

from typing import NamedTuple

import numpy as np

from meetbot.cues.attention import Judgement
from meetbot.cues.ledger import Column, Ledger, Spell

LAPSE_SECONDS = 11.0  # longer than a glance; every second more delays a nudge
# Drifting runs up seconds and attending pays them off, so glances never add up to a lapse. One
# ends only when most is paid, so a look back at the screen does not end it.
MOST_OWED, PAID_OFF = 14.0, 4.0
SETTLED_AFTER = 15.0
# Somebody who has been out for this long says nothing about a new dip, until they are back.
OUT_FOR_LONG, MOST_OUT, COMES_BACK_FASTER = 75.0, 135.0, 6.0
SHUT_GOES_SLOWER = 0.4  # shut eyes are never a new posture, so a gradual dip can add them up
# An empty chair is mostly an errand or the start of a break, so it takes longer to be a lapse.
ERRAND_SECONDS, LEFT_AFTER = 60.0, 150.0


class Standing(NamedTuple):
    watched: Column
    """Those who would show a new lapse: in view for long enough, and attending until lately."""
    lapsed: Column
    """Those of the watched who are in one."""
    unsettled: Column
    """Those in a lapse who have yet to be seen attending."""


class Lapses:
    def __init__(self, ledger: Ledger) -> None:
        self._in_view = Spell(ledger, Spell.LONGEST_UNSEEN)
        self._was_drifting, self._in_lapse = ledger.flag(), ledger.flag()
        self._gone = Spell(ledger, LAPSE_SECONDS, outlasts_absence=True)
        self._owed, self._attended, self._out = (ledger.column() for _ in range(3))

    @property
    def has_left(self) -> Column:
        """Whose chair has been empty for too long to belong to a dip or to start a break."""
        return self._gone.seconds >= LEFT_AFTER

    @property
    def is_out(self) -> Column:
        """Who has been drifting or away for too long to say anything about the rest."""
        return (self._out >= OUT_FOR_LONG) | self.has_left

    @property
    def has_settled(self) -> Column:
        return self._attended >= SETTLED_AFTER

    def count_as_left(self, who: Column) -> None:
        self._gone.seconds[who] = LEFT_AFTER

    def update(self, judged: Judgement, on_break: Column, elapsed: float) -> Standing:
        step, counted, in_class = np.float32(elapsed), judged.counted, ~on_break[:, None]
        self._in_view.update(counted, counted, elapsed)
        self._gone.update(judged.gone & (in_class | self.has_left), counted, elapsed)
        drifting = judged.drifting & ~judged.moved
        attending = counted & ~drifting
        self._owed += (drifting & self._was_drifting) * step - attending * step
        self._owed[...] = self._owed.clip(0, MOST_OWED) * (in_class & (self._in_view.seconds > 0))
        self._was_drifting[...] = drifting
        self._in_lapse &= self._owed > PAID_OFF
        self._in_lapse |= self._owed >= LAPSE_SECONDS
        on_errand = (self._gone.seconds > 0) & (self._gone.seconds < ERRAND_SECONDS)
        in_lapse = counted & self._in_lapse & ~on_errand

        # After a break everybody settles again, so that coming back late is no lapse.
        self._attended[...] = (self._attended + attending * step) * in_class
        is_back = attending & ~in_lapse & ~judged.down
        going = np.where(judged.shut, np.float32(SHUT_GOES_SLOWER), np.float32(1)) * in_lapse
        self._out += (going - np.float32(COMES_BACK_FASTER) * is_back) * step
        self._out[...] = self._out.clip(0, MOST_OUT) * (self._in_view.seconds > 0)

        settled = self.has_settled
        watched = counted & settled & (self._in_view.seconds >= LAPSE_SECONDS)
        watched &= ~self.is_out
        unsettled = in_lapse & ~settled & (self._gone.seconds == 0)
        return Standing(watched, watched & in_lapse, unsettled)
