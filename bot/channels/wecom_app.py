"""WeCom's self-built app: it posts through the API, and hears through a callback on a public address."""

import asyncio
import logging
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from aiohttp import web

from bot.channels import wecom
from bot.channels.base import Channel, Handler, Incoming, TryLater, Undeliverable, content_of
from bot.channels.web import Web
from bot.channels.wecom import Body, Part
from bot.channels.wecom_callback import Fields, Listener
from bot.posts import Post, text
from bot.settings import AppSettings
from reflection.store.database import Database
from reflection.wording import say

log = logging.getLogger(__name__)

MAX_BYTES = 2048
TOKEN_REFUSED = (40001, 40014, 42001)


class App(Channel[Part]):
    name = "wecom_app"

    def __init__(self, settings: AppSettings, notes: Database) -> None:
        self.settings, self.recent, self.web = settings, wecom.Recent(notes, self.name), Web()
        self.base = settings.api_url.rstrip("/").removesuffix("/cgi-bin") + "/cgi-bin"
        self.token, self.token_expires = "", 0.0

    def per_minute(self, chat: str) -> int:
        return 16  # past 30 a minute or 1,000 an hour, WeCom drops messages without a word

    def parts(self, post: Post) -> list[Part]:
        if post.file:
            return [post.file]
        blocks = [*post.blocks, *([text(post.footer)] if post.footer else [])]
        cards = [{"msgtype": "template_card", "template_card": wecom.card(post)}] if post.buttons else []
        return [*map(_text, wecom.plain_texts(blocks, MAX_BYTES)), *cards]

    async def send(self, chat: str, part: Part) -> str | None:
        body = await self._upload(part) if isinstance(part, Path) else part
        card = body.get("template_card")
        try:
            reply = await self._call("message/send", json={"touser": chat, "agentid": self.settings.agent_id, **body})
        except Undeliverable as refusal:
            if not card:
                raise
            log.warning("wecom_app: a card was refused, so the typed commands go instead: %s", refusal)
            return await self.send(chat, _text(wecom.typed_twins(card)))
        if reply.get("invaliduser") or reply.get("unlicenseduser"):
            wecom.succeeded({"errcode": 81013})
        return f"{card['task_id']} {reply['response_code']}" if card and reply.get("response_code") else None

    async def edit(self, chat: str, message: str, post: Post) -> bool:
        """Each sending and each press gives a code that is good for one change."""
        task_id, _, code = message.partition(" ")
        change = {"userids": [chat], "response_code": code, "template_card": wecom.card(post, task_id)}
        await self._call("message/update_template_card", json={"agentid": self.settings.agent_id, **change})
        return False

    async def check(self) -> bool:
        return bool(await self._access_token())

    async def listen(self, handle: Handler, connected: Callable[[], None]) -> None:
        """WeCom wants its answer within five seconds, so callbacks are queued and handled after it."""
        heard: asyncio.Queue[Fields] = asyncio.Queue()
        runner = web.AppRunner(Listener(self.settings, self.recent, heard.put_nowait).application(), shutdown_timeout=1)
        await runner.setup()
        try:
            try:
                await web.TCPSite(runner, *self.settings.listen).start()
            except OSError as error:
                raise TryLater(
                    say("wecom.cannot_listen", port=self.settings.listen.port, cause=error.strerror)
                ) from None
            connected()
            while True:
                if incoming := self._incoming(await heard.get()):
                    await handle(incoming)
        finally:
            await runner.cleanup()

    def _incoming(self, fields: Fields) -> Incoming | None:
        match fields:
            case {"FromUserName": name, "MsgType": "text", "Content": words}:
                return Incoming(self.name, name.lower(), name.lower(), name, words)
            case {"FromUserName": name, "Event": "template_card_event", "EventKey": command}:
                message = f"{fields.get('TaskId', '')} {fields.get('ResponseCode', '')}"
                return Incoming(self.name, name.lower(), name.lower(), name, command, pressed=True, message=message)
        return None

    async def _upload(self, path: Path) -> Body:
        files = {"media": (path.name, content_of(path))}
        reply = await self._call("media/upload", {"type": "file"}, files=files)
        return {"msgtype": "file", "file": {"media_id": reply.get("media_id")}}

    async def _call(self, path: str, query: dict[str, str] | None = None, **content: Any) -> Body:
        """A token can be revoked early, so one that is refused is renewed, once."""
        for _ in range(2):
            params = {"access_token": await self._access_token(), **(query or {})}
            reply = await self.web.json("POST", f"{self.base}/{path}", params=params, **content)
            if reply.get("errcode") not in TOKEN_REFUSED:
                break
            self.token_expires = 0
        return wecom.succeeded(reply)

    async def _access_token(self) -> str:
        if time.time() >= self.token_expires:
            params = {"corpid": self.settings.corp_id, "corpsecret": self.settings.secret}
            reply = wecom.succeeded(await self.web.json("GET", f"{self.base}/gettoken", params=params))
            self.token, self.token_expires = (
                reply.get("access_token", ""),
                time.time() + reply.get("expires_in", 0) - 60,
            )
        return self.token


def _text(content: str) -> Body:
    return {"msgtype": "text", "text": {"content": content}}
