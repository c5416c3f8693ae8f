"""Keeps each delivery until its chat has it, and remembers which message shows which card."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final, Literal, NamedTuple

from bot.delivery.rounds import Rounds
from bot.posts import Post, text, text_post
from reflection.clock import Clock
from reflection.records.base import DAY
from reflection.records.report import Summary
from reflection.store.database import Database

KEEP_DAYS = 90
KEEP_PER_CHAT = 500
STRANGER_SECONDS = 60

TO_STRANGER: Final = "aside"  # a post that goes last, is tried once, and is soon dropped
Kind = Literal[
    "post",
    "summary",  # a post that the next summary replaces, if it still waits
    "aside",  # see TO_STRANGER
    "card",  # holds only an id, and is rendered when it is sent
    "refresh",  # likewise, for the messages that already show that card
    "offer",  # becomes the cards that the chat is due
]

# In quiet hours, only what was asked for, is half sent, or makes no sound. The order: what is half sent, refreshes,
# what was asked for, other posts, other cards, and last the answers to strangers.
WAITING = f"""
    SELECT id, chat, kind, CASE WHEN kind IN ('card', 'refresh') THEN content ELSE '' END, asked, parts_sent, tries
    FROM deliveries WHERE channel = ? AND (NOT ? OR asked OR parts_sent OR kind = 'refresh')
    ORDER BY parts_sent = 0, kind != 'refresh', kind = '{TO_STRANGER}', NOT asked, kind = 'card' AND NOT asked, id
"""
# By age alone, a clock that jumps ahead would empty the outbox.
PRUNE = f"""
    DELETE FROM deliveries WHERE at < ? AND id IN (
        SELECT id FROM (
            SELECT id, row_number() OVER (PARTITION BY channel, chat ORDER BY id DESC) AS place FROM deliveries)
        WHERE place > {KEEP_PER_CHAT})
