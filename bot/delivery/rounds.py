"""The cards that came to a chat together, in their order, so that "the first one" can be understood."""

from dataclasses import dataclass
from typing import NamedTuple

from reflection.clock import Clock
from reflection.store.database import Database

GAP_SECONDS = 120  # a card that comes later than this begins a new round


class Round(NamedTuple):
    last_sent: float
    patches: list[str]


@dataclass(frozen=True)
class Rounds:
    store: Database
    clock: Clock

    def begin(self, chat: tuple[str, str]) -> None:
        self.store.set_fact(_fact_for(chat), Round(0, []))

    def add(self, chat: tuple[str, str], patch: str) -> None:
        so_far, now = self._of(chat), self.clock.now()
        if patch not in so_far.patches:
            earlier = so_far.patches if abs(now - so_far.last_sent) <= GAP_SECONDS else []
            self.store.set_fact(_fact_for(chat), Round(now, [*earlier, patch]))

    def last(self, chat: tuple[str, str]) -> list[str]:
        return self._of(chat).patches

    def _of(self, chat: tuple[str, str]) -> Round:
        return Round(*self.store.fact(_fact_for(chat), Round(0, [])))


def _fact_for(chat: tuple[str, str]) -> str:
    return f"round of cards {' '.join(chat)}"
