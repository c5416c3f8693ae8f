"""What WeCom's robot and self-built app share: how a post becomes messages, and what to do when one is refused."""

import logging
from abc import abstractmethod
from collections import Counter
from pathlib import Path

from bot.channels.base import Channel, Undeliverable, content_of
from bot.channels.wecom.errors import Body, UnclearErrcode
from bot.channels.wecom.markup import card, fits_a_card, typed_commands, words_on
from bot.channels.wecom.memory import PER_MINUTE, SeenCallbacks, SendLimit
from bot.posts import Post, TextBlock, quote, text
from bot.worker import in_worker
from reflection.store.database import Database
from reflection.wording import say

log = logging.getLogger(__name__)

MIN_FILE_BYTES, MAX_FILE_BYTES = 6, 20_000_000
UNCLEAR_TRIES = 3  # a passing fault is usually over by then

Part = Body | Path


class CardChannel(Channel[Part]):
    def __init__(self, store: Database) -> None:
        self.seen, self.limit = SeenCallbacks(store, self.name), SendLimit(store, self.name)
        self.unclear_in_a_row = Counter[str]()

    @abstractmethod
    def messages(self, blocks: list[TextBlock]) -> list[Body]:
        """The blocks in this route's markup."""

    @abstractmethod
    async def push(self, chat: str, body: Body) -> str | None:
        """Sends one message. Returns a handle for `edit`, if there is one."""

    @abstractmethod
    async def upload(self, name: str, content: bytes) -> str:
        """Returns the file's media id."""

    def per_minute(self, chat: str) -> int:
        return 0 if self.limit.is_reached(chat) else PER_MINUTE

    def parts(self, post: Post) -> list[Part]:
        if post.file:
            return [post.file]
        blocks = [*post.blocks, text(post.footer)] if post.footer else post.blocks
        parts: list[Part] = [] if post.buttons and fits_a_card(post) else [*self.messages(blocks)]
        if post.buttons:
            parts.append({"msgtype": "template_card", "template_card": card(post)})
        return parts

    async def send(self, chat: str, part: Part) -> str | None:
        handle = None
        try:
            body = await self._file_message(part) if isinstance(part, Path) else part
            await in_worker(self.limit.count, chat)
            handle = await self.push(chat, body)
        except Undeliverable as refusal:
            await self._send_substitute(chat, part, str(refusal))
        except UnclearErrcode as refusal:
            self.unclear_in_a_row[chat] += 1
            if self.unclear_in_a_row[chat] < UNCLEAR_TRIES:
                raise
            await self._send_substitute(chat, part, str(refusal))
        del self.unclear_in_a_row[chat]
        return handle

    async def _send_substitute(self, chat: str, part: Part, reason: str) -> None:
        """Sends the typed commands in place of a card, or else a notice that a message was refused.

        If the route is at fault, this fails too, and the post waits.
        """
        refused_card = part.get("template_card") if isinstance(part, dict) else None
        blocks = [text(typed_commands(refused_card))] if refused_card else [text(say("wecom.left_out")), quote(reason)]
        if refused_card and (words := words_on(refused_card)):  # nobody may be asked to approve what they cannot read
            blocks.insert(0, quote(words))
        for message in self.messages(blocks):
            await in_worker(self.limit.count, chat)
            await self.push(chat, message)
        if not refused_card:
            del self.unclear_in_a_row[chat]
            raise Undeliverable(reason)
        log.warning("%s: %s refused a card, and got the typed commands: %s", self.name, chat, reason)

    async def _file_message(self, path: Path) -> Body:
        content = await in_worker(content_of, path)
        if not MIN_FILE_BYTES <= len(content) <= MAX_FILE_BYTES:
            raise Undeliverable(say("wecom.file_size", name=path.name, size=len(content)))
        return {"msgtype": "file", "file": {"media_id": await self.upload(path.name, content)}}
