"""Which patches "all", "the first" or a bare number stand for, going by the cards that this chat has been sent."""

from dataclasses import dataclass

from bot.commands.plain_words import LAST, Card
from bot.commands.request import Request
from bot.delivery.outbox import Outbox
from reflection.errors import Refused
from reflection.ids import id_of
from reflection.privacy.audience import may_see
from reflection.records.patch import Patch
from reflection.wording import say


@dataclass(frozen=True)
class ShownCards:
    outbox: Outbox
    request: Request
    waiting: list[Patch]

    def ids_of(self, card: Card) -> list[str]:
        """Raises Refused if there is none, or if it is not clear which is meant."""
        if card.number:
            return [self._numbered(card.number)]
        if card.place:
            return [self._in_place(card.place)]
        seen = [each.id for each in self.waiting if self._was_shown(each)]
        if not seen:
            raise Refused(say("chat.none_shown"))
        return seen

    def _numbered(self, number: int) -> str:
        """The id on a card. Where no card has it, `1` is the first of them."""
        name, last = id_of(number, "patch"), self.outbox.last_round(self.request.chat)
        if name in last or number > len(last):
            return name
        if any(each.id == name for each in self.waiting):
            raise Refused(say("chat.id_or_place", number=number, id=name, other=last[number - 1]))
        return last[number - 1]

    def _in_place(self, place: int) -> str:
        last = self.outbox.last_round(self.request.chat)
        if not last or place > len(last):
            raise Refused(say("chat.no_such_card", n=len(last)))
        return last[LAST if place == LAST else place - 1]

    def _was_shown(self, patch: Patch) -> bool:
        return may_see(self.request.audience, patch) and self.request.chat in self.outbox.chats_offered(patch.id)
