"""The HTTP server that WeCom calls for a self-built app. It lets through only what is signed and fresh."""

import asyncio
import hashlib
import hmac
import logging
import struct
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext, suppress
from typing import NoReturn
from xml.parsers.expat import ExpatError

import uvicorn
import xmltodict
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from wechatpy.enterprise.crypto import WeChatCrypto
from wechatpy.exceptions import WeChatException

from bot.channels.base import TryLater
from bot.channels.wecom.settings import AppSettings
from reflection.wording import say

log = logging.getLogger(__name__)

PATH = "/wecom"
MAX_BODY_BYTES = 64 * 1024
MAX_AGE_SECONDS = 300

Fields = dict[str, str]


class EmbeddedServer(uvicorn.Server):
    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        return nullcontext()  # SIGTERM is for the service to handle


class CallbackServer:
    def __init__(self, settings: AppSettings, on_callback: Callable[[Fields], None]) -> None:
        self.settings, self.on_callback = settings, on_callback
        self.crypto = WeChatCrypto(settings.token, settings.aes_key, settings.corp_id)

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        try:
            listener = self.settings.listen.bind()
        except OSError as error:
            port = self.settings.listen.port
            raise TryLater(say("wecom.cannot_listen", port=port, cause=error.strerror or error)) from None
        app = Starlette(routes=[Route(PATH, self._verify), Route(PATH, self._receive, methods=["POST"])])
        # A public port gets broken requests all day, and uvicorn would log a warning for each.
        config = uvicorn.Config(app, log_config=None, log_level="error", ws="none", timeout_graceful_shutdown=1)
        server = EmbeddedServer(config)
        serving = asyncio.create_task(server.serve([listener]))
        try:
            yield
        finally:
            server.should_exit = True
            with listener:
                await serving

    async def _verify(self, request: Request) -> Response:
        echo = self._open(request, request.query_params.get("echostr", "").replace(" ", "+"))
        if "<" in echo:  # an overheard message, sent here in the hope of having it decrypted
            raise HTTPException(403)
        return PlainTextResponse(echo)

    async def _receive(self, request: Request) -> Response:
        envelope = _parse(await _body_of(request))
        fields = _parse(self._open(request, envelope.get("Encrypt", "")))
        agent_id = str(self.settings.agent_id)
        if fields.get("AgentID", agent_id) != agent_id:
            _refuse(say("wecom.other_agent"))
        self.on_callback(fields)
        return Response()

    def _open(self, request: Request, sealed: str) -> str:
        """wechatpy checks the signature too, but neither in constant time nor for its age."""
        query = request.query_params
        signature, timestamp, nonce = (query.get(name, "") for name in ("msg_signature", "timestamp", "nonce"))
        signed = "".join(sorted([self.settings.token, timestamp, nonce, sealed]))
        expected = hashlib.sha1(signed.encode(errors="replace")).hexdigest()
        if not hmac.compare_digest(expected.encode(), signature.encode(errors="replace")):
            raise HTTPException(403)  # not logged, or anyone could fill the log
        if not timestamp.isdecimal() or abs(time.time() - float(timestamp)) > MAX_AGE_SECONDS:
            _refuse(say("wecom.stale"))
        try:
            return str(self.crypto.decrypt_message({"Encrypt": sealed}, signature, timestamp, nonce))
        except (WeChatException, ValueError, IndexError, struct.error):  # a wrong key fails in any of these ways
            _refuse(say("wecom.undecryptable"))


async def _body_of(request: Request) -> bytes:
    body = b""
    with suppress(ClientDisconnect):
        async for chunk in request.stream():
            if len(body := body + chunk) > MAX_BODY_BYTES:
                raise HTTPException(413)
    return body


def _refuse(reason: str) -> NoReturn:
    """For a callback that WeCom did sign, so the fault is probably in the set-up."""
    log.warning("wecom_app: %s", reason)
    raise HTTPException(403) from None


def _parse(xml: bytes | str) -> Fields:
    try:
        fields = xmltodict.parse(xml).get("xml")
    except (ExpatError, ValueError, LookupError):
        raise HTTPException(403) from None
    if not isinstance(fields, dict):
        raise HTTPException(403)
    return {name: value for name, value in fields.items() if isinstance(value, str)}
