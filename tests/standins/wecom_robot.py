"""WeCom's end of a smart robot's long connection, with the people who write to the robot."""

import base64
import hashlib
import json
import threading
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass

from websockets.exceptions import ConnectionClosed
from websockets.protocol import State
from websockets.sync.server import serve

from tests.standins.wecom import Chats, Message, Refusal, failure
from tests.world import eventually

BOT_ID, SECRET = "aibDreamer", "the-robots-own-words"
REPLY_TOKEN = "replywithoutasking"


@dataclass
class Origin:
    """What a callback's req_id may be used for."""

    chat: str
    at: float
    pressed: Message | None


class RobotServer(Chats):
    """A chat whose id begins with `wr` is a group."""

    def __init__(self):
        super().__init__()
        self.name = "Dream Bot 2"
        self.frames, self.spoken_in, self.takes_only_replies = [], set(), set()
        self.origins, self.uploads, self.media = {}, {}, {}
        self.socket, self.subscriptions, self.is_silent = None, 0, False
        self._server = serve(self._converse, "127.0.0.1", 0, ping_interval=None, close_timeout=0.1)
        self.url = f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()

    def settings(self, **changes):
        return {"bot_id": BOT_ID, "secret": SECRET, "url": self.url, "approvers": ["ops"]} | changes

    def bodies(self, command):
        return [frame.get("body") for frame in self.frames if frame["cmd"] == command]

    def say(self, words, user="ops", group=None, **more):
        """In a group, WeCom passes on only what mentions the robot."""
        content = f"@{self.name} {words}" if group and self.name not in words else words
        return self.post({"msgtype": "text", "text": {"content": content}, **more}, user, group)

    def post(self, body, user="ops", group=None):
        self.spoken_in.add(group or user)
        return self.call_back("aibot_msg_callback", body, user, group)

    def press(self, message, label, user="ops", *, task_id=None, seconds_ago=0):
        task_id = message.card["task_id"] if task_id is None else task_id
        press = {"card_type": "button_interaction", "event_key": message.key(label), "task_id": task_id}
        assert press["event_key"], f"no button says {label}"
        body = {"msgtype": "event", "event": {"eventtype": "template_card_event", "template_card_event": press}}
        group = message.chat if _is_group(message.chat) else None
        return self.call_back("aibot_event_callback", body, user, group, message, seconds_ago)

    def call_back(self, command, body, user, group=None, pressed=None, seconds_ago=0):
        req_id = uuid.uuid4().hex
        self.origins[req_id] = Origin(group or user, time.time() - seconds_ago, pressed)
        place = {"chattype": "group", "chatid": group} if group else {"chattype": "single"}
        about = {"msgid": uuid.uuid4().hex, "aibotid": BOT_ID, "from": {"userid": user}}
        about["response_url"] = f"https://wecom.invalid/response?response_code={REPLY_TOKEN}"
        frame = {"cmd": command, "headers": {"req_id": req_id}, "body": about | place | body}
        self.emit(frame)
        return frame

    def emit(self, frame):
        socket = eventually(self._open_socket)
        socket.send(frame if isinstance(frame, str | bytes) else json.dumps(frame))

    def evict(self):
        """As when another program subscribes. The old socket stays open."""
        body = {"msgid": "gone", "aibotid": BOT_ID, "msgtype": "event", "event": {"eventtype": "disconnected_event"}}
        self.emit({"cmd": "aibot_event_callback", "headers": {"req_id": "gone"}, "body": body})
        evicted, self.socket = self.socket, None
        return evicted

    def _open_socket(self):
        socket = self.socket
        return socket if socket and socket.state is State.OPEN else None

    def _converse(self, socket):
        with suppress(ConnectionClosed):
            for raw in socket:
                self.frames.append(frame := json.loads(raw))
                if self.is_silent and socket is self.socket:
                    continue
                try:
                    self.require(isinstance(raw, str), 40058, "a frame must be text")
                    reply = {"errcode": 0, "errmsg": "ok", **(self._obey(socket, frame) or {})}
                except Refusal as refusal:
                    reply = failure(refusal)
                if frame["cmd"] == "aibot_subscribe" and not reply["errcode"]:
                    self.socket, self.is_silent = socket, False
                    self.subscriptions += 1
                socket.send(json.dumps({"headers": frame["headers"], **reply}))

    def _obey(self, socket, frame):
        command, req_id, body = frame["cmd"], frame["headers"]["req_id"], frame.get("body")
        if command == "aibot_subscribe":
            if (body["bot_id"], body["secret"]) != (BOT_ID, SECRET):
                raise Refusal(853000, "invalid bot_id or secret")
            return None
        if command == "ping":
            return None
        if socket is not self.socket:
            raise Refusal(846609, "not subscribed")
        if command.startswith("aibot_respond"):
            self.require(req_id in self.origins, 846605, "an answer needs its callback's req_id")
            return getattr(self, f"_{command}")(body, self.origins[req_id])
        uses = sum(each["headers"]["req_id"] == req_id for each in self.frames)
        self.require(uses == 1 and req_id not in self.origins, 846605, "a req_id was used twice")
        return getattr(self, f"_{command}")(body)

    def _aibot_send_msg(self, body):
        chat = body["chatid"]
        self.require(":" not in chat, 93006, "a chatid has no prefix")
        self.require(body.get("chat_type") in (None, 2 if _is_group(chat) else 1), 93006, "the wrong chat_type")
        if chat not in self.spoken_in:
            raise Refusal(846607, "aibot send msg frequency limit exceeded")
        if chat in self.takes_only_replies:
            raise Refusal(600039, "not supported here")
        self._show(chat, body)

    def _aibot_respond_msg(self, body, origin):
        self.require(not origin.pressed, 846605, "an event takes no reply")
        self._show(origin.chat, body)

    def _aibot_respond_update_msg(self, body, origin):
        card = body["template_card"]
        self.require(origin.pressed and body["response_type"] == "update_template_card", 846605, "not a press")
        self.require(card["task_id"] == origin.pressed.card["task_id"], 42014, "another card's task_id")
        self.require("userids" not in body, 40058, "the others in a group would keep the old card")
        self.check_card(card)
        if time.time() - origin.at > 5:
            raise Refusal(846604, "too late")
        origin.pressed.card = card

    def _show(self, chat, body):
        kind = body["msgtype"]
        self.require(kind in ("markdown", "template_card", "file"), 40008, f"a robot cannot send {kind}")
        try:
            self.admit(chat, body)
        except Refusal as refusal:
            if refusal.code == 846609:
                self.socket = None
            raise
        if kind == "markdown":
            self.check_content(body[kind]["content"], 20480)
            self.messages.append(Message(chat, text=body[kind]["content"]))
        elif kind == "template_card":
            self.check_new_card(body[kind])
            self.messages.append(Message(chat, card=body[kind]))
        else:
            self.require(body[kind]["media_id"] in self.media, 40007, "no such media_id")
            self.messages.append(Message(chat, file=self.media[body[kind]["media_id"]]))

    def _aibot_upload_media_init(self, body):
        self.require(body["type"] == "file" and 5 <= body["total_size"] <= 20 << 20, 40006, "a file's size")
        self.require(1 <= body["total_chunks"] <= 100, 40058, "too many chunks")
        self.uploads[upload_id := uuid.uuid4().hex] = body | {"chunks": {}}
        return {"body": {"upload_id": upload_id}}

    def _aibot_upload_media_chunk(self, body):
        self.require(len(body["base64_data"]) <= 512 * 1024, 40058, "a chunk's size")
        self.uploads[body["upload_id"]]["chunks"][body["chunk_index"]] = base64.b64decode(body["base64_data"])

    def _aibot_upload_media_finish(self, body):
        upload = self.uploads.pop(body["upload_id"])
        self.require(list(upload["chunks"]) == list(range(upload["total_chunks"])), 40058, "chunks count from 0")
        content = b"".join(upload["chunks"].values())
        described = (upload["total_size"], upload["md5"])
        self.require((len(content), hashlib.md5(content).hexdigest()) == described, 40058, "not the file announced")
        self.media[media_id := uuid.uuid4().hex] = upload["filename"], content
        return {"body": {"media_id": media_id}}


def _is_group(chat):
    return chat.startswith("wr")
