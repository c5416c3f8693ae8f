"""Telegram, by long polling. The loop is our own: the library's dies unnoticed on a 401, and can lose an update."""

import asyncio
import logging
import re
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import timedelta

from telegram import Bot, CallbackQuery, LinkPreviewOptions, MaybeInaccessibleMessage, Message, Update, error
from telegram.constants import ChatType
from telegram.request import HTTPXRequest

from bot.channels.base import (
    HTTP_SECONDS,
    Channel,
    Handler,
    Incoming,
    OnConnected,
    TryLater,
    UnclearFailure,
    Undeliverable,
    content_of,
    group_of,
)
from bot.channels.telegram.markup import TelegramPart, cut, parts_of
from bot.channels.telegram.settings import TelegramSettings
from bot.channels.web import NOT_CONNECTED
from bot.posts import Post
from bot.worker import in_worker
from reflection.store.database import Database
from reflection.wording import say

log = logging.getLogger(__name__)

POLL_SECONDS = 25
TOAST_UNITS = 200
GLANCE_CHARS = 60  # a longer toast stays until it is dismissed
GENERAL_TOPIC = "1"  # Telegram refuses its id on a send
MOVES_FACT = "telegram moves"  # the new id of each group that became a supergroup
MENU = ("dream", "pending", "lessons", "teach", "issues", "history", "report", "status", "help")
UPDATE_KINDS = (Update.MESSAGE, Update.CALLBACK_QUERY)  # unless told, Telegram keeps an earlier program's list
NO_PREVIEW = LinkPreviewOptions(is_disabled=True)  # Telegram would fetch a link, and so carry out what is in it


def connect(settings: TelegramSettings, store: Database) -> "Telegram":
    return Telegram(settings, store)


