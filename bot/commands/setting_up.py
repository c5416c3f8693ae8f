"""Commands about dreambot itself: pairing, connecting the agent, saying who the owner is, and pausing."""

import logging
from dataclasses import dataclass, field
from functools import partial

from bot.actions.connecting import connect_profiles
from bot.actions.owner import choose
from bot.commands.plain_words import days_in
from bot.commands.replies import Replies
from bot.commands.request import Request
from bot.delivery import attention
from bot.delivery.outbox import Chat, Outbox
from bot.delivery.router import Router
from bot.ids import half_width, leading_ids
from bot.jobs.for_chats import ChatJobs
from bot.people import People
from bot.posts import Post, quote, text_post
from bot.rate import RateLimit
from bot.views import owner
from reflection import pausing
from reflection.engine import Engine
from reflection.errors import Refused
from reflection.records.base import HOUR
from reflection.records.report import Summary
from reflection.wording import say

log = logging.getLogger(__name__)

WRONG_CODES_PER_HOUR = 5


@dataclass
class SettingUp:
    engine: Engine
    replies: Replies
    people: People
    outbox: Outbox
    router: Router
    jobs: ChatJobs
    wrong_codes: RateLimit = field(default_factory=lambda: RateLimit(HOUR))

    def pair(self, request: Request) -> None:
        if self.wrong_codes.count(request.sender) >= WRONG_CODES_PER_HOUR:
            raise Refused(say("chat.too_many_codes"))
        self.router.route_events()  # or a dream that has just ended would be told twice
        role = self.people.pair(request.incoming, half_width(request.command.argument))
        if not role:
            self.wrong_codes.add(request.sender)
            raise Refused(say("chat.wrong_code"))
        log.info("%s: %s paired as %s", *request.sender, role)
        self.replies.post(request, text_post(say(f"chat.paired_{role}")))
        if role == "chat":
            self.jobs.tidy(request.chat, then=partial(self._catch_up, request.chat))

    def connect(self, request: Request) -> None:
        outcome = connect_profiles(self.engine)
        self.replies.post(request, Post(blocks=[quote("\n".join([*outcome.refused, *outcome.done]))]))
        for patch in self.engine.review.waiting():
            self.outbox.refresh(patch.id)  # it takes effect sooner now
        ids, _ = leading_ids(request.command.argument, "patch")  # the button adds the number of its card
        if ids:
            self.replies.refresh_pressed_card(request, ids[0])

    def owner(self, request: Request) -> None:
        if not request.command.argument:
            self.replies.card(request, owner.SUBJECT)
            return
        choose(self.engine, half_width(request.command.argument))
        if not request.is_answered_by_its_card:
            self.replies.tell(request, owner.answer(self.engine))
        self.replies.refresh_pressed_card(request, owner.SUBJECT)

    def pause(self, request: Request) -> None:
        days = days_in(request.command.argument) if request.command.argument else pausing.USUAL_DAYS
        if not days or days > pausing.MAX_DAYS:
            raise Refused(say("pause.how_long", limit=pausing.MAX_DAYS))
        self.replies.post(request, text_post(pausing.pause(self.engine.store, self.engine.clock, days)))

    def resume(self, request: Request) -> None:
        self.replies.post(request, text_post(pausing.resume(self.engine.store, self.engine.clock)))

    def _catch_up(self, chat: Chat) -> None:
        """Gives a new chat the latest summary, unless patches were decided since, and the cards that wait."""
        report = self.engine.store.dreams.report()
        if report and report.metrics.patches_waiting == len(self.engine.review.waiting()):
            self.outbox.summary(chat, Summary(text=report.summary), asked=True)
        attention.queue_waiting_cards(self.engine, self.outbox, chat)
