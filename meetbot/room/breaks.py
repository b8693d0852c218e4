"""Tells a break from a dip: people leave, turn their cameras off or pick up their phones."""

import numpy as np

from meetbot.cues.attention import Judgement
from meetbot.cues.ledger import Column
from meetbot.room.reading import LEAST_PEOPLE

# Shares of the room. Lower ones would also take a dip with a few absences for a break.
MOST, SOME = 0.6, 0.3
BACK, BACK_SECONDS = 0.5, 10.0
SCATTERED_SECONDS = 11.0  # longer than a glance, which in a thin room looks the same
CARRIES_ON_AFTER = 300.0  # with those who did come back, however few
CAMERAS_MEMORY = 300.0


class Breaks:
    """Columns have an entry for each room."""

    def __init__(self, rooms: int) -> None:
        self.is_on: Column = np.zeros(rooms, bool)
        self.just_ended: Column = np.zeros(rooms, bool)
        """There, whoever is still away or has no camera must not start another."""
        self._sharing: Column = np.zeros(rooms, bool)
        self._usual_cameras: Column = np.zeros(rooms)
        self._back_for: Column = np.zeros(rooms)
        self._scattered_for: Column = np.zeros(rooms)
        self._class_for: Column = np.zeros(rooms)

    def update(
        self, judged: Judgement, is_out: Column, cameras: Column, sharing: Column, elapsed: float
    ) -> None:
        members = judged.counted & ~(is_out & (judged.drifting | judged.down))
        is_attending = (~judged.drifting | judged.moved) & ~judged.down
        seen, gone, down, attending = (
            (members & flag).sum(axis=-1)
            for flag in (members, judged.gone, judged.down, is_attending)
        )
        went_off = self._went_off(cameras, sharing, elapsed)
        room, away = seen + went_off, gone + went_off
        emptied = gone >= np.maximum(LEAST_PEOPLE, MOST * room)
        scattered = (
            (attending <= SOME * room)
            & (away >= np.maximum(2, SOME * room))
            & (away + down >= MOST * room)
            & ((gone > 0) | (down >= SOME * room))
        )
        heads_up = seen - gone - down
        is_back = (attending >= BACK * seen) | ((heads_up >= MOST * seen) & ~scattered)
        is_back &= heads_up >= 2
        self._back_for = (self._back_for + elapsed) * is_back
        progress = np.where(attending >= LEAST_PEOPLE, elapsed, -elapsed)
        self._class_for = np.maximum(0, self._class_for + progress) * self.is_on
        over = (self._back_for >= BACK_SECONDS) | (self._class_for >= CARRIES_ON_AFTER)
        self.just_ended = self.is_on & over
        self._usual_cameras = np.where(self.just_ended, cameras, self._usual_cameras)
        self._scattered_for = (self._scattered_for + elapsed) * scattered
        starts = emptied | (self._scattered_for >= SCATTERED_SECONDS)
        self.is_on = ~over & (self.is_on | starts)

    def _went_off(self, cameras: Column, sharing: Column, elapsed: float) -> Column:
        """How many cameras have lately gone off. A share hides them without turning them off."""
        surplus = np.maximum(0, self._usual_cameras - cameras) * (sharing == self._sharing)
        surplus *= np.exp(-elapsed / CAMERAS_MEMORY)
        self._usual_cameras, self._sharing = cameras + surplus, sharing
        return np.asarray(surplus.round())
