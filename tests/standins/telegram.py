"""The Bot API, as far as dreambot uses it. It refuses what Telegram refuses, and keeps what each chat would show."""

import email
import html
import itertools
import json
import re
import threading
import time
from dataclasses import dataclass, field
from urllib.parse import parse_qsl

from tests.standins.http import Server

TOKEN = "7000000001:stand-in-token-that-is-never-a-real-one"
ME = {"id": 7000000001, "is_bot": True, "first_name": "Dreambot", "username": "our_dream_bot"}
OWNER, STRANGER = 1001, 666

PIECE = re.compile(
    r'<(?P<opens>b|pre|code)(?: class="language-\w+")?>|</(?P<closes>b|pre|code)>'
    r"|(?P<words>(?:[^<>&]|&(?:lt|gt|amp|quot|#\d+);)+)|(?P<bad>.)"
)
# What Telegram makes tappable outside code: an address, a mention, a hashtag or a command.
LIVE = re.compile(r"\w+://\S+|[\w-]+\.[^\W\d]{2,}|@\w+|#[^\W\d]\w*|(?<![\w/])/[A-Za-z]\w*(?![\w/])")


class Refusal(Exception):
    """Telegram's 400."""


@dataclass
class Message:
    chat: int
    id: int
    topic: int | None
    text: str = ""
    live: list = field(default_factory=list)
    buttons: dict = field(default_factory=dict)  # each label, with what a press sends
    file: bytes | None = None

    def button(self, word):
        return next((data for label, data in self.buttons.items() if word in label), None)


def failure(status, description, **parameters):
    return status, {"ok": False, "error_code": status, "description": description, "parameters": parameters}


