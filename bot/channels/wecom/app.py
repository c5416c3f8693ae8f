"""WeCom's self-built app: it posts through the API, and receives through a callback on a public address."""

import asyncio
import time
from typing import Any

from bot.channels.base import Handler, Incoming, OnConnected, TryLater, Undeliverable
from bot.channels.web import WebClient
from bot.channels.wecom.callback import CallbackServer, Fields
from bot.channels.wecom.card_channel import CardChannel
from bot.channels.wecom.errors import NO_RECIPIENT, TOKEN_REFUSED, Body, UnclearErrcode, succeeded
from bot.channels.wecom.markup import card, text_messages
from bot.channels.wecom.settings import AppSettings
from bot.posts import Post, TextBlock
from bot.worker import in_worker
from reflection.store.database import Database
from reflection.wording import say

TOKEN_MARGIN_SECONDS = 60
IDENTITY = ("MsgId", "FromUserName", "CreateTime", "TaskId", "EventKey")  # an event has no MsgId


class App(CardChannel):
    name = AppSettings.name

    def __init__(self, settings: AppSettings, store: Database) -> None:
        super().__init__(store)
        self.settings, self.web = settings, WebClient()
        self.base = settings.api_url.rstrip("/").removesuffix("/cgi-bin") + "/cgi-bin"
        self.token, self.token_expires = "", 0.0

    def messages(self, blocks: list[TextBlock]) -> list[Body]:
        return text_messages(blocks)  # an app's markdown has no code blocks, and would reformat a diff

    async def push(self, chat: str, body: Body) -> str | None:
        reply = await self._post("message/send", json={"touser": chat, "agentid": self.settings.agent_id, **body})
        if reply.get("invaliduser") or reply.get("unlicenseduser"):  # these can come with errcode 0
            reply["errcode"] = NO_RECIPIENT
        succeeded(reply, chat)
        return _editable(body.get("template_card", {}).get("task_id"), reply.get("response_code"))

    async def upload(self, name: str, content: bytes) -> str:
        reply = await self._post("media/upload", {"type": "file"}, files={"media": (name, content)})
        return str(succeeded(reply)["media_id"])

    async def edit(self, chat: str, message: str, post: Post) -> bool:
        """The sending and each press give a code that is good for one change."""
        task_id, _, code = message.partition(" ")
        change = {"userids": [chat], "response_code": code, "template_card": card(post, task_id)}
        reply = await self._post("message/update_template_card", json={"agentid": self.settings.agent_id, **change})
        try:
            succeeded(reply, chat)
        except UnclearErrcode as refusal:  # an outdated card does no harm, so it must not hold up the chat
            raise Undeliverable(str(refusal)) from None
        return False

    async def check(self) -> bool:
        await self._access_token()
        return True

    async def listen(self, handle: Handler, connected: OnConnected) -> None:
        """WeCom wants its answer within five seconds, so callbacks are queued and handled after it."""
        heard: asyncio.Queue[Fields] = asyncio.Queue()
        async with CallbackServer(self.settings, heard.put_nowait).serving():
            await connected()
            while True:
                await self._hear(await heard.get(), handle)

    async def _hear(self, fields: Fields, handle: Handler) -> None:
        if not await in_worker(self.seen.is_new, " ".join(fields.get(key, "") for key in IDENTITY)):
            return
        name = fields.get("FromUserName", "")
        user = name.lower()  # WeCom's ids ignore case
        incoming = Incoming(self.name, chat=user, user=user, name=name, text="", is_private=True)  # it has no groups
        match fields:
            case {"MsgType": "text", "Content": words}:
                await handle(incoming._replace(text=words))
            case {"Event": "template_card_event", "EventKey": command}:
                message = _editable(fields.get("TaskId"), fields.get("ResponseCode"))
                response = await handle(incoming._replace(text=command, pressed=True, message=message))
                if not message:
                    await in_worker(response.send_card)

    async def _post(self, path: str, query: dict[str, str] | None = None, **content: Any) -> Body:
        """A token can be revoked early, so one that is refused is renewed, once."""
        for _ in range(2):
            params = {"access_token": await self._access_token(), **(query or {})}
            reply = await self.web.json("POST", f"{self.base}/{path}", params=params, **content)
            if reply.get("errcode") not in TOKEN_REFUSED:
                break
            self.token_expires = 0
        return reply

    async def _access_token(self) -> str:
        if time.monotonic() >= self.token_expires:
            params = {"corpid": self.settings.corp_id, "corpsecret": self.settings.secret}
            reply = succeeded(await self.web.json("GET", f"{self.base}/gettoken", params=params))
            if "access_token" not in reply:
                raise TryLater(say("wecom.no_token"))
            self.token = reply["access_token"]
            self.token_expires = time.monotonic() + reply.get("expires_in", 0) - TOKEN_MARGIN_SECONDS
        return self.token


def _editable(task_id: str | None, response_code: str | None) -> str | None:
    """What `edit` needs, if WeCom gave both."""
    return f"{task_id} {response_code}" if task_id and response_code else None
