"""WeCom's HTTP side: a self-built app's API and callbacks, and a group's webhook.

The callbacks are sealed here with `cryptography` alone, so that wechatpy is not checked against itself.
"""

import base64
import email
import hashlib
import itertools
import socket
import time
import uuid
from dataclasses import dataclass

import httpx
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.padding import PKCS7

from tests.standins.http import Server
from tests.standins.wecom import Chats, Message, Refusal, failure
from tests.world import eventually

CORP_ID, AGENT_ID, SECRET = "wwdreamcorp", 1000007, "the-apps-own-words"
TOKEN, AES_KEY = "signingwords", "k" * 42 + "A"
WEBHOOK_KEY = "the-groups-own-words"


class Api(Server, Chats):
    def __init__(self):
        Server.__init__(self)
        Chats.__init__(self)
        self.is_down = False

    def respond(self, request):
        if self.is_down:
            return 502, b"<html>Bad Gateway</html>"
        try:
            return 200, {"errcode": 0, "errmsg": "ok", **(self.obey(request) or {})}
        except Refusal as refusal:
            return 200, failure(refusal)


class WebhookServer(Api):
    def settings(self, key=WEBHOOK_KEY):
        return {"url": f"{self.url}/cgi-bin/webhook/send?key={key}"}

    def obey(self, request):
        if (request.path, request.query) != ("/cgi-bin/webhook/send", {"key": WEBHOOK_KEY}):
            raise Refusal(93000, "invalid webhook url")
        body = request.json
        self.require(body["msgtype"] == "text" and list(body["text"]) == ["content"], 40008, "only plain text")
        self.admit("group", body, per_minute=20)
        self.check_content(body["text"]["content"], 2048)
        self.messages.append(Message("group", text=body["text"]["content"]))


@dataclass
class Sealed:
    """A callback as it travels, which can be sent more than once."""

    query: dict
    ciphertext: str

    @property
    def body(self):
        return _xml(ToUserName=CORP_ID, AgentID=AGENT_ID, Encrypt=self.ciphertext)


