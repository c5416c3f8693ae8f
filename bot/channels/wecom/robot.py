"""WeCom's smart robot. It dials out, so the server needs no public address."""

import base64
import hashlib
import logging
import time

from bot.channels.base import Handler, Incoming, OnConnected, TryLater, Undeliverable
from bot.channels.wecom.card_channel import CardChannel
from bot.channels.wecom.connection import Callback, RobotConnection, subscribed
from bot.channels.wecom.errors import TAKES_ONLY_REPLIES, Body, UnclearErrcode
from bot.channels.wecom.markup import card, markdown_messages
from bot.channels.wecom.memory import RobotName
from bot.channels.wecom.settings import RobotSettings
from bot.posts import Post, TextBlock
from bot.worker import in_worker
from reflection.records.base import DAY
from reflection.store.database import Database
from reflection.wording import say

log = logging.getLogger(__name__)

CHUNK_BYTES = 384 * 1024  # 512 KB once encoded
UPDATE_SECONDS = 4.5  # a card can be changed only within five seconds of a press
REPLY_SECONDS = DAY
DIRECT, GROUP = 1, 2


class Robot(CardChannel):
    name = RobotSettings.name

    def __init__(self, settings: RobotSettings, store: Database) -> None:
        super().__init__(store)
        self.settings, self.store, self.robot_name = settings, store, RobotName(store)
        self.connection: RobotConnection | None = None

    def messages(self, blocks: list[TextBlock]) -> list[Body]:
        return markdown_messages(blocks)  # the robot has no `text` type

    async def push(self, chat: str, body: Body) -> None:
        try:
            await self._request("aibot_send_msg", await in_worker(self._address, chat) | body)
        except UnclearErrcode as refusal:
            req_id, received = await in_worker(self.store.fact, f"wecom last message {chat}", ("", 0))
            if refusal.code != TAKES_ONLY_REPLIES or abs(time.time() - received) > REPLY_SECONDS:
                raise
            await self._request("aibot_respond_msg", body, req_id)

    async def upload(self, name: str, content: bytes) -> str:
        chunks = [content[start : start + CHUNK_BYTES] for start in range(0, len(content), CHUNK_BYTES)]
        md5 = hashlib.md5(content, usedforsecurity=False).hexdigest()
        file = {"type": "file", "filename": name, "total_size": len(content), "total_chunks": len(chunks), "md5": md5}
        begun = await self._request("aibot_upload_media_init", file)
        upload = {"upload_id": begun["body"]["upload_id"]}
        for index, chunk in enumerate(chunks):
            piece = {"chunk_index": index, "base64_data": base64.b64encode(chunk).decode()}
            await self._request("aibot_upload_media_chunk", upload | piece)
        finished = await self._request("aibot_upload_media_finish", upload)
        return str(finished["body"]["media_id"])

    async def check(self) -> bool:
        async with subscribed(self.settings):
            return True

    async def listen(self, handle: Handler, connected: OnConnected) -> None:
        async with subscribed(self.settings) as connection:
            self.connection = connection
            await connected()
            while True:
                await self._hear(await connection.next_callback(), handle)

    async def _hear(self, callback: Callback, handle: Handler) -> None:
        body = callback.body
        user = _person(body)
        is_group = body.get("chattype") == "group"
        chat = str(body.get("chatid")) if is_group else user
        if not user or not await in_worker(self._record, callback, chat, is_group=is_group):
            return
        incoming = Incoming(self.name, chat, user, name=user, text="", is_private=body.get("chattype") == "single")
        match body:
            case {"event": {"template_card_event": {"event_key": str(command)} as press}}:
                response = await handle(incoming._replace(text=command, pressed=True))
                if response.card and not await self._update(chat, callback, press.get("task_id"), response.card):
                    await in_worker(response.send_card)
            case {"msgtype": msgtype} if msgtype != "event":  # a picture has no words, but it too opens the chat
                words = await in_worker(self.robot_name.removed_from, _words(body), is_group=is_group)
                await handle(incoming._replace(text=words, replying_to=_words(body.get("quote"))))

    def _record(self, callback: Callback, chat: str, *, is_group: bool) -> bool:
        """Stores how to reach the chat. Returns False for a callback that was seen before."""
        with self.store.transaction():
            if not self.seen.is_new(str(callback.body.get("msgid") or callback.req_id)):
                return False
            self.store.set_fact(f"wecom chat {chat}", GROUP if is_group else DIRECT)
            if callback.body.get("msgtype") != "event":  # a group may take only replies, and an event takes none
                self.store.set_fact(f"wecom last message {chat}", (callback.req_id, time.time()))
        return True

    async def _update(self, chat: str, press: Callback, task_id: str | None, post: Post) -> bool:
        """Returns whether the pressed card now shows the post."""
        if not task_id or time.monotonic() - press.arrived > UPDATE_SECONDS:
            return False
        await in_worker(self.limit.count, chat)
        body = {"response_type": "update_template_card", "template_card": card(post, task_id)}
        try:
            await self._request("aibot_respond_update_msg", body, press.req_id)
        except (TryLater, Undeliverable) as failure:
            log.info("wecom_robot: a pressed card could not be changed, so a new one follows: %s", failure)
            return False
        return True

    async def _request(self, command: str, body: Body, req_id: str = "") -> Body:
        if not self.connection:
            raise TryLater(say("wecom.not_connected"))
        return await self.connection.request(command, body, req_id)

    def _address(self, chat: str) -> Body:
        """With no `chat_type`, WeCom tries a group first and then a person."""
        chat_type = DIRECT if chat in self.settings.approvers else self.store.fact(f"wecom chat {chat}")
        return {"chatid": chat, "chat_type": chat_type} if chat_type else {"chatid": chat}


def _person(body: Body) -> str:
    """Who sent it. `compat_info` marks an assistant, which must not decide in a person's name."""
    match body:
        case {"from": {"userid": str(user)}} if not body.get("compat_info"):
            return user
    return ""


def _words(message: object) -> str:
    """The text of a message, or of the one that it quotes."""
    match message:
        case {"text": {"content": str(words)}} | {"markdown": {"content": str(words)}}:
            return words
        case {"template_card": {"main_title": {"title": str(words)}}}:
            return words
    return ""
