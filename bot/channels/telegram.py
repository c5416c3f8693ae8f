"""Telegram, by long polling. The loop is our own: the library's dies unnoticed on a 401, and can lose an update."""

import html
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from telegram import Bot, CallbackQuery, InlineKeyboardButton, InlineKeyboardMarkup, LinkPreviewOptions, Message, error
from telegram.request import HTTPXRequest

from bot.channels.base import HTTP_SECONDS, Channel, Handler, Incoming, TryLater, Undeliverable, content_of
from bot.commands import MENU
from bot.posts import Block, Post, pages, text
from bot.settings import ANONYMOUS_ADMIN, TelegramSettings
from reflection.store.database import Database
from reflection.wording import say

log = logging.getLogger(__name__)

MAX_UNITS = 4096
FOOTER_UNITS = 500  # kept free, so that a card still fits after its decision
POLL_SECONDS = 25
NO_PREVIEW = LinkPreviewOptions(is_disabled=True)  # Telegram would fetch a link, and so carry out what is in it
MARKUP = {
    "title": "<b>{}</b>",
    "text": "{}",
    "quote": "<code>{}</code>",
    "diff": '<pre><code class="language-diff">{}</code></pre>',
}


class Part(NamedTuple):
    html: str
    keyboard: InlineKeyboardMarkup | None = None
    file: Path | None = None