"""


class Chat(NamedTuple):
    channel: str
    id: str


class Delivery(NamedTuple):
    id: int
    chat: Chat
    kind: Kind
    subject: str  # the patch or issue that a card or a refresh shows
    asked: bool  # so neither quiet hours nor the daily limit hold it back
    parts_sent: int
    tries: int  # how often its next part has failed for no clear reason


@dataclass
class Outbox:
    store: Database
    clock: Clock
    on_queued: Callable[[Chat], object] = lambda chat: None

    # Queueing

    def post(self, chat: Chat, post: Post, *, asked: bool = False) -> None:
        self._add(chat, "post", _stored(post), asked)

    def summary(self, chat: Chat, summary: Summary, *, asked: bool) -> None:
        """Replaces a summary that still waits. That one's verdicts are told only once, so they go out by themselves."""
        sql = "SELECT content FROM deliveries WHERE (channel, chat, kind) = (?, ?, 'summary')"
        missed = [line for post in self.store.records(Post, sql, *chat) for line in post.verdicts]
        self._replace(chat, "summary", _stored(Post(blocks=[text(summary.text)], verdicts=summary.verdicts)), asked)
        if missed:
            self.post(chat, text_post("\n".join(missed)), asked=asked)

    def post_to_stranger(self, chat: Chat, post: Post) -> None:
        with self.store.transaction():
            oldest = self.clock.now() - STRANGER_SECONDS
            self.store.run("DELETE FROM deliveries WHERE kind = ? AND at < ?", TO_STRANGER, oldest)
            self._add(chat, TO_STRANGER, _stored(post), asked=True)

    def offer(self, chat: Chat, *, asked: bool = False) -> None:
        self._replace(chat, "offer", "", asked)

    def card(self, chat: Chat, subject: str, *, asked: bool = False) -> None:
        """Queues a card. If the same one waits already it is kept, since it may be on its way at this moment."""
        sql = "UPDATE deliveries SET asked = max(asked, ?) WHERE (channel, chat, kind, content) = (?, ?, 'card', ?)"
        if not self.store.run(sql, asked, *chat, subject).rowcount:
            self._add(chat, "card", subject, asked)

    def refresh(self, subject: str, pressed_in: Chat | None = None) -> None:
        """Brings every message that shows this patch or to-do up to date."""
        for chat in self._chats("SELECT DISTINCT channel, chat FROM cards WHERE subject = ?", subject):
            self._replace(chat, "refresh", subject, asked=chat == pressed_in)

    def prune(self) -> None:
        """Drops what is both old and far behind its chat's newest delivery."""
        self.store.run(PRUNE, self.clock.now() - KEEP_DAYS * DAY)

    # Sending

    def waiting(self, channel: str, *, is_quiet: bool) -> dict[str, list[Delivery]]:
        """Each chat's queue."""
        queues: dict[str, list[Delivery]] = {}
        for number, chat, *rest in self.store.run(WAITING, channel, is_quiet):
            queues.setdefault(chat, []).append(Delivery(number, Chat(channel, chat), *rest))
        return queues

    def post_of(self, delivery: Delivery) -> Post | None:
        """The post as it was queued or, once half sent, as it was begun. None if it has since been replaced."""
        column = "rendered" if delivery.parts_sent else "content"
        stored = self.store.value(f"SELECT {column} FROM deliveries WHERE id = ?", delivery.id)
        return Post.model_validate_json(stored) if stored else None

    def begin(self, delivery: Delivery, post: Post) -> None:
        """Stores the post before it is sent. So a full disk stops a sending that it could not record afterwards."""
        sql = "UPDATE deliveries SET rendered = ?, at = ? WHERE id = ?"  # SQLite skips a write that changes nothing
        self.store.run(sql, _stored(post), self.clock.now(), delivery.id)

    def count_try(self, delivery: Delivery) -> None:
        self.store.run("UPDATE deliveries SET tries = tries + 1 WHERE id = ?", delivery.id)

    def part_sent(self, delivery: Delivery) -> None:
        self.store.run("UPDATE deliveries SET parts_sent = parts_sent + 1, tries = 0 WHERE id = ?", delivery.id)

    def finish(self, delivery: Delivery) -> None:
        self.store.run("DELETE FROM deliveries WHERE id = ?", delivery.id)

    # What each chat has had

    def record_offer(self, chat: Chat, subject: str, *, asked: bool) -> None:
        self.store.run("INSERT OR IGNORE INTO offers VALUES (?, ?, ?, ?, ?)", *chat, subject, self.clock.day(), asked)

    @property
    def rounds(self) -> Rounds:
        return Rounds(self.store, self.clock)

    def offer_afresh(self, subject: str) -> None:
        """The next offer may send its card again."""
        self.store.run("DELETE FROM offers WHERE subject = ?", subject)

    def cards_had(self, chat: Chat) -> dict[str, bool]:
        """Each card that was sent to the chat or waits to be, and whether it counts toward today's limit."""
        sent = "SELECT subject, day = ? AND NOT asked FROM offers WHERE (channel, chat) = (?, ?)"
        waiting = "SELECT content, NOT asked FROM deliveries WHERE (channel, chat, kind) = (?, ?, 'card')"
        return dict(self.store.run(sent, self.clock.day(), *chat)) | dict(self.store.run(waiting, *chat))

    def chats_offered(self, subject: str) -> list[Chat]:
        return self._chats("SELECT channel, chat FROM offers WHERE subject = ?", subject)

    def record_message(self, chat: Chat, message: str, subject: str) -> None:
        self.store.run("REPLACE INTO cards VALUES (?, ?, ?, ?)", *chat, message, subject)

    def drop_message(self, chat: Chat, message: str) -> None:
        self.store.run("DELETE FROM cards WHERE (channel, chat, message) = (?, ?, ?)", *chat, message)

    def messages_showing(self, chat: Chat, subject: str) -> list[str]:
        return self.store.column("SELECT message FROM cards WHERE (channel, chat, subject) = (?, ?, ?)", *chat, subject)

    def _add(self, chat: Chat, kind: Kind, content: str, asked: bool) -> None:
        sql = "INSERT INTO deliveries (channel, chat, kind, content, asked, at) VALUES (?, ?, ?, ?, ?, ?)"
        self.store.run(sql, *chat, kind, content, asked, self.clock.now())
        self.on_queued(chat)

    def _replace(self, chat: Chat, kind: Kind, content: str, asked: bool) -> None:
        """Queues a delivery in place of a waiting one of the same kind and subject, and keeps that one's `asked`."""
        alike = "(channel, chat, kind) = (?, ?, ?) AND (kind = 'summary' OR content = ?)"
        with self.store.transaction():
            was_asked = self.store.value(f"SELECT max(asked) FROM deliveries WHERE {alike}", *chat, kind, content)
            self.store.run(f"DELETE FROM deliveries WHERE {alike}", *chat, kind, content)
            self._add(chat, kind, content, asked or bool(was_asked))

    def _chats(self, sql: str, subject: str) -> list[Chat]:
        return [Chat(*row) for row in self.store.run(sql, subject)]


def _stored(post: Post) -> str:
    return post.model_dump_json(exclude_defaults=True)
