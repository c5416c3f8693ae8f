"""The ways to answer a command: a toast, a post, a card, or a change to the card that was pressed."""

import logging
from dataclasses import dataclass, field
from functools import partial

from bot.channels.base import PressResponse
from bot.commands.request import Request
from bot.delivery.outbox import Outbox
from bot.delivery.router import Router
from bot.posts import Post, text_post
from bot.rate import RateLimit
from bot.settings import BotSettings
from bot.views import cards
from reflection.engine import Engine
from reflection.errors import BadSettings, Refused
from reflection.report.titles import plain
from reflection.wording import say

log = logging.getLogger(__name__)

ANSWERS_PER_MINUTE = 10  # to all strangers together


@dataclass
class Replies:
    engine: Engine[BotSettings]
    outbox: Outbox
    router: Router
    to_strangers: RateLimit = field(default_factory=RateLimit)

    def tell(self, request: Request, words: str) -> None:
        """Answers in a toast where a press has one, and otherwise in the chat."""
        if not request.is_from_approver and not self.to_strangers.allows("anyone", ANSWERS_PER_MINUTE):
            request.response = PressResponse(ignored=True)
        elif request.incoming.has_toast:
            request.response = request.response._replace(toast=words)
        elif request.is_from_approver:
            self.post(request, text_post(words))
        else:
            self.outbox.post_to_stranger(request.chat, text_post(words))

    def post(self, request: Request, post: Post) -> None:
        self.outbox.post(request.chat, post, asked=True)

    def card(self, request: Request, subject: str) -> None:
        self.outbox.card(request.chat, subject, asked=True)

    def refresh_pressed_card(self, request: Request, subject: str) -> None:
        """Does nothing for a command that was typed."""
        if not request.incoming.pressed:
            return
        limits = self.engine.settings.channels[request.chat.channel].button_limits
        card = cards.card_for(self.engine, subject, request.audience, limits)
        with self.engine.store.transaction():
            if request.incoming.message:
                self.outbox.record_message(request.chat, request.incoming.message, subject)
            self.router.route_events()
            self.outbox.refresh(subject, pressed_in=request.chat)
        request.response = request.response._replace(card=card, send_card=partial(self.card, request, subject))


def explain(failure: Exception) -> str:
    """What a chat is told of a failure. One that was not foreseen is also logged."""
    if isinstance(failure, Refused | BadSettings):
        return str(failure)
    log.error("a command failed", exc_info=failure)
    return say("chat.failed", cause=plain(str(failure)))
