"""The listener that WeCom calls for a self-built app. It lets through only what is signed, fresh and new."""

import hashlib
import hmac
import logging
import struct
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import NoReturn
from xml.parsers.expat import ExpatError

import xmltodict
from aiohttp import web
from aiohttp.http import HttpProcessingError
from wechatpy.enterprise.crypto import WeChatCrypto
from wechatpy.exceptions import WeChatException

from bot.channels.base import TryLater
from bot.channels.wecom.memory import Callbacks
from bot.settings import AppSettings
from reflection.wording import say

log = logging.getLogger(__name__)

PATH = "/wecom"
MAX_BODY_BYTES = 64 * 1024
MAX_AGE_SECONDS = 300
IDENTITY = ("MsgId", "FromUserName", "CreateTime", "TaskId", "EventKey")  # an event has no MsgId

Fields = dict[str, str]


class Listener:
    def __init__(self, settings: AppSettings, callbacks: Callbacks, deliver: Callable[[Fields], None]) -> None:
        self.settings, self.callbacks, self.deliver = settings, callbacks, deliver
        self.crypto = WeChatCrypto(settings.token, settings.aes_key, settings.corp_id)

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        application = web.Application(client_max_size=MAX_BODY_BYTES)
        application.add_routes([web.get(PATH, self._verify), web.post(PATH, self._receive)])
        log.addFilter(_is_our_fault)
        runner = web.AppRunner(application, shutdown_timeout=1, auto_decompress=False, access_log=None, logger=log)
        await runner.setup()
        try:
            await self._bind(runner)
            yield
        finally:
            await runner.cleanup()

    async def _bind(self, runner: web.AppRunner) -> None:
        host, port = self.settings.listen
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise TryLater(say("wecom.cannot_listen", port=port, cause=error.strerror or error)) from None

    async def _verify(self, request: web.Request) -> web.Response:
        echo = self._open(request, request.query.get("echostr", "").replace(" ", "+"))
        if "<" in echo:  # an overheard message, sent here in the hope of having it decrypted
            raise web.HTTPForbidden
        return web.Response(text=echo)

    async def _receive(self, request: web.Request) -> web.Response:
        envelope = _parse(await request.read())
        fields = _parse(self._open(request, envelope.get("Encrypt", "")))
        agent_id = str(self.settings.agent_id)
        if fields.get("AgentID", agent_id) != agent_id:
            _refuse(say("wecom.other_agent"))
        if self.callbacks.is_new(" ".join(fields.get(name, "") for name in IDENTITY)):
            self.deliver(fields)
        return web.Response()

    def _open(self, request: web.Request, sealed: str) -> str:
        """wechatpy checks the signature too, but neither in constant time nor for its age."""
        signature, timestamp, nonce = (request.query.get(name, "") for name in ("msg_signature", "timestamp", "nonce"))
        signed = "".join(sorted([self.settings.token, timestamp, nonce, sealed]))
        expected = hashlib.sha1(signed.encode(errors="replace")).hexdigest()
        if not hmac.compare_digest(expected.encode(), signature.encode(errors="replace")):
            raise web.HTTPForbidden  # not logged, or anyone could fill the log
        if not timestamp.isdecimal() or abs(time.time() - float(timestamp)) > MAX_AGE_SECONDS:
            _refuse(say("wecom.stale"))
        try:
            return str(self.crypto.decrypt_message({"Encrypt": sealed}, signature, timestamp, nonce))
        except (WeChatException, ValueError, IndexError, struct.error):  # a wrong key fails in any of these ways
            _refuse(say("wecom.undecryptable"))


def _refuse(reason: str) -> NoReturn:
    """For a callback that WeCom did sign, so the fault is probably in the set-up."""
    log.warning("wecom_app: %s", reason)
    raise web.HTTPForbidden from None


def _parse(xml: bytes | str) -> Fields:
    try:
        fields = xmltodict.parse(xml).get("xml")
    except (ExpatError, ValueError, LookupError):
        raise web.HTTPForbidden from None
    if not isinstance(fields, dict):
        raise web.HTTPForbidden
    return {name: value for name, value in fields.items() if isinstance(value, str)}


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A public port gets broken requests all day, and aiohttp would log a traceback for each."""
    error = record.exc_info[1] if record.exc_info else None
    return not isinstance(error, HttpProcessingError | web.RequestPayloadError | ConnectionError)
