"""The smart robot's long connection: frames, their acknowledgements and the heartbeat."""

import asyncio
import json
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from bot.channels.base import Evicted, TryLater
from bot.channels.wecom import Body, succeeded
from bot.settings import RobotSettings
from reflection.hermes.transcript import parse_json
from reflection.wording import say

ACK_SECONDS = 10
PING_SECONDS = 30
SUBSCRIPTION_LOST = 846609


class Line:
    """One subscribed connection. Once it is broken it stays so, and `callback` raises the reason."""

    def __init__(self, socket: ClientConnection) -> None:
        self.socket = socket
        self.awaited: dict[str, asyncio.Future[Body]] = {}
        self.callbacks: asyncio.Queue[Body | Exception] = asyncio.Queue()

    async def request(self, command: str, body: Body | None = None, req_id: str | None = None) -> Body:
        req_id = req_id or uuid.uuid4().hex
        frame = {"cmd": command, "headers": {"req_id": req_id}} | ({"body": body} if body else {})
        acknowledgement = self.awaited[req_id] = asyncio.get_running_loop().create_future()
        try:
            async with asyncio.timeout(ACK_SECONDS):
                await self.socket.send(json.dumps(frame, ensure_ascii=False))
                reply = await acknowledgement
        except (TimeoutError, WebSocketException):
            self._break(lost := TryLater(say("wecom.no_answer")))
            raise lost from None
        finally:
            self.awaited.pop(req_id, None)
        if reply.get("errcode") == SUBSCRIPTION_LOST:
            self._break(TryLater(say("wecom.closed")))
        return succeeded(reply)

    async def callback(self) -> Body:
        if isinstance(item := await self.callbacks.get(), Exception):
            raise item
        return item

    async def read(self) -> None:
        try:
            async for raw in self.socket:
                match frame := parse_json(raw):
                    case {"body": {"event": {"eventtype": "disconnected_event"}}}:
                        return self._break(Evicted(say("wecom.evicted")))
                    case {"cmd": "aibot_msg_callback" | "aibot_event_callback", "body": dict(), "headers": dict()}:
                        self.callbacks.put_nowait(frame)
                    case {"headers": {"req_id": str(req_id)}} if req_id in self.awaited and "cmd" not in frame:
                        self.awaited.pop(req_id).set_result(frame)
        except WebSocketException:
            pass
        finally:
            self._break(TryLater(say("wecom.closed")))

    async def beat(self) -> None:
        try:
            while True:
                await asyncio.sleep(PING_SECONDS)
                await self.request("ping")
        except TryLater as silence:
            self._break(silence)

    def _break(self, reason: Exception) -> None:
        self.callbacks.put_nowait(reason)
        while self.awaited:
            if not (waiting := self.awaited.popitem()[1]).done():
                waiting.set_exception(TimeoutError())


@asynccontextmanager
async def subscribed(settings: RobotSettings) -> AsyncIterator[Line]:
    try:
        socket = await connect(settings.url, ping_interval=None, close_timeout=2)  # WeCom wants its own JSON ping
    except (OSError, WebSocketException) as error:
        raise TryLater(say("wecom.unreachable", cause=str(error) or type(error).__name__)) from None
    line = Line(socket)
    tasks = [asyncio.create_task(line.read()), asyncio.create_task(line.beat())]
    try:
        await line.request("aibot_subscribe", {"bot_id": settings.bot_id, "secret": settings.secret})
        yield line
    finally:
        for task in tasks:
            task.cancel()
        await socket.close()
