"""The listener that WeCom calls for a self-built app. It lets through only what is signed, fresh and new."""

import hashlib
import hmac
import time
from collections.abc import Callable
from xml.parsers.expat import ExpatError

import xmltodict
from aiohttp import web
from wechatpy.enterprise.crypto import WeChatCrypto
from wechatpy.exceptions import WeChatException

from bot.channels.wecom import Recent
from bot.settings import AppSettings

PATH = "/wecom"
MAX_BODY_BYTES = 64 * 1024
MAX_AGE_SECONDS = 300
IDENTITY = ("MsgId", "FromUserName", "CreateTime", "TaskId", "EventKey")  # an event has no MsgId

Fields = dict[str, str]


class Listener:
    def __init__(self, settings: AppSettings, recent: Recent, deliver: Callable[[Fields], None]) -> None:
        self.settings, self.recent, self.deliver = settings, recent, deliver
        self.crypto = WeChatCrypto(settings.token, settings.aes_key, settings.corp_id)

    def application(self) -> web.Application:
        application = web.Application(client_max_size=MAX_BODY_BYTES)
        application.add_routes([web.get(PATH, self._verify), web.post(PATH, self._receive)])
        return application

    async def _verify(self, request: web.Request) -> web.Response:
        return web.Response(text=self._open(request, request.query.get("echostr", "").replace(" ", "+")))

    async def _receive(self, request: web.Request) -> web.Response:
        fields = _parse(self._open(request, _parse(await request.read()).get("Encrypt", "")))
        if fields.get("AgentID", str(self.settings.agent_id)) != str(self.settings.agent_id):
            raise web.HTTPForbidden
        if self.recent.is_new(" ".join(fields.get(name, "") for name in IDENTITY)):
            self.deliver(fields)
        return web.Response()

    def _open(self, request: web.Request, sealed: str) -> str:
        """wechatpy checks the signature too, but neither in constant time nor for its age."""
        signature, timestamp, nonce = (request.query.get(name, "") for name in ("msg_signature", "timestamp", "nonce"))
        signed = "".join(sorted([self.settings.token, timestamp, nonce, sealed])).encode(errors="replace")
        if not hmac.compare_digest(hashlib.sha1(signed).hexdigest().encode(), signature.encode(errors="replace")):
            raise web.HTTPForbidden
        try:
            if abs(time.time() - int(timestamp)) > MAX_AGE_SECONDS:
                raise web.HTTPForbidden
            return str(self.crypto.decrypt_message({"Encrypt": sealed}, signature, timestamp, nonce))
        except (WeChatException, ValueError):
            raise web.HTTPForbidden from None


def _parse(xml: bytes | str) -> Fields:
    try:
        fields = xmltodict.parse(xml).get("xml")
    except (ExpatError, ValueError, LookupError):
        raise web.HTTPForbidden from None
    return {name: value for name, value in fields.items() if isinstance(value, str)} if isinstance(fields, dict) else {}