class Telegram(Channel[Part]):
    name = "telegram"

    def __init__(self, settings: TelegramSettings, notes: Database) -> None:
        def connection() -> HTTPXRequest:
            timeouts = dict.fromkeys(("read_timeout", "write_timeout", "connect_timeout"), HTTP_SECONDS)
            return HTTPXRequest(connection_pool_size=4, proxy=settings.proxy or None, **timeouts)  # type: ignore[arg-type]

        base_url = settings.api_url.rstrip("/").removesuffix("/bot") + "/bot"
        self.bot = Bot(settings.token, base_url, request=connection(), get_updates_request=connection())
        self.notes, self.offset = notes, 0

    def per_minute(self, chat: str) -> int:
        return 20 if chat.startswith("-") else 60

    def parts(self, post: Post) -> list[Part]:
        if post.file:
            return [Part("", file=post.file)]
        bodies = pages(post.blocks, MAX_UNITS - FOOTER_UNITS, _units)
        if post.buttons and len(bodies) > 1:
            bodies.append(post.blocks[:1])  # only the last message is edited, so it holds none of the diff
        return [*(Part(_html(body)) for body in bodies[:-1]), _last_part(bodies[-1], post)]

    async def send(self, chat: str, part: Part) -> str | None:
        group, topic = self._where(chat)
        with self._explained(chat):
            if part.file:
                await self.bot.send_document(
                    group, content_of(part.file), filename=part.file.name, message_thread_id=topic
                )
                return None
            message = await self.bot.send_message(
                group,
                part.html,
                "HTML",
                reply_markup=part.keyboard,
                message_thread_id=topic,
                link_preview_options=NO_PREVIEW,
            )
        return str(message.message_id)

    async def edit(self, chat: str, message: str, post: Post) -> bool:
        fits = sum(_units(block.text) + 1 for block in post.blocks) + _units(post.footer) + 2 <= MAX_UNITS
        part = _last_part(post.blocks, post) if fits else self.parts(post)[-1]
        with self._explained(chat):
            await self.bot.edit_message_text(
                part.html,
                self._where(chat)[0],
                int(message),
                parse_mode="HTML",
                reply_markup=part.keyboard,
                link_preview_options=NO_PREVIEW,
            )
        return True

    async def check(self) -> bool:
        with self._explained():
            await self.bot.get_me()
        return True

    async def listen(self, handle: Handler, connected: Callable[[], None]) -> None:
        with self._explained():
            await self.bot.get_me()
            await self.bot.delete_webhook()
            with suppress(error.BadRequest):
                await self.bot.set_my_commands([(verb, say(f"menu.{verb}")) for verb in MENU])
            wait = 0  # the first poll returns at once, and proves the connection
            while True:
                updates = await self.bot.get_updates(
                    self.offset, timeout=wait, allowed_updates=["message", "callback_query"]
                )
                connected()
                for update in updates:
                    if update.callback_query:
                        await self._pressed(update.callback_query, handle)
                    elif update.message and (incoming := self._typed(update.message)):
                        await handle(incoming)
                # Confirmed only once handled. With nothing to confirm, 0 also serves ids that began afresh.
                self.offset, wait = updates[-1].update_id + 1 if updates else 0, POLL_SECONDS

    async def _pressed(self, press: CallbackQuery, handle: Handler) -> None:
        user = str(press.from_user.id)
        chat, message = (self._chat_of(press.message), str(press.message.message_id)) if press.message else (user, None)  # type: ignore[arg-type]
        name = press.from_user.full_name
        answer = await handle(Incoming(self.name, chat, user, name, press.data or "", True, True, message))
        try:
            await press.answer(answer.toast[:190], show_alert=len(answer.toast) > 60)
        except error.TelegramError as late:  # the decision stands, and the card will show it
            log.info("telegram: a press was not answered: %s", late)

    def _typed(self, message: Message) -> Incoming | None:
        if message.migrate_to_chat_id:
            self._moved(str(message.chat.id), message.migrate_to_chat_id)
        sender, words, quoted = message.from_user, message.text, message.reply_to_message
        if not (sender and words) or str(sender.id) == ANONYMOUS_ADMIN or message.sender_chat or message.forward_origin:
            return None
        addressee = words.split()[0].partition("@")[2] if words.startswith("/") else ""
        if addressee and addressee.lower() != self.bot.username.lower():
            return None
        is_ours = quoted and quoted.from_user and quoted.from_user.id == self.bot.id
        replying_to = (quoted.text or "") if quoted and is_ours else ""
        age = time.time() - message.date.timestamp()
        return Incoming(
            self.name, self._chat_of(message), str(sender.id), sender.full_name, words, replying_to=replying_to, age=age
        )

    def _chat_of(self, message: Message) -> str:
        """A group keeps the id that it was first known by, also after Telegram gives it a new one."""
        former = {new: old for old, new in self.notes.note("telegram moves", {}).items()}
        group = former.get(message.chat.id, str(message.chat.id))
        return f"{group}:{message.message_thread_id}" if getattr(message, "is_topic_message", None) else group

    def _where(self, chat: str) -> tuple[int, int | None]:
        group, _, topic = chat.partition(":")
        return self.notes.note("telegram moves", {}).get(group, int(group)), None if topic in ("", "1") else int(topic)

    def _moved(self, chat: str, new_id: int) -> None:
        self.notes.set_note("telegram moves", self.notes.note("telegram moves", {}) | {chat.partition(":")[0]: new_id})

    @contextmanager
    def _explained(self, chat: str = "") -> Iterator[None]:
        try:
            yield
        except error.RetryAfter as limit:
            wait = limit.retry_after
            raise TryLater(
                say("telegram.limited"), wait.total_seconds() if isinstance(wait, timedelta) else wait
            ) from None
        except error.ChatMigrated as move:
            self._moved(chat, move.new_chat_id)
            raise TryLater(say("telegram.moved"), 0.1) from None
        except error.InvalidToken:
            raise TryLater(say("telegram.bad_token")) from None
        except error.Conflict:
            raise TryLater(say("telegram.conflict")) from None
        except (error.BadRequest, error.Forbidden) as refusal:  # BadRequest is a NetworkError too
            if "not modified" not in str(refusal).lower():
                raise Undeliverable(say("telegram.refused", chat=chat, cause=refusal)) from None
        except error.TelegramError as outage:
            raise TryLater(say("telegram.unreachable", cause=outage)) from None


def _last_part(blocks: list[Block], post: Post) -> Part:
    rows = [
        [InlineKeyboardButton(b.label, callback_data=b.command, style=b.style) for b in row] for row in post.buttons
    ]
    footer = [text(post.footer[: FOOTER_UNITS - 50])] if post.footer else []
    return Part(_html(blocks + footer), InlineKeyboardMarkup(rows) if rows else None)


def _html(blocks: list[Block]) -> str:
    return "\n".join(MARKUP[kind].format(html.escape(words, quote=False)) for kind, words in blocks if words)


def _units(words: str) -> int:
    return len(words.encode("utf-16-le")) // 2
