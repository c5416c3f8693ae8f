"""Takes one channel's deliveries out of the outbox, at a pace that the platform accepts."""

import asyncio
import logging
import sqlite3
import time
from contextlib import suppress
from typing import Any, NamedTuple

from bot.channels.base import Channel, TryLater, Undeliverable, group_of
from bot.chat import attention, cards
from bot.delivery.outbox import Delivery, Outbox
from bot.delivery.rate import Rate
from bot.posts import Post
from bot.service import health
from reflection.patches import review
from reflection.wording import say

log = logging.getLogger(__name__)

FIRST_WAIT = 1
LONGEST_WAIT = 300
IDLE_SECONDS = 1


class Hold(NamedTuple):
    until: float = 0
    seconds: float = 0
    is_imposed: bool = False  # the platform named the time


class Sender:
    def __init__(self, outbox: Outbox, channel: Channel[Any]) -> None:
        self.outbox, self.engine, self.channel = outbox, outbox.engine, channel
        self.holds: dict[str, Hold] = {}
        self.problems: dict[str, str] = {}  # by chat, so that one chat's success does not hide another's trouble
        self.sent = Rate()
        self.busy = asyncio.Lock()  # held from the sending of a message to its record

    async def run(self) -> None:
        stirred = self.outbox.stirred[self.channel.name]
        while True:
            stirred.clear()
            if not await self.round():
                with suppress(TimeoutError):
                    async with asyncio.timeout(IDLE_SECONDS):
                        await stirred.wait()

    async def round(self) -> bool:
        """Sends one message to each chat that has one due, so that a chat in trouble holds up no other."""
        due = [delivery for delivery in self.outbox.heads(self.channel.name) if self._may_send(delivery.chat.id)]
        for delivery in due:
            async with self.busy:
                await self._attempt(delivery)
            health.report(self.engine, self.channel.name, "sending", next(iter(self.problems.values()), None))
        return bool(due)

    def release(self, chat: str | None = None) -> None:
        """Tries again at once: the connection is back, or the chat has just spoken."""
        if chat is None:
            self.holds.clear()
        elif chat in self.holds and not self.holds[chat].is_imposed:
            del self.holds[chat]
        self.outbox.stirred[self.channel.name].set()

    def _may_send(self, chat: str) -> bool:
        is_held = self.holds.get(chat, Hold()).until > time.monotonic()
        return not is_held and self.sent.count(group_of(chat)) < self.channel.per_minute(chat)

    async def _attempt(self, delivery: Delivery) -> None:
        try:
            await self._deliver(delivery)
        except TryLater as outage:
            self._put_off(delivery, outage)
        except Undeliverable as refusal:
            self._give_up(delivery, str(refusal))
        except (sqlite3.Error, OSError):  # the machine's trouble, and not this post's
            raise
        except Exception as error:  # a fault of ours that this post would meet every time
            log.exception("%s: a %s could not be sent", self.channel.name, delivery.kind)
            self._give_up(delivery, say("service.dropped", cause=type(error).__name__))

    def _put_off(self, delivery: Delivery, outage: TryLater) -> None:
        chat = delivery.chat.id
        if delivery.kind == "aside":
            self.outbox.finish(delivery)
            return
        doubled = 2 * self.holds.get(chat, Hold()).seconds
        wait = outage.seconds or min(max(doubled, FIRST_WAIT), LONGEST_WAIT)
        self.holds[chat] = Hold(time.monotonic() + wait, wait, is_imposed=bool(outage.seconds))
        self.problems[chat] = str(outage)

    def _give_up(self, delivery: Delivery, reason: str) -> None:
        self.outbox.finish(delivery)
        if delivery.kind != "aside":
            log.error("%s: gave up a %s: %s", self.channel.name, delivery.kind, reason)
            self.problems[delivery.chat.id] = reason

    async def _deliver(self, delivery: Delivery) -> None:
        if not self._is_still_wanted(delivery):
            self.outbox.finish(delivery)
        elif delivery.kind == "offer":
            with self.engine.store.transaction():
                for subject in attention.cards_due(self.outbox, delivery.chat, asked=delivery.asked):
                    self.outbox.card(delivery.chat, subject, asked=delivery.asked)
                self.outbox.finish(delivery)
        else:
            await (self._refresh(delivery) if delivery.kind == "refresh" else self._send(delivery))
            self.holds.pop(delivery.chat.id, None)
            self.problems.pop(delivery.chat.id, None)

    def _is_still_wanted(self, delivery: Delivery) -> bool:
        """The settings, and the patch, may have changed while it waited."""
        people = self.outbox.people
        if delivery.kind in ("card", "refresh", "offer") and people.is_summary_only(*delivery.chat):
            return False
        if delivery.asked or delivery.kind == "refresh":
            return True
        if not people.is_destination(*delivery.chat):
            return False
        is_new_card = delivery.kind == "card" and not delivery.parts_sent
        return not is_new_card or attention.is_still_news(self.engine, delivery.content)

    async def _send(self, delivery: Delivery) -> None:
        post = self._render(delivery)
        part, *later_parts = self.channel.parts(post)[delivery.parts_sent :]
        self.outbox.begin(delivery, post)
        self.sent.add(group_of(delivery.chat.id))
        message = await self.channel.send(delivery.chat.id, part)
        if later_parts:
            self.outbox.part_sent(delivery)
        elif delivery.kind == "card":
            self._record_card(delivery, post, message)
            await self._start_expiry(delivery.content)
        else:
            self.outbox.finish(delivery)

    def _render(self, delivery: Delivery) -> Post:
        """A half-sent card goes on as it began, or a line of its diff could fall between two parts."""
        if delivery.parts_sent and delivery.rendered:
            return Post.model_validate_json(delivery.rendered)
        if delivery.kind == "card":
            return cards.card_for(self.engine, delivery.content)
        return Post.model_validate_json(delivery.content)

    def _record_card(self, delivery: Delivery, card: Post, message: str | None) -> None:
        chat, subject = delivery.chat, delivery.content
        with self.engine.store.transaction():
            self.outbox.finish(delivery)
            self.outbox.offered(chat, subject, asked=delivery.asked)
            if message:
                self.outbox.remember(chat, message, subject)
            if cards.card_for(self.engine, subject) != card:  # decided while it was on its way
                self.outbox.refresh(subject)

    async def _refresh(self, delivery: Delivery) -> None:
        chat, subject = delivery.chat, delivery.content
        changed = [await self._edit(delivery, message) for message in self.outbox.messages_showing(chat, subject)]
        if delivery.asked and changed and not any(changed):  # whoever pressed must see the outcome
            self.outbox.card(chat, subject, asked=True)
        self.outbox.finish(delivery)
        await self._start_expiry(subject)  # anew, if it was reopened

    async def _edit(self, delivery: Delivery, message: str) -> bool:
        chat, card = delivery.chat, cards.card_for(self.engine, delivery.content)
        self.sent.add(group_of(chat.id))
        try:
            can_change_again = await self.channel.edit(chat.id, message, card)
        except Undeliverable as refusal:  # deleted, or too old to change
            log.info("%s: a card for %s stays as it is: %s", chat.channel, delivery.content, refusal)
            self.outbox.forget(chat, message)
            return False
        if not can_change_again:
            self.outbox.forget(chat, message)
        return True

    async def _start_expiry(self, subject: str) -> None:
        if subject.startswith("patch"):
            await asyncio.to_thread(review.mark_shown, self.engine, subject)
