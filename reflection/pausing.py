"""The owner's pause: no scheduled dream, no post that nobody asked for, and no card that expires."""

from __future__ import annotations

from typing import TYPE_CHECKING

from reflection.records.base import DAY
from reflection.wording import say

if TYPE_CHECKING:  # every command's start reads the limits below
    from reflection.clock import Clock
    from reflection.store import Store

USUAL_DAYS, MAX_DAYS = 7, 90
ENDS_AT = "paused_until"  # the name of a stored fact


def pause(store: Store, clock: Clock, days: int) -> str:
    """Returns what to tell the owner."""
    until = clock.now() + days * DAY
    store.set_fact(ENDS_AT, until)
    return say("pause.begun", time=clock.short(until))


def resume(store: Store, clock: Clock) -> str:
    """Returns what to tell the owner."""
    store.set_fact(ENDS_AT, min(end_of_last_pause(store, clock), clock.now()))
    return say("pause.ended")


def paused_until(store: Store, clock: Clock) -> float:
    """0 unless a pause is under way."""
    until = end_of_last_pause(store, clock)
    return until if until > clock.now() else 0


def end_of_last_pause(store: Store, clock: Clock) -> float:
    """It may lie ahead. One that was set by a clock far in the future counts as none."""
    until = float(store.fact(ENDS_AT, 0))
    return until if until - clock.now() <= MAX_DAYS * DAY else 0
