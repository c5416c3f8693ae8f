"""Which of a chat's deliveries to try next, and when.

A failure holds up the whole chat, so that an outage keeps the order. But one post may be what the receiver refuses. So
once a post has failed a few times for no clear reason, each further failure is followed by a trial of another
post. If that arrives, the failing post is set aside, and is retried on its own for as long as it is in the outbox.
"""

import time
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.channels.base import TryLater, UnclearFailure
from bot.delivery.outbox import Delivery
from reflection.records.base import HOUR

FIRST_WAIT = 1
LONGEST_WAIT = 300
LONGEST_WAIT_ASIDE = HOUR
TRIES_BEFORE_TRIAL = 4


class Backoff(NamedTuple):
    until: float = 0  # by the monotonic clock
    seconds: float = 0
    is_imposed: bool = False  # the platform named the time

    def is_over(self) -> bool:
        return self.until <= time.monotonic()

    def after(self, failure: TryLater, longest: float) -> "Backoff":
        seconds = failure.seconds or min(max(2 * self.seconds, FIRST_WAIT), longest)
        return Backoff(time.monotonic() + seconds, seconds, is_imposed=bool(failure.seconds))


@dataclass
class Retries:
    queue: list[Delivery] = field(default_factory=list)
    backoff: Backoff = field(default_factory=Backoff)
    set_aside: dict[int, Backoff] = field(default_factory=dict)
    suspect: int | None = None  # the delivery that has just failed again, while a trial is due

    def choose(self, queue: list[Delivery]) -> Delivery | None:
        """The delivery to try now, if any."""
        self.queue = queue
        self.set_aside = {each.id: self.set_aside[each.id] for each in queue if each.id in self.set_aside}
        if not self.backoff.is_over():
            return None
        if self.suspect and (trial := self._trial_for(self.suspect)):
            return trial
        self.suspect = None
        due = [each for each in queue if self._wait_of(each).is_over()]
        due.sort(key=lambda each: self._wait_of(each).seconds > 0)  # what has failed since it was set aside goes last
        return due[0] if due else None

    def succeeded(self, delivery: Delivery) -> None:
        if self.suspect:  # the trial arrived, so the fault is in the posts that have failed
            for each in self.queue:
                if each.tries:
                    self.set_aside.setdefault(each.id, Backoff())
        self.set_aside.pop(delivery.id, None)
        self.backoff, self.suspect = Backoff(), None

    def failed(self, delivery: Delivery, failure: TryLater) -> None:
        if isinstance(failure, UnclearFailure):
            if delivery.id in self.set_aside:
                self.set_aside[delivery.id] = self.set_aside[delivery.id].after(failure, LONGEST_WAIT_ASIDE)
                return
            needs_trial = not self.suspect and delivery.tries + 1 >= TRIES_BEFORE_TRIAL
            self.suspect = delivery.id if needs_trial and self._trial_for(delivery.id) else None
            if self.suspect:
                return  # at once: after a wait, its success might only mean that an outage has ended
        self.backoff = self.backoff.after(failure, LONGEST_WAIT)

    def end_wait(self) -> None:
        """Unless the platform named the time."""
        if not self.backoff.is_imposed:
            self.backoff = Backoff()

    def _wait_of(self, delivery: Delivery) -> Backoff:
        return self.set_aside.get(delivery.id, Backoff())

    def _trial_for(self, suspect: int) -> Delivery | None:
        """The least tried of the others, since several in a row may be refused."""
        others = [each for each in self.queue if each.id != suspect and each.id not in self.set_aside]
        return min(others, key=lambda each: each.tries, default=None)
