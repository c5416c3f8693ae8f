"""Keeps each delivery until its chat has it, and remembers which message shows which card."""

import asyncio
from collections import defaultdict
from typing import Literal, NamedTuple

from bot.chat.people import People
from bot.posts import Post
from bot.settings import BotSettings
from reflection.engine import Engine
from reflection.records.base import DAY

KEEP_DAYS = 90
ASIDE_SECONDS = 60

Kind = Literal[
    "post",
    "summary",  # a post that the next summary replaces, if it still waits
    "aside",  # a post to a stranger: it goes last, is tried once, and is soon dropped
    "card",  # holds only an id, and is rendered when it is sent
    "refresh",  # likewise, for the messages that already show that card
    "offer",  # becomes the cards that the chat is due
]

# Each chat's next delivery. In quiet hours, only what was asked for, is half sent, or makes no sound.
HEADS = """
    SELECT id, chat, kind, content, asked, parts_sent, rendered FROM (
        SELECT *, row_number() OVER (
            PARTITION BY chat
            ORDER BY parts_sent = 0, kind != 'refresh', kind = 'aside', NOT asked, kind = 'card' AND NOT asked, id
        ) AS place
        FROM deliveries WHERE channel = ? AND (NOT ? OR asked OR parts_sent OR kind = 'refresh'))
    WHERE place = 1
"""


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
    rendered: str | None  # the post that those parts belong to


class Outbox:
    def __init__(self, engine: Engine[BotSettings]) -> None:
        self.engine, self.store, self.people = engine, engine.store, People(engine)
        self.stirred: defaultdict[str, asyncio.Event] = defaultdict(asyncio.Event)  # wakes a channel's sender

    # Queueing

    def post(self, chat: Chat, post: Post, *, asked: bool = False) -> None:
        self._add(chat, "post", _stored(post), asked)

    def summary(self, chat: Chat, post: Post, *, asked: bool) -> None:
        self._replace(chat, "summary", _stored(post), asked)

    def waiting_summary(self, chat: Chat) -> str:
        stored = self.store.value(
            "SELECT content FROM deliveries WHERE (channel, chat, kind) = (?, ?, 'summary')", *chat
        )
        return Post.model_validate_json(stored).title if stored else ""

    def aside(self, chat: Chat, post: Post) -> None:
        with self.store.transaction():
            oldest = self.engine.clock.now() - ASIDE_SECONDS
            self.store.run("DELETE FROM deliveries WHERE kind = 'aside' AND at < ?", oldest)
            self._add(chat, "aside", _stored(post), asked=True)

    def offer(self, chat: Chat, *, asked: bool = False) -> None:
        self._replace(chat, "offer", "", asked)

    def card(self, chat: Chat, subject: str, *, asked: bool = False) -> None:
        """One that waits already is kept, since it may be on its way at this moment."""
        sql = "UPDATE deliveries SET asked = max(asked, ?) WHERE (channel, chat, kind, content) = (?, ?, 'card', ?)"
        if not self.store.run(sql, asked, *chat, subject).rowcount:
            self._add(chat, "card", subject, asked)

    def refresh(self, subject: str, pressed_in: Chat | None = None) -> None:
        """Brings every message that shows this patch or to-do up to date."""
        for chat in self._chats("SELECT DISTINCT channel, chat FROM cards WHERE subject = ?", subject):
            self._replace(chat, "refresh", subject, asked=chat == pressed_in)

    def prune(self) -> None:
        self.store.run("DELETE FROM deliveries WHERE at < ?", self.engine.clock.now() - KEEP_DAYS * DAY)

    # Sending

    def heads(self, channel: str) -> list[Delivery]:
        hours = self.engine.settings.schedule.quiet_hours
        is_quiet = bool(hours and hours.hold(self.engine.clock.local().time()))
        rows = self.store.run(HEADS, channel, is_quiet)
        return [Delivery(number, Chat(channel, chat), *rest) for number, chat, *rest in rows]

    def begin(self, delivery: Delivery, post: Post) -> None:
        """On a full disk this fails before the sending, which could not be recorded and so would be repeated."""
        self.store.run("UPDATE deliveries SET tries = tries + 1, rendered = ? WHERE id = ?", _stored(post), delivery.id)

    def part_sent(self, delivery: Delivery) -> None:
        self.store.run("UPDATE deliveries SET parts_sent = parts_sent + 1 WHERE id = ?", delivery.id)

    def finish(self, delivery: Delivery) -> None:
        self.store.run("DELETE FROM deliveries WHERE id = ?", delivery.id)

    # What each chat has had

    def offered(self, chat: Chat, subject: str, *, asked: bool) -> None:
        self.store.run(
            "INSERT OR IGNORE INTO offers VALUES (?, ?, ?, ?, ?)", *chat, subject, self.engine.clock.day(), asked
        )

    def cards_had(self, chat: Chat) -> dict[str, bool]:
        """Each card that was sent to the chat or waits to be, and whether it counts toward today's limit."""
        sent = "SELECT subject, day = ? AND NOT asked FROM offers WHERE (channel, chat) = (?, ?)"
        waiting = "SELECT content, NOT asked FROM deliveries WHERE (channel, chat, kind) = (?, ?, 'card')"
        return dict(self.store.run(sent, self.engine.clock.day(), *chat)) | dict(self.store.run(waiting, *chat))

    def chats_offered(self, subject: str) -> list[Chat]:
        return self._chats("SELECT channel, chat FROM offers WHERE subject = ?", subject)

    def remember(self, chat: Chat, message: str, subject: str) -> None:
        self.store.run("REPLACE INTO cards VALUES (?, ?, ?, ?)", *chat, message, subject)

    def forget(self, chat: Chat, message: str) -> None:
        self.store.run("DELETE FROM cards WHERE (channel, chat, message) = (?, ?, ?)", *chat, message)

    def messages_showing(self, chat: Chat, subject: str) -> list[str]:
        return self.store.column("SELECT message FROM cards WHERE (channel, chat, subject) = (?, ?, ?)", *chat, subject)

    def _add(self, chat: Chat, kind: Kind, content: str, asked: bool) -> None:
        sql = "INSERT INTO deliveries (channel, chat, kind, content, asked, at) VALUES (?, ?, ?, ?, ?, ?)"
        self.store.run(sql, *chat, kind, content, asked, self.engine.clock.now())
        self.stirred[chat.channel].set()

    def _replace(self, chat: Chat, kind: Kind, content: str, asked: bool) -> None:
        """Takes the place of its like. If that was asked for, so is this."""
        alike = "(channel, chat, kind) = (?, ?, ?) AND (kind = 'summary' OR content = ?)"
        with self.store.transaction():
            was_asked = self.store.value(f"SELECT max(asked) FROM deliveries WHERE {alike}", *chat, kind, content)
            self.store.run(f"DELETE FROM deliveries WHERE {alike}", *chat, kind, content)
            self._add(chat, kind, content, asked or bool(was_asked))

    def _chats(self, sql: str, subject: str) -> list[Chat]:
        return [Chat(*row) for row in self.store.run(sql, subject)]


def _stored(post: Post) -> str:
    return post.model_dump_json(exclude_defaults=True)
