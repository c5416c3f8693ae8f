"""The smart robot's long connection: frames, their acknowledgements and the heartbeat."""

import asyncio
import json
import time
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any, NamedTuple

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from bot.channels.base import Evicted, TryLater, UnclearFailure, Undeliverable
from bot.channels.wecom.errors import SUBSCRIPTION_LOST, Body, succeeded
from bot.channels.wecom.settings import RobotSettings
from reflection.json_text import parse_json
from reflection.wording import say

ACK_SECONDS = 15  # that of an upload can take 8
PING_SECONDS = 30
DEVICE_ID = uuid.uuid4().hex  # undocumented; Hermes sends one, so that callbacks resume after a reconnection


class Callback(NamedTuple):
    req_id: str
    body: Body
    arrived: float  # by the monotonic clock


class RobotConnection:
    """One connection. Once it is broken it stays so, and `next_callback` raises the reason."""

    def __init__(self, socket: ClientConnection) -> None:
        self.socket = socket
        self.broken_by: Exception | None = None
        self.awaited: dict[str, asyncio.Queue[Body | Exception]] = {}
        self.callbacks: asyncio.Queue[Callback | Exception] = asyncio.Queue()

    async def request(self, command: str, body: Body | None = None, req_id: str = "") -> Body:
        """Sends a frame and returns its acknowledgement. Only an answer to a callback names a `req_id`."""
        frame: Body = {"cmd": command, "headers": {"req_id": req_id or uuid.uuid4().hex}}
        if body:
            frame["body"] = body
        if self.broken_by:
            raise TryLater(str(self.broken_by))
        if isinstance(reply := await self._exchange(frame), Exception):
            self._break(reply)
            raise UnclearFailure(str(reply))  # this very frame may be why WeCom hung up
        if reply.get("errcode") == SUBSCRIPTION_LOST:  # although the socket stays open
            self._break(TryLater(say("wecom.closed")))
        return succeeded(reply, chat=(body or {}).get("chatid", ""))

    async def next_callback(self) -> Callback:
        item = await self.callbacks.get()
        if isinstance(item, Exception):
            raise item
        return item

    async def read(self) -> None:
        with suppress(WebSocketException):
            async for raw in self.socket:
                self._dispatch(parse_json(raw))
        self._break(TryLater(say("wecom.closed")))

    async def send_pings(self) -> None:
        try:
            while True:
                await asyncio.sleep(PING_SECONDS)
                await self.request("ping")
        except (TryLater, Undeliverable) as failure:
            self._break(failure)

    async def _exchange(self, frame: Body) -> Body | Exception:
        req_id = frame["headers"]["req_id"]
        self.awaited[req_id] = asyncio.Queue()
        try:
            async with asyncio.timeout(ACK_SECONDS):
                await self.socket.send(json.dumps(frame, ensure_ascii=False))
                return await self.awaited[req_id].get()
        except TimeoutError:
            return TryLater(say("wecom.no_answer"))
        except WebSocketException:
            return TryLater(say("wecom.closed"))
        finally:
            del self.awaited[req_id]

    def _dispatch(self, frame: Any) -> None:
        match frame:
            case {"body": {"event": {"eventtype": "disconnected_event"}}}:
                self._break(Evicted(say("wecom.evicted")))
            case {"cmd": str(), "headers": {"req_id": str(req_id)}, "body": dict(body)}:
                self.callbacks.put_nowait(Callback(req_id, body, time.monotonic()))
            case {"headers": {"req_id": str(req_id)}} if req_id in self.awaited:
                self.awaited[req_id].put_nowait(frame)

    def _break(self, reason: Exception) -> None:
        """The first reason stands, unless an eviction explains it."""
        if not self.broken_by or isinstance(reason, Evicted):
            self.broken_by = reason
            self.callbacks.put_nowait(reason)
            for waiting in self.awaited.values():
                waiting.put_nowait(reason)


@asynccontextmanager
async def subscribed(settings: RobotSettings) -> AsyncIterator[RobotConnection]:
    try:
        socket = await connect(settings.url, ping_interval=None, close_timeout=2)  # WeCom wants its own JSON ping
    except (OSError, WebSocketException) as error:
        raise TryLater(say("wecom.unreachable", cause=str(error) or type(error).__name__)) from None
    connection = RobotConnection(socket)
    tasks = [asyncio.create_task(connection.read()), asyncio.create_task(connection.send_pings())]
    try:
        await connection.request(
            "aibot_subscribe", {"bot_id": settings.bot_id, "secret": settings.secret, "device_id": DEVICE_ID}
        )
        yield connection
    except TryLater:
        if isinstance(connection.broken_by, Evicted):  # whatever failed first, we must not connect again
            raise connection.broken_by from None
        raise
    finally:
        for task in tasks:
            task.cancel()
        await socket.close()
