"""Which patches "all", "the first" or a bare number stand for, going by the cards that this chat has been sent."""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.commands.plain_words import LAST, CardsNamed, VerbWithCards
from bot.commands.request import Request
from bot.delivery.outbox import Outbox
from reflection.engine import Engine
from reflection.errors import Refused
from reflection.ids import id_of
from reflection.privacy.audience import may_see
from reflection.records.base import DAY
from reflection.wording import say

IN_MIND_FOR = 7 * DAY


@dataclass(frozen=True)
class ShownCards:
    engine: Engine
    outbox: Outbox
    request: Request

    def verbs_by_id(self, decisions: Iterable[VerbWithCards]) -> dict[str, str]:
        """A card that is named is not among "all". Raises Refused if it is not clear what is meant."""
        named: dict[str, str] = {}
        others: dict[str, str] = {}
        for verb, cards in decisions:
            for card in cards:
                chosen = others if card.is_all else named
                for name in self._ids_of(card):
                    if chosen.setdefault(name, verb) != verb:
                        raise Refused(say("chat.contradiction"))
        return others | named

    def _ids_of(self, card: CardsNamed) -> list[str]:
        if card.number is not None:
            return [self._numbered(card.number)]
        if card.place is not None:
            return [self._in_place(card.place)]
        if not self._still_waiting:
            raise Refused(say("chat.none_shown"))
        return self._still_waiting

    def _numbered(self, number: int) -> str:
        """The id on a card. Where that patch is long past, `1` is the first of the cards."""
        name, last = id_of(number, "patch"), self._last_round
        if name in last or not 0 < number <= len(last):
            return name
        lately = self.engine.store.patches.created_since(self.engine.clock.now() - IN_MIND_FOR)
        if any(each.id == name for each in [*lately, *self.engine.store.patches.that_are("pending")]):
            raise Refused(say("chat.id_or_place", number=number, id=name, other=last[number - 1]))
        return last[number - 1]

    def _in_place(self, place: int) -> str:
        last = self._last_round
        if not last or not (place == LAST or 0 < place <= len(last)):
            raise Refused(say("chat.no_such_card", n=len(last)))
        earlier = [name for name in self._still_waiting if name not in last]
        if place == 1 and len(last) == 1 and earlier:  # nobody calls a lone card the first
            raise Refused(say("chat.id_or_place", number=place, id=earlier[0], other=last[0]))
        return last[LAST if place == LAST else place - 1]

    @property
    def _last_round(self) -> list[str]:
        return self.outbox.rounds.last(self.request.chat)

    @property
    def _still_waiting(self) -> list[str]:
        """Of those that this chat has been shown."""
        return [
            patch.id
            for patch in self.engine.store.patches.that_are("pending")
            if may_see(self.request.audience, patch) and self.request.chat in self.outbox.chats_offered(patch.id)
        ]
