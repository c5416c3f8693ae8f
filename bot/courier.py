"""Takes one channel's deliveries out of the outbox, at a pace that the platform accepts."""

import asyncio
import logging
import time
from contextlib import suppress
from typing import Any

from bot import cards, health
from bot.channels.base import Channel, TryLater, Undeliverable
from bot.outbox import Delivery, Outbox, is_automatic
from bot.posts import Post
from bot.rate import Rate
from reflection import review

log = logging.getLogger(__name__)

FIRST_WAIT = 1
LONGEST_WAIT = 300


class Courier:
    def __init__(self, outbox: Outbox, channel: Channel[Any]) -> None:
        self.outbox, self.engine, self.channel = outbox, outbox.engine, channel
        self.held: dict[str, tuple[float, float]] = {}  # for each chat: until when, and for how long last time
        self.sent = Rate()

    async def run(self) -> None:
        stirred = self.outbox.stirred[self.channel.name]
        while True:
            stirred.clear()
            if not await self.round():
                with suppress(TimeoutError):
                    await asyncio.wait_for(stirred.wait(), 1)

    async def round(self) -> bool:
        """Sends one message to each chat that has one due, so that a chat in trouble holds up no other."""
        due = [delivery for delivery in self.outbox.heads(self.channel.name) if self._may_send(delivery.chat.id)]
        for delivery in due:
            chat, problem = delivery.chat.id, None
            try:
                await self._deliver(delivery)
                self.held.pop(chat, None)
            except TryLater as error:
                wait = error.seconds or min(2 * self.held.get(chat, (0, FIRST_WAIT / 2))[1], LONGEST_WAIT)
                self.held[chat], problem = (time.monotonic() + wait, wait), str(error)
            except Undeliverable as error:
                log.error("%s: gave up a %s: %s", self.channel.name, delivery.kind, error)
                self.outbox.finish(delivery)
                problem = str(error)
            if delivery.kind != "offer":
                health.report(self.engine, self.channel.name, "sending", problem)
        return bool(due)

    def release(self, chat: str | None = None) -> None:
        """Tries again at once: the chat has just spoken, or the connection is back."""
        self.held = {other: hold for other, hold in self.held.items() if chat not in (None, other)}
        self.outbox.stirred[self.channel.name].set()

    def _may_send(self, chat: str) -> bool:
        return self.held.get(chat, (0, 0))[0] <= time.monotonic() and self.sent.count(chat) < self.channel.per_minute(
            chat
        )

    async def _deliver(self, delivery: Delivery) -> None:
        if not self._is_still_wanted(delivery):
            self.outbox.finish(delivery)
        elif delivery.kind == "offer":
            self.outbox.expand(delivery)
        elif delivery.kind == "refresh":
            await self._refresh(delivery)
        elif delivery.kind == "card":
            await self._send(delivery, cards.card_for(self.engine, delivery.content))
        else:
            await self._send(delivery, Post.model_validate_json(delivery.content))

    def _is_still_wanted(self, delivery: Delivery) -> bool:
        """The settings, and the patch, may have changed while it waited."""
        people, (channel, chat) = self.outbox.people, delivery.chat
        if delivery.kind in ("card", "refresh", "offer") and people.is_summary_only(channel, chat):
            return False
        if delivery.asked:
            return True
        if delivery.kind == "card" and delivery.content.startswith("patch") and not delivery.parts_sent:
            patch = self.engine.store.patch(delivery.content)
            if patch.status != "pending" and not is_automatic(patch):
                return False
        return chat in people.card_chats(channel) + people.summary_chats(channel)

    async def _send(self, delivery: Delivery, post: Post) -> None:
        parts = self.channel.parts(post)
        index = min(delivery.parts_sent, len(parts) - 1)
        self.sent.add(delivery.chat.id)
        message = await self.channel.send(delivery.chat.id, parts[index])
        if index < len(parts) - 1:
            self.outbox.part_sent(delivery)
            return
        with self.engine.store.transaction():
            self.outbox.finish(delivery)
            if delivery.kind == "card":
                self.outbox.offered(delivery.chat, delivery.content, asked=delivery.asked)
                if message:
                    self.outbox.remember(delivery.chat, message, delivery.content)
                if cards.card_for(self.engine, delivery.content) != post:  # decided while it was on its way
                    self.outbox.refresh(delivery.content)
        if delivery.kind == "card" and delivery.content.startswith("patch"):
            await asyncio.to_thread(review.mark_shown, self.engine, delivery.content)

    async def _refresh(self, delivery: Delivery) -> None:
        chat, subject = delivery.chat, delivery.content
        for message in self.outbox.messages_showing(chat, subject):
            self.sent.add(chat.id)
            try:
                can_change_again = await self.channel.edit(chat.id, message, cards.card_for(self.engine, subject))
            except Undeliverable as error:  # deleted, or too old to change; a press on it still gets the present state
                log.info("%s: a card for %s stays as it is: %s", chat.channel, subject, error)
                can_change_again = False
            if not can_change_again:
                self.outbox.forget(chat, message)
        self.outbox.finish(delivery)
