"""WeCom's smart robot. It dials out, so the server needs no public address."""

import base64
import hashlib
import logging
import re
import time
from collections.abc import Callable
from pathlib import Path

from bot.channels import wecom
from bot.channels.base import Channel, Handler, Incoming, TryLater, Undeliverable, content_of
from bot.channels.wecom import BREAK, Body, Part
from bot.channels.wecom_socket import Line, subscribed
from bot.posts import Block, Post, pages, text
from bot.settings import RobotSettings
from reflection.store.database import Database
from reflection.wording import say

log = logging.getLogger(__name__)

MAX_BYTES = 20480
CHUNK_BYTES = 384 * 1024  # 512 KB once encoded
UPDATE_SECONDS = 4.5  # a card can be changed only within five seconds of a press
DIRECT, GROUP = 1, 2
MARKUP = {"title": "**{}**", "text": "{}", "quote": "```\n{}\n```", "diff": "```diff\n{}\n```"}


class Robot(Channel[Part]):
    name = "wecom_robot"

    def __init__(self, settings: RobotSettings, notes: Database) -> None:
        self.settings, self.notes, self.recent = settings, notes, wecom.Recent(notes, self.name)
        self.line: Line | None = None
        self.last_message: dict[str, str] = {}  # for each chat, the req_id that a reply would need

    def per_minute(self, chat: str) -> int:
        return 28  # of 30, which card updates share

    def parts(self, post: Post) -> list[Part]:
        if post.file:
            return [post.file]
        blocks = [_inert(block) for block in [*post.blocks, *([text(post.footer)] if post.footer else [])]]
        messages = [
            "\n".join(MARKUP[kind].format(words) for kind, words in page)
            for page in pages(blocks, MAX_BYTES, wecom.size_in_bytes)
        ]
        cards = [{"msgtype": "template_card", "template_card": wecom.card(post)}] if post.buttons else []
        return [*map(_markdown, messages), *cards]

    async def send(self, chat: str, part: Part) -> None:
        if not (line := self.line):
            raise TryLater(say("wecom.not_connected"), 5)
        body = await _upload(line, part) if isinstance(part, Path) else part
        try:
            await self._push(line, chat, body)
        except Undeliverable as refusal:
            if "template_card" not in body:
                raise
            log.warning("wecom_robot: a chat refused a card, so it gets the typed commands: %s", refusal)
            await self._push(line, chat, _markdown(wecom.typed_twins(body["template_card"])))

    async def check(self) -> bool:
        async with subscribed(self.settings):
            return True

    async def listen(self, handle: Handler, connected: Callable[[], None]) -> None:
        try:
            async with subscribed(self.settings) as self.line:
                connected()
                while True:
                    frame = await self.line.callback()
                    await self._heard(self.line, frame["headers"].get("req_id", ""), frame["body"], handle)
        finally:
            self.line = None

    async def _push(self, line: Line, chat: str, body: Body) -> None:
        kind = self.notes.note(f"wecom chat {chat}") or (DIRECT if chat in self.settings.approvers else None)
        try:
            await line.request("aibot_send_msg", {"chatid": chat, **({"chat_type": kind} if kind else {}), **body})
        except Undeliverable:
            if kind != GROUP or chat not in self.last_message:
                raise
            await line.request("aibot_respond_msg", body, self.last_message[chat])  # some groups take only replies

    async def _heard(self, line: Line, req_id: str, body: Body, handle: Handler) -> None:
        user = str((body.get("from") or {}).get("userid") or "")
        if not user or body.get("compat_info") or not self.recent.is_new(str(body.get("msgid") or req_id)):
            return
        is_group = body.get("chattype") == "group"
        chat, started = str(body.get("chatid")) if is_group else user, time.monotonic()
        match body:
            case {"text": {"content": str(words)}}:
                self.notes.set_note(f"wecom chat {chat}", GROUP if is_group else DIRECT)
                self.last_message[chat] = req_id
                await handle(Incoming(self.name, chat, user, user, _after_mention(words), replying_to=_quoted(body)))
            case {"event": {"template_card_event": {"event_key": str(command)} as press}}:
                answer = await handle(Incoming(self.name, chat, user, user, command, pressed=True))
                if answer.card and not await _update(line, req_id, press, answer.card, started):
                    answer.send_card()


async def _update(line: Line, req_id: str, press: Body, post: Post, started: float) -> bool:
    if not press.get("task_id") or time.monotonic() - started > UPDATE_SECONDS:
        return False
    body = {"response_type": "update_template_card", "template_card": wecom.card(post, press["task_id"])}
    try:
        await line.request("aibot_respond_update_msg", body, req_id)
    except (TryLater, Undeliverable) as failure:
        log.warning("wecom_robot: a card could not be updated: %s", failure)
        return False
    return True


async def _upload(line: Line, path: Path) -> Body:
    content = content_of(path)
    chunks = [content[start : start + CHUNK_BYTES] for start in range(0, len(content), CHUNK_BYTES)]
    sizes = {"total_size": len(content), "total_chunks": len(chunks), "md5": hashlib.md5(content).hexdigest()}
    begun = await line.request("aibot_upload_media_init", {"type": "file", "filename": path.name, **sizes})
    upload = {"upload_id": begun.get("body", {}).get("upload_id")}
    for index, chunk in enumerate(chunks):
        piece = {"chunk_index": index, "base64_data": base64.b64encode(chunk).decode()}
        await line.request("aibot_upload_media_chunk", upload | piece)
    finished = await line.request("aibot_upload_media_finish", upload)
    return {"msgtype": "file", "file": {"media_id": finished.get("body", {}).get("media_id")}}


def _markdown(content: str) -> Body:
    return {"msgtype": "markdown", "markdown": {"content": content}}


def _inert(block: Block) -> Block:
    """Quoted text cannot close its fence, nor mention anyone, nor be a link or an image if the fence is ignored."""
    return block._replace(text=re.sub(r"`(?=``)|<(?=@)|\](?=\()", rf"\g<0>{BREAK}", block.text))


def _after_mention(words: str) -> str:
    """In a group the text begins `@Name `, and the name may hold spaces."""
    if not words.startswith("@"):
        return words
    command = re.search(r"(?<![A-Za-z0-9])[/／](?=[A-Za-zＡ-Ｚａ-ｚ])|\u2005", words)
    return words[command.start() :] if command else words.partition(" ")[2]


def _quoted(body: Body) -> str:
    match body:
        case {"quote": {"text": {"content": str(words)}}}:
            return words
    return ""