class Telegram(Channel[TelegramPart]):
    name = TelegramSettings.name

    def __init__(self, settings: TelegramSettings, store: Database) -> None:
        connection = HTTPXRequest(
            proxy=settings.proxy or None,
            connect_timeout=HTTP_SECONDS,
            read_timeout=HTTP_SECONDS,
            write_timeout=HTTP_SECONDS,
        )
        base_url = settings.api_url.rstrip("/").removesuffix("/bot") + "/bot"
        self.bot = Bot(settings.token, base_url, request=connection, get_updates_request=connection)
        self.groups_in_settings = {group_of(chat) for chat in [*(settings.chats or []), *settings.summary_chats]}
        self.store, self.offset = store, 0
        self.moves: dict[str, int] = store.fact(MOVES_FACT, {})
        self.toasts: set[asyncio.Task[None]] = set()

    def per_minute(self, chat: str) -> int:
        return 20 if chat.startswith("-") else 60

    def parts(self, post: Post) -> list[TelegramPart]:
        return parts_of(post)

    async def send(self, chat: str, part: TelegramPart) -> str | None:
        group, topic = self._where(chat)
        async with self._errors_translated(chat):
            if part.file:
                content = await in_worker(content_of, part.file)
                await self.bot.send_document(group, content, filename=part.file.name, message_thread_id=topic)
                return None
            message = await self.bot.send_message(
                group,
                part.html,
                parse_mode="HTML",
                reply_markup=part.keyboard,
                message_thread_id=topic,
                link_preview_options=NO_PREVIEW,
            )
        return _handle_of(message)

    async def edit(self, chat: str, message: str, post: Post) -> bool:
        group, number = map(int, message.split())
        if group != self._where(chat)[0]:  # in the supergroup, that number is another message
            raise Undeliverable(say("telegram.moved"))
        part = parts_of(post)[-1]
        async with self._errors_translated(chat):
            await self.bot.edit_message_text(
                part.html, group, number, parse_mode="HTML", reply_markup=part.keyboard, link_preview_options=NO_PREVIEW
            )
        return True

    async def check(self) -> bool:
        async with self._errors_translated():
            await self.bot.get_me()
        return True

    async def listen(self, handle: Handler, connected: OnConnected) -> None:
        async with self._errors_translated():
            await self.bot.get_me()
            await self.bot.delete_webhook()
            with suppress(error.BadRequest, error.RetryAfter):  # the menu is a nicety
                await self.bot.set_my_commands([(verb, say(f"menu.{verb}")) for verb in MENU])
            wait = 0  # the first poll returns at once, and so proves the connection
            while True:
                updates = await self.bot.get_updates(self.offset, timeout=wait, allowed_updates=UPDATE_KINDS)
                await connected()
                await self._handle_updates(updates, handle)
                wait = POLL_SECONDS

    async def _handle_updates(self, updates: Sequence[Update], handle: Handler) -> None:
        """The offset confirms updates, so it moves only past those that are handled."""
        self.offset = 0  # after a quiet week, ids begin afresh and may be lower
        for update in updates:
            if update.callback_query:
                await self._pressed(update.callback_query, handle)
            elif update.message:
                await self._notice_move(update.message)
                if incoming := self._typed(update.message):
                    await handle(incoming)
            self.offset = update.update_id + 1

    async def _pressed(self, press: CallbackQuery, handle: Handler) -> None:
        user, card = press.from_user, press.message
        incoming = Incoming(
            self.name,
            chat=self._chat_of(card) if card else str(user.id),
            user=str(user.id),
            name=user.full_name,
            text=press.data or "",
            is_private=card.chat.type == ChatType.PRIVATE if card else True,  # with no card, we answer the user alone
            pressed=True,
            has_toast=True,
            message=_handle_of(card) if card else None,
        )
        response = await handle(incoming)
        if not response.ignored:
            toast = asyncio.create_task(_show_toast(press, response.toast))  # a slow one must not delay the next press
            self.toasts.add(toast)
            toast.add_done_callback(self.toasts.discard)

    def _typed(self, message: Message) -> Incoming | None:
        """Returns None for an anonymous admin's message, a forwarded one, or a command for another bot."""
        sender, words = message.from_user, message.text
        if not (sender and words) or message.sender_chat or message.forward_origin:
            return None
        addressee = words.split()[0].partition("@")[2] if words.startswith(("/", "／")) else ""
        if addressee and addressee.lower() != self.bot.username.lower():
            return None
        is_private = message.chat.type == ChatType.PRIVATE
        quoted = self._own_message_quoted_by(message)
        unmentioned, mentions = re.subn(rf"(?ai)(?<!\w)@{self.bot.username}\b", "", words)
        return Incoming(
            self.name,
            chat=self._chat_of(message),
            user=str(sender.id),
            name=sender.full_name,
            text=unmentioned,
            is_private=is_private,
            replying_to=(quoted.text or "") if quoted else "",
            addressed=bool(is_private or quoted or mentions),
            age=time.time() - message.date.timestamp(),
        )

    def _own_message_quoted_by(self, message: Message) -> Message | None:
        quoted = message.reply_to_message
        return quoted if quoted and quoted.from_user and quoted.from_user.id == self.bot.id else None

    # A group that becomes a supergroup gets a new id. We go on calling it by the old, unless the settings have the new.

    def _chat_of(self, message: MaybeInaccessibleMessage) -> str:
        group = str(message.chat.id)
        if group not in self.groups_in_settings:
            old_ids = {str(new): old for old, new in self.moves.items()}
            group = old_ids.get(group, group)
        if isinstance(message, Message) and message.is_topic_message:
            return f"{group}:{message.message_thread_id}"
        return group

    def _where(self, chat: str) -> tuple[int, int | None]:
        group, _, topic = chat.partition(":")
        thread = None if topic in ("", GENERAL_TOPIC) else int(topic)
        return self.moves.get(group, int(group)), thread

    async def _notice_move(self, message: Message) -> None:
        if message.migrate_to_chat_id:
            await self._moved(str(message.chat.id), message.migrate_to_chat_id)
        elif message.migrate_from_chat_id:
            await self._moved(str(message.migrate_from_chat_id), message.chat.id)

    async def _moved(self, group: str, new_id: int) -> None:
        self.moves = self.moves | {group: new_id}
        await in_worker(self.store.set_fact, MOVES_FACT, self.moves)

    @asynccontextmanager
    async def _errors_translated(self, chat: str = "") -> AsyncIterator[None]:
        try:
            yield
        except error.ChatMigrated as move:
            await self._moved(group_of(chat), move.new_chat_id)
            raise TryLater(say("telegram.moved"), 0.1) from None
        except error.TelegramError as failure:
            if "not modified" not in failure.message.lower():
                raise _meaning_of(failure, chat) from None


def _meaning_of(failure: error.TelegramError, chat: str) -> TryLater | Undeliverable:
    cause, could_not_parse, _ = failure.message.partition(". Parsing the server response")
    is_from_a_relay = bool(could_not_parse)  # Telegram's own errors are JSON
    if isinstance(failure, error.RetryAfter):
        wait = failure.retry_after
        return TryLater(say("telegram.limited"), wait.total_seconds() if isinstance(wait, timedelta) else wait)
    if isinstance(failure, error.InvalidToken):
        return TryLater(say("telegram.bad_token"))
    if isinstance(failure, error.Conflict):
        return TryLater(say("telegram.conflict"))
    is_refusal = isinstance(failure, error.BadRequest | error.Forbidden) and not is_from_a_relay
    if is_refusal or "too large" in cause.lower():
        return Undeliverable(say("telegram.refused", chat=chat, cause=cause))
    kind = TryLater if isinstance(failure.__cause__, NOT_CONNECTED) else UnclearFailure
    return kind(say("telegram.unreachable", cause=cause))


async def _show_toast(press: CallbackQuery, words: str) -> None:
    try:
        await press.answer(cut(words, TOAST_UNITS), show_alert=len(words) > GLANCE_CHARS)
    except error.TelegramError as late:  # the decision stands, and the card shows it
        log.info("telegram: a press was not answered: %s", late)


def _handle_of(message: MaybeInaccessibleMessage) -> str:
    return f"{message.chat.id} {message.message_id}"
