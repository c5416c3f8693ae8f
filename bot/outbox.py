"""Turns the engine's events into deliveries, and keeps each until its chat has it."""

import asyncio
from collections import defaultdict
from typing import Literal, NamedTuple

from bot.channels import configured
from bot.people import People
from bot.posts import Post, note
from bot.settings import Settings
from reflection import review
from reflection.engine import Engine
from reflection.records import DAY, Event, Patch

TODOS_PER_DAY = 2
KEEP_DAYS = 90

# `card` and `refresh` hold only an id and are rendered when sent. `offer` becomes the cards that the chat is due.
Kind = Literal["post", "summary", "card", "refresh", "offer"]


class Chat(NamedTuple):
    channel: str
    id: str


class Delivery(NamedTuple):
    id: int
    chat: Chat
    kind: Kind
    content: str
    asked: bool  # so neither quiet hours nor the daily limit hold it back
    parts_sent: int


class Outbox:
    def __init__(self, engine: Engine[Settings]) -> None:
        self.engine, self.store, self.people = engine, engine.store, People(engine)
        self.channels = list(configured(engine.settings))
        self.awaiting_dream: set[Chat] = set()
        self.stirred: defaultdict[str, asyncio.Event] = defaultdict(asyncio.Event)

    def add(self, chat: Chat, kind: Kind, content: str = "", *, asked: bool = False) -> None:
        """A newer summary replaces one that still waits, and no card is queued twice."""
        with self.store.transaction():
            if kind != "post":
                waiting = "(channel, chat, kind) = (?, ?, ?) AND (kind = 'summary' OR content = ?) AND NOT parts_sent"
                asked = asked or bool(
                    self.store.value(f"SELECT max(asked) FROM deliveries WHERE {waiting}", *chat, kind, content)
                )
                self.store.run(f"DELETE FROM deliveries WHERE {waiting}", *chat, kind, content)
            sql = "INSERT INTO deliveries (channel, chat, kind, content, asked, at) VALUES (?, ?, ?, ?, ?, ?)"
            self.store.run(sql, *chat, kind, content, asked, self.engine.clock())
        self.stirred[chat.channel].set()

    def post(self, chat: Chat, post: Post, *, asked: bool = False) -> None:
        self.add(chat, "post", post.model_dump_json(exclude_defaults=True), asked=asked)

    def tell_approvers(self, post: Post, *, but_not: str = "") -> None:
        for chat in self._card_chats():
            if chat.channel != but_not:
                self.post(chat, post)

    def tell_of_failure(self, words: str, cause: str, askers: set[Chat]) -> None:
        """A chat that expected a summary hears that none comes; only approvers hear why."""
        for chat in dict.fromkeys([*self._card_chats(), *self._summary_chats(), *askers]):
            self.post(chat, note(words, "" if self.people.is_summary_only(*chat) else cause), asked=chat in askers)

    def collect(self) -> None:
        """An event leaves the engine's table in the same transaction that queues its deliveries."""
        if self.store.value("SELECT 1 FROM events LIMIT 1"):
            with self.store.transaction():
                for event in self.store.take_events():
                    self._to_chats(event)
                    self._to_n8n(event)
                self.store.run("DELETE FROM deliveries WHERE at < ?", self.engine.clock() - KEEP_DAYS * DAY)

    def refresh(self, subject: str) -> None:
        """Brings every message that shows this patch or to-do up to date."""
        for row in self.store.run("SELECT DISTINCT channel, chat FROM cards WHERE subject = ?", subject).fetchall():
            self.add(Chat(*row), "refresh", subject, asked=True)

    def expand(self, offer: Delivery) -> None:
        """Queues the best cards that the chat has not had, as far as today's limit goes."""
        chat = offer.chat
        sql = "SELECT subject, day = ? AND NOT asked FROM offers WHERE (channel, chat) = (?, ?)"
        had = dict(self.store.run(sql, self.engine.day(), *chat).fetchall())
        sql = "SELECT content, NOT asked FROM deliveries WHERE (channel, chat, kind) = (?, ?, 'card')"
        had |= dict(self.store.run(sql, *chat).fetchall())

        def due(subjects: list[str], prefix: str, limit: int | None) -> list[str]:
            used = sum(counts for subject, counts in had.items() if subject.startswith(prefix))
            return [subject for subject in subjects if subject not in had][: limit and max(limit - used, 0)]

        patches = [patch.id for patch in review.waiting(self.engine)]
        todos = [
            issue.id
            for issue in self.store.issues()
            if issue.todo and issue.notable and not (issue.muted or issue.done or issue.stopped)
        ]
        limit = None if offer.asked else self.engine.settings.patches.cards_per_day
        with self.store.transaction():
            for subject in due(patches, "patch", limit) + due(todos, "issue", TODOS_PER_DAY if limit != 0 else 0):
                self.add(chat, "card", subject, asked=offer.asked)
            self.finish(offer)

    def heads(self, channel: str) -> list[Delivery]:
        """Each chat's next delivery: what is half sent, then what was asked for, then the oldest."""
        hours = self.engine.settings.schedule.quiet_hours
        is_quiet = bool(hours and hours.hold(self.engine.local().time()))
        rows = self.store.run(
            "SELECT id, chat, kind, content, asked, parts_sent FROM (SELECT *, row_number() OVER"
            " (PARTITION BY chat ORDER BY parts_sent > 0 DESC, kind = 'refresh' DESC, asked DESC, id) AS place"
            " FROM deliveries WHERE channel = ? AND (asked OR parts_sent OR NOT ?)) WHERE place = 1",
            channel,
            is_quiet,
        )
        return [Delivery(number, Chat(channel, chat), *rest) for number, chat, *rest in rows]

    def part_sent(self, delivery: Delivery) -> None:
        self.store.run("UPDATE deliveries SET parts_sent = parts_sent + 1 WHERE id = ?", delivery.id)

    def finish(self, delivery: Delivery) -> None:
        self.store.run("DELETE FROM deliveries WHERE id = ?", delivery.id)

    def offered(self, chat: Chat, subject: str, *, asked: bool) -> None:
        self.store.run("INSERT OR IGNORE INTO offers VALUES (?, ?, ?, ?, ?)", *chat, subject, self.engine.day(), asked)

    def remember(self, chat: Chat, message: str, subject: str) -> None:
        self.store.run("REPLACE INTO cards VALUES (?, ?, ?, ?)", *chat, message, subject)

    def forget(self, chat: Chat, message: str) -> None:
        self.store.run("DELETE FROM cards WHERE (channel, chat, message) = (?, ?, ?)", *chat, message)

    def messages_showing(self, chat: Chat, subject: str) -> list[str]:
        return self.store.column("SELECT message FROM cards WHERE (channel, chat, subject) = (?, ?, ?)", *chat, subject)

    def _to_chats(self, event: Event) -> None:
        if event.report:
            self._dreamed(event.report.summary, event)
        elif event.patch:
            self._changed(event.patch, is_decision=event.kind == "decision")
        elif event.kind == "notice":
            self.tell_approvers(note(event.text, event.quoted))
        else:
            for chat in self._card_chats():
                self.add(chat, "offer")

    def _dreamed(self, summary: str, event: Event) -> None:
        for chat in dict.fromkeys([*self._card_chats(), *self._summary_chats(), *self.awaiting_dream]):
            asked, is_shared = chat in self.awaiting_dream, self.people.is_summary_only(*chat)
            self.add(chat, "summary", note(event.text if is_shared else summary).model_dump_json(), asked=asked)
            if event.scorecard and not (is_shared and self.engine.settings.summary_profiles != ["all"]):
                self.post(chat, note(event.scorecard), asked=asked)
            if not is_shared:
                self.add(chat, "offer", asked=asked)
        self.awaiting_dream.clear()

    def _changed(self, patch: Patch, *, is_decision: bool) -> None:
        self.refresh(patch.id)
        if is_decision and patch.replaced_by:
            for row in self.store.run("SELECT channel, chat FROM offers WHERE subject = ?", patch.id).fetchall():
                if Chat(*row) in self._card_chats():
                    self.add(Chat(*row), "card", patch.replaced_by)
        if is_decision and is_automatic(patch):
            for chat in self._card_chats():
                self.add(chat, "card", patch.id)

    def _to_n8n(self, event: Event) -> None:
        record = event.report or (event.patch if event.kind == "decision" else None)
        if record and "n8n" in self.channels:
            kind, key = ("dream", "report") if event.report else ("patch", "patch")
            payload = {"id": event.id, "event": kind, key: record.model_dump(mode="json")}
            self.post(Chat("n8n", "webhook"), Post(payload=payload), asked=True)

    def _card_chats(self) -> list[Chat]:
        return [Chat(channel, chat) for channel in self.channels for chat in self.people.card_chats(channel)]

    def _summary_chats(self) -> list[Chat]:
        return [Chat(channel, chat) for channel in self.channels for chat in self.people.summary_chats(channel)]


def is_automatic(patch: Patch) -> bool:
    return patch.status == "applied" and patch.decided_by is None