class AppServer(Api):
    def __init__(self):
        super().__init__()
        self.members, self.unlicensed = {"ops", "qa"}, set()
        self.tokens, self.valid_tokens, self.token_seconds = [], set(), 7200
        self.codes, self.media, self.update_errcode = {}, {}, None
        self._seconds = itertools.count(1_800_000_000)
        self._client = httpx.Client(trust_env=False, verify=False, timeout=30)
        self._port = socket.socket()  # bound but not listening, so that no other test is given the port
        self._port.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._port.bind(("127.0.0.1", 0))
        self.listen = self._port.getsockname()

    def __exit__(self, *_):
        self._client.close()
        self._port.close()
        super().__exit__()

    def settings(self, **changes):
        credentials = {"corp_id": CORP_ID, "agent_id": AGENT_ID, "secret": SECRET, "token": TOKEN, "aes_key": AES_KEY}
        places = {"api_url": self.url, "listen": f"127.0.0.1:{self.listen[1]}"}
        return credentials | places | {"approvers": ["Ops"]} | changes

    def calls(self, name):
        return [request for request in self.requests if request.path.endswith(name)]

    def typed(self, words, user="Ops", **sealing):
        return seal(self._from(user, MsgType="text", Content=words, MsgId=uuid.uuid4().int >> 65), **sealing)

    def pressed(self, message, label, user="Ops", fields=None, **sealing):
        assert message.key(label), f"no button says {label}"
        press = {"EventKey": message.key(label), "TaskId": message.card["task_id"], "ResponseCode": self._code(message)}
        return seal(self._from(user, MsgType="event", Event="template_card_event", **press | (fields or {})), **sealing)

    def say(self, words, user="Ops"):
        assert self.deliver(self.typed(words, user)) == 200

    def press(self, message, label, user="Ops", **fields):
        assert self.deliver(self.pressed(message, label, user, fields)) == 200

    def deliver(self, sealed):
        return self.call_back("POST", params=sealed.query, content=sealed.body).status_code

    def verify(self, sealed):
        return self.call_back("GET", params=sealed.query | {"echostr": sealed.ciphertext})

    def call_back(self, method, **options):
        self.connect().close()
        headers = {"Connection": "close", **options.pop("headers", {})}
        return self._client.request(method, f"http://127.0.0.1:{self.listen[1]}/wecom", headers=headers, **options)

    def connect(self):
        """Waits until dreambot listens."""

        def attempt():
            try:
                return socket.create_connection(self.listen, timeout=30)
            except ConnectionRefusedError:
                return None

        return eventually(attempt)

    def obey(self, request):
        if request.path == "/cgi-bin/gettoken":
            return self._token(request.query)
        if request.query.get("access_token") not in self.valid_tokens:
            raise Refusal(42001, "access_token expired")
        if request.path == "/cgi-bin/media/upload":
            return self._upload(request)
        if request.json["agentid"] != AGENT_ID:
            raise Refusal(40056, "invalid agentid")
        routes = {"/cgi-bin/message/send": self._send, "/cgi-bin/message/update_template_card": self._update}
        return routes[request.path](request.json)

    def _token(self, query):
        if query["corpid"] != CORP_ID:
            raise Refusal(40013, "invalid corpid")
        if query["corpsecret"] != SECRET:
            raise Refusal(40001, "invalid credential")
        self.tokens.append(token := f"admits-{len(self.tokens)}")
        self.valid_tokens.add(token)
        return {"access_token": token, "expires_in": self.token_seconds}

    def _send(self, body):
        user, kind = body["touser"].lower(), body["msgtype"]
        self.require(user != "@all" and "|" not in user, 40003, "one member at a time")
        self.require(kind in ("text", "template_card", "file"), 40008, f"{kind} would not show as written")
        if user not in self.members:
            raise Refusal(81013, "user & party & tag all invalid")
        if user in self.unlicensed:
            return {"unlicenseduser": user}
        self.admit(user, body)
        if kind == "template_card":
            self.check_new_card(body[kind])
            self.messages.append(message := Message(user, card=body[kind]))
            return {"invaliduser": "", "response_code": self._code(message)}
        if kind == "text":
            self.check_content(body[kind]["content"], 2048)
            self.messages.append(Message(user, text=body[kind]["content"]))
        else:
            self.messages.append(Message(user, file=self.media[body[kind]["media_id"]]))
        return {"invaliduser": ""}

    def _update(self, body):
        if self.update_errcode:
            raise Refusal(self.update_errcode, "arranged by the test")
        message = self.codes.pop(body["response_code"], None)
        self.require(message, 60140, "a response code is good once")
        self.require(body["userids"] == [message.chat], 81013, "another member's card")
        self.require(body["template_card"]["task_id"] == message.card["task_id"], 42014, "another card's task_id")
        self.check_card(body["template_card"])
        message.card = body["template_card"]

    def _upload(self, request):
        form = email.message_from_bytes(f"Content-Type: {request.headers['Content-Type']}\n\n".encode() + request.raw)
        [part] = form.get_payload()
        content = part.get_payload(decode=True)
        self.require(part.get_param("name", header="Content-Disposition") == "media", 44001, "no field named media")
        self.require(request.query["type"] == "file" and 5 < len(content) <= 20 << 20, 40006, "a file's size")
        self.media[media_id := uuid.uuid4().hex] = part.get_filename(), content
        return {"media_id": media_id}

    def _code(self, message):
        self.codes[code := uuid.uuid4().hex] = message
        return code

    def _from(self, user, **fields):
        sender = {"ToUserName": CORP_ID, "FromUserName": user, "CreateTime": next(self._seconds), "AgentID": AGENT_ID}
        return _xml(**sender | fields)


def seal(plaintext, *, token=TOKEN, aes_key=AES_KEY, corp_id=CORP_ID, seconds_ago=0):
    key, content = base64.b64decode(aes_key + "="), plaintext.encode()
    padder, encryptor = PKCS7(256).padder(), Cipher(algorithms.AES(key), modes.CBC(key[:16])).encryptor()
    framed = bytes(16) + len(content).to_bytes(4, "big") + content + corp_id.encode()
    ciphertext = encryptor.update(padder.update(framed) + padder.finalize()) + encryptor.finalize()
    return sign(base64.b64encode(ciphertext).decode(), token, str(int(time.time() - seconds_ago)))


def sign(ciphertext, token, timestamp):
    nonce = uuid.uuid4().hex[:10]
    signature = hashlib.sha1("".join(sorted([token, timestamp, nonce, ciphertext])).encode()).hexdigest()
    return Sealed({"msg_signature": signature, "timestamp": timestamp, "nonce": nonce}, ciphertext)


def _xml(**fields):
    return "<xml>" + "".join(f"<{name}><![CDATA[{value}]]></{name}>" for name, value in fields.items()) + "</xml>"