class Telegram(Server):
    def __init__(self):
        super().__init__()
        self.messages, self.toasts, self.menu = [], {}, []
        self.faults = []  # requests that a correct client never makes
        self.updates, self.update_ids = [], itertools.count(5000)
        self.moved = {}  # the new id of each group that became a supergroup
        self.intercept = lambda method, given: None  # may return a whole response, or wait
        self._changed, self._is_open = threading.Condition(), True

    @property
    def settings(self):
        return {"token": TOKEN, "api_url": self.url, "approvers": [OWNER]}

    def __exit__(self, *details):
        with self._changed:
            self._is_open = False
            self._changed.notify_all()
        super().__exit__(*details)

    # What people do

    def type(self, words, user=OWNER, chat=None, topic=None, *, name="Ada", reply_to=None, age=0, **extra):
        message = _envelope(chat or user, 1, topic, age) | {"from": _person(user, name), "text": words} | extra
        if reply_to:
            quoted = _envelope(reply_to.chat, reply_to.id, topic)
            message["reply_to_message"] = quoted | {"from": ME, "text": reply_to.text}
        self.push(message=message)

    def edit_own(self, words):
        self.push(edited_message=_envelope(OWNER, 1) | {"from": _person(OWNER, "Ada"), "text": words})

    def press(self, card, data, user=OWNER, *, name="Ada", **changes):
        """`data` need not be on the card any more. Returns the id under which the toast will be."""
        assert data, f"no such button among {card.buttons}"
        press = {"id": f"press-{next(self.update_ids)}", "chat_instance": "1", "from": _person(user, name)}
        message = _envelope(card.chat, card.id, card.topic) | {"from": ME, "text": card.text} | changes
        self.push(callback_query=press | {"data": data, "message": message})
        return press["id"]

    def upgrade(self, group, supergroup, *, announced):
        self.moved[group] = supergroup
        if announced:
            self.push(message=_envelope(supergroup, 1) | {"migrate_from_chat_id": group})

    def push(self, **update):
        with self._changed:
            self.updates.append({"update_id": next(self.update_ids), **update})
            self._changed.notify_all()

    # What they see

    def shown(self, words="", chat=None):
        return [each for each in self.messages if words in each.text and chat in (None, each.chat)]

    def cards(self, button="", chat=None):
        return [each for each in self.shown(chat=chat) if each.button(button)]

    def calls(self, method):
        return [request for request in self.requests if request.path.endswith(f"/{method}")]

    # The API

    def respond(self, request):
        token, _, method = request.path.removeprefix("/bot").rpartition("/")
        if token != TOKEN:
            return failure(401, "Unauthorized")
        if len(request.raw) < int(request.headers.get("Content-Length", 0)):
            return failure(400, "Bad Request: the client hung up")
        given = _form(request)
        if response := self.intercept(method, given):
            return response
        if new_id := self.moved.get(int(given.get("chat_id", 0))):
            return failure(400, "Bad Request: group chat was upgraded to a supergroup chat", migrate_to_chat_id=new_id)
        try:
            with self._changed:
                return 200, {"ok": True, "result": getattr(self, f"_{method}")(given)}
        except Refusal as refusal:
            return failure(400, f"Bad Request: {refusal}")

    def _getMe(self, given):
        return ME

    def _deleteWebhook(self, given):
        self._require(given.get("drop_pending_updates") != "true", "presses made during a restart were dropped")
        return True

    def _setMyCommands(self, given):
        self.menu = json.loads(given["commands"])
        self._require(all(re.fullmatch("[a-z0-9_]{1,32}", each["command"]) for each in self.menu), "bad command")
        return True

    def _getUpdates(self, given):
        self._require("callback_query" in given.get("allowed_updates", ""), "allowed_updates was left to chance")
        self.updates = [each for each in self.updates if each["update_id"] >= int(given.get("offset", 0))]
        self._changed.wait_for(lambda: self.updates or not self._is_open, float(given.get("timeout", 0)))
        return self.updates[:100]

    def _sendMessage(self, given):
        return self._add(given, **self._content(given))

    def _sendDocument(self, given):
        return self._add(given, file=given["document"].encode())

    def _editMessageText(self, given):
        place, content = (int(given["chat_id"]), int(given["message_id"])), self._content(given)
        if not (message := next((each for each in self.messages if (each.chat, each.id) == place), None)):
            raise Refusal("message to edit not found")
        if (message.text, message.buttons) == (content["text"], content["buttons"]):
            raise Refusal("message is not modified: specified new message content and reply markup are the same")
        vars(message).update(content)
        return _envelope(*place)

    def _answerCallbackQuery(self, given):
        self._require(given["callback_query_id"] not in self.toasts, "query ID is invalid")
        self._require(_units(given.get("text", "")) <= 200, "MESSAGE_TOO_LONG")
        self.toasts[given["callback_query_id"]] = given.get("text", "")
        return True

    def _add(self, given, **content):
        """Each chat numbers its own messages."""
        chat, topic = int(given["chat_id"]), int(given.get("message_thread_id", 0)) or None
        self._require(topic != 1, "message thread not found")
        number = 1 + max((each.id for each in self.shown(chat=chat)), default=1)
        self.messages.append(Message(chat, number, topic, **content))
        return _envelope(chat, number, topic)

    def _content(self, given):
        self._require(json.loads(given.get("link_preview_options", "{}")).get("is_disabled"), "previews are on")
        self._require(given.get("parse_mode") == "HTML", "only HTML is understood here")
        text, prose = self._parse(given["text"])
        self._require(text.strip(), "message text is empty")
        self._require(_units(text) <= 4096 and len(given["text"].encode()) <= 32768, "message is too long")
        rows = json.loads(given.get("reply_markup", "{}")).get("inline_keyboard", [])
        buttons = {button["text"]: button["callback_data"] for row in rows for button in row}
        self._require(all(0 < len(data.encode()) <= 64 for data in buttons.values()), "BUTTON_DATA_INVALID")
        return {"text": text, "live": LIVE.findall(prose), "buttons": buttons}

    def _parse(self, markup):
        """The whole text, and the part of it that stands outside code."""
        text, prose, open_tags, entities = "", "", [], 0
        for piece in PIECE.finditer(markup):
            self._require(not piece["bad"], "can't parse entities: unescaped character or unsupported tag")
            if piece["opens"]:
                open_tags.append(piece["opens"])
                self._require(open_tags in (["b"], ["code"], ["pre"], ["pre", "code"]), "code cannot be nested")
                entities += 1
            elif piece["closes"]:
                self._require(open_tags and open_tags.pop() == piece["closes"], "can't parse entities: unmatched tag")
            else:
                text += html.unescape(piece["words"])
                prose += " " if "code" in open_tags else html.unescape(piece["words"])
        self._require(not open_tags, "can't parse entities: unclosed tag")
        self._require(entities <= 100, "formatting past the hundredth entity is ignored")
        return text, prose

    def _require(self, condition, complaint):
        if not condition:
            self.faults.append(complaint)
            raise Refusal(complaint)


def _form(request):
    kind = request.headers.get("Content-Type", "")
    if not kind.startswith("multipart/"):
        return dict(parse_qsl(request.raw.decode(), keep_blank_values=True))
    parts = email.message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + request.raw).get_payload()
    return {p.get_param("name", header="Content-Disposition"): p.get_payload(decode=True).decode() for p in parts}


def _envelope(chat, number, topic=None, age=0):
    where = {"chat": {"id": chat, "type": "private" if chat > 0 else "supergroup"}}
    in_topic = {"message_thread_id": topic, "is_topic_message": True} if topic else {}
    return {"message_id": number, "date": int(time.time() - age)} | where | in_topic


def _person(user, name):
    return {"id": user, "is_bot": False, "first_name": name}


def _units(words):
    return len(words.encode("utf-16-le")) // 2
