"""Sends one channel's deliveries, at a pace that the platform accepts."""

import asyncio
import logging
import sqlite3
from contextlib import suppress
from typing import Any

from bot import health
from bot.channels.base import Channel, TryLater, UnclearFailure, Undeliverable, group_of
from bot.delivery import attention
from bot.delivery.outbox import TO_STRANGER, Delivery, Outbox
from bot.delivery.retries import Retries
from bot.people import People
from bot.posts import Post
from bot.rate import RateLimit
from bot.settings import BotSettings
from bot.views import cards
from bot.worker import in_worker
from reflection import pausing
from reflection.engine import Engine
from reflection.wording import say

log = logging.getLogger(__name__)

IDLE_SECONDS = 1


class Sender:
    def __init__(self, engine: Engine[BotSettings], outbox: Outbox, people: People, channel: Channel[Any]) -> None:
        self.engine, self.outbox, self.people, self.channel = engine, outbox, people, channel
        self.retries: dict[str, Retries] = {}
        self.problems: dict[str, str] = {}  # by chat, so that one chat's success does not hide another's trouble
        self.sent = RateLimit()
        self.woken = asyncio.Event()
        self.busy = asyncio.Lock()  # held from the sending of a message to its record

    async def run(self) -> None:
        while True:
            self.woken.clear()
            if not await self.round():
                with suppress(TimeoutError):
                    async with asyncio.timeout(IDLE_SECONDS):
                        await self.woken.wait()

    async def round(self) -> bool:
        """Tries one message for each chat, so that a chat in trouble holds up no other. False if none was due."""
        queues, per_minute = await in_worker(self.waiting)
        self.retries = {chat: self.retries.get(chat) or Retries() for chat in queues}
        was_due = False
        for chat, queue in queues.items():
            if self.sent.count(group_of(chat)) >= per_minute[chat]:
                continue
            if delivery := self.retries[chat].choose(queue):
                was_due = True
                async with self.busy:
                    await self._attempt(delivery, self.retries[chat])
                    first_problem = next(iter(self.problems.values()), None)
                    await self.report("sending", first_problem)
        return was_due

    def wake(self, chat: str | None = None) -> None:
        """Tries again at once: the connection is back, or this chat has spoken or has a new post."""
        for name, retries in self.retries.items():
            if chat in (None, name):
                retries.end_wait()
        self.woken.set()

    async def report(self, aspect: health.Aspect, problem: str | None) -> None:
        await in_worker(health.report, self.engine.store, self.engine.redact, self.channel.name, aspect, problem)

    async def _attempt(self, delivery: Delivery, retries: Retries) -> None:
        try:
            has_reached_the_chat = await self._deliver(delivery)
        except TryLater as failure:
            await self._put_off(delivery, retries, failure)
        except Undeliverable as refusal:
            await self._give_up(delivery, str(refusal))
        except (sqlite3.Error, OSError):  # the machine's trouble, and not this post's
            raise
        except Exception as error:  # a fault of ours that this post would meet every time
            log.exception("%s: a %s could not be sent", self.channel.name, delivery.kind)
            await self._give_up(delivery, say("service.dropped", cause=type(error).__name__))
        else:
            if has_reached_the_chat:
                retries.succeeded(delivery)
                if not retries.set_aside:
                    self.problems.pop(delivery.chat.id, None)

    async def _put_off(self, delivery: Delivery, retries: Retries, failure: TryLater) -> None:
        if delivery.kind == TO_STRANGER:
            await in_worker(self.outbox.finish, delivery)
            return
        retries.failed(delivery, failure)
        self.problems[delivery.chat.id] = str(failure)
        if isinstance(failure, UnclearFailure):
            await in_worker(self.outbox.count_try, delivery)

    async def _give_up(self, delivery: Delivery, reason: str) -> None:
        await in_worker(self.outbox.finish, delivery)
        if delivery.kind != TO_STRANGER:
            log.error("%s: gave up a %s: %s", self.channel.name, delivery.kind, reason)
            self.problems[delivery.chat.id] = reason

    async def _deliver(self, delivery: Delivery) -> bool:
        """Returns False if it was settled without a request to the platform."""
        if not (post := await in_worker(self._prepare, delivery)):
            await in_worker(self.outbox.finish, delivery)
            return False
        if delivery.kind == "refresh":
            return await self._refresh(delivery, post)
        parts = await in_worker(self.channel.parts, post)
        part, *later_parts = parts[delivery.parts_sent :]
        self.sent.add(group_of(delivery.chat.id))
        message = await self.channel.send(delivery.chat.id, part)
        if later_parts:
            await in_worker(self.outbox.part_sent, delivery)
        else:
            await in_worker(self._record_sent, delivery, post, message)
        return True

    async def _refresh(self, delivery: Delivery, card: Post) -> bool:
        messages = await in_worker(self.outbox.messages_showing, delivery.chat, delivery.subject)
        changed = [await self._edit(delivery, message, card) for message in messages]
        if delivery.asked and changed and not any(changed):  # whoever pressed must see the outcome
            await in_worker(self.outbox.card, delivery.chat, delivery.subject, asked=True)
        await in_worker(self._record_sent, delivery, card)
        return any(changed)

    async def _edit(self, delivery: Delivery, message: str, card: Post) -> bool:
        """Returns whether the message now shows the card."""
        chat = delivery.chat
        self.sent.add(group_of(chat.id))
        try:
            can_change_again = await self.channel.edit(chat.id, message, card)
        except Undeliverable as refusal:  # deleted, or too old to change
            log.info("%s: a card for %s stays as it is: %s", chat.channel, delivery.subject, refusal)
            await in_worker(self.outbox.drop_message, chat, message)
            return False
        if not can_change_again:
            await in_worker(self.outbox.drop_message, chat, message)
        return True

    # These run in the worker thread.

    def waiting(self) -> tuple[dict[str, list[Delivery]], dict[str, int]]:
        """Each chat's queue, and how many messages a minute it may be sent."""
        hours = self.engine.settings.schedule.quiet_hours
        is_quiet = bool(hours and hours.include(self.engine.clock.local().time()))
        is_quiet |= bool(pausing.paused_until(self.engine.store, self.engine.clock))
        queues = self.outbox.waiting(self.channel.name, is_quiet=is_quiet)
        return queues, {chat: self.channel.per_minute(chat) for chat in queues}

    def _prepare(self, delivery: Delivery) -> Post | None:
        """The post to send, or None if the delivery needs no message of its own."""
        if not self._is_still_wanted(delivery):
            return None
        if delivery.kind == "offer":
            with self.engine.store.transaction():
                for subject in attention.cards_due(self.engine, self.outbox, delivery.chat, asked=delivery.asked):
                    self.outbox.card(delivery.chat, subject, asked=delivery.asked)
                self.outbox.finish(delivery)
            return None
        # A half-sent card goes on as it began, or a line of its diff could fall between two parts.
        is_fresh_card = delivery.subject and not delivery.parts_sent
        post = self._card(delivery) if is_fresh_card else self.outbox.post_of(delivery)
        if post and delivery.kind != "refresh":
            self.outbox.begin(delivery, post)
        return post

    def _card(self, delivery: Delivery) -> Post:
        limits = self.engine.settings.channels[self.channel.name].button_limits
        return cards.card_for(self.engine, delivery.subject, self.people.audience_of(*delivery.chat), limits)

    def _is_still_wanted(self, delivery: Delivery) -> bool:
        """The settings, and the patch, may have changed while it waited."""
        if delivery.kind in ("card", "refresh", "offer") and self.people.is_summary_only(*delivery.chat):
            return False
        if delivery.asked or delivery.kind == "refresh":
            return True
        if not self.people.is_destination(*delivery.chat):
            return False
        is_new_card = delivery.kind == "card" and not delivery.parts_sent
        return not is_new_card or attention.needs_attention(self.engine, delivery.subject)

    def _record_sent(self, delivery: Delivery, post: Post, message: str | None = None) -> None:
        chat, subject = delivery.chat, delivery.subject
        with self.engine.store.transaction():
            self.outbox.finish(delivery)
            if delivery.kind == "card":
                self.outbox.record_offer(chat, subject, asked=delivery.asked)
                if subject.startswith("patch"):
                    self.outbox.rounds.add(chat, subject)
                if message:
                    self.outbox.record_message(chat, message, subject)
                if self._card(delivery) != post:  # decided while it was on its way
                    self.outbox.refresh(subject)
        # A patch starts to expire once a card with buttons shows it. For a reopened one, that card is a refresh.
        if subject.startswith("patch") and post.buttons:
            self.engine.review.mark_shown(subject)
