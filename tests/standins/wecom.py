"""What the WeCom stand-ins share: the rules for cards, the limit on messages, and chats to look at."""

import re
import time
from dataclasses import dataclass, field

from tests.world import eventually


class Refusal(Exception):
    def __init__(self, code, why=""):
        self.code, self.why = code, why


@dataclass
class Message:
    """One message in a chat. A card is changed in place, as it is on a phone."""

    chat: str
    text: str = ""
    card: dict | None = None
    file: tuple | None = None  # its name and content
    at: float = field(default_factory=time.time)

    @property
    def title(self):
        return self.card["main_title"]["title"]

    @property
    def state(self):
        return self.card["sub_title_text"]

    def key(self, label):
        return next((button["key"] for button in self.card["button_list"] if label in button["text"]), None)


class Chats:
    """`violations` lists each rule that the client broke; the refusals that a test arranges are not among them."""

    def __init__(self):
        self.messages, self.violations, self.task_ids = [], [], set()
        self.refuse = lambda chat, body: None  # may return an errcode

    def require(self, condition, code, rule):
        if not condition:
            self.violations.append(rule)
            raise Refusal(code, rule)

    def refuse_next(self, *codes):
        left = list(codes)
        self.refuse = lambda chat, body: left.pop(0) if left else None

    def admit(self, chat, body, per_minute=30):
        if code := self.refuse(chat, body):
            raise Refusal(code, "arranged by the test")
        ages = [time.time() - message.at for message in self.messages if message.chat == chat]
        self.require(sum(age < 60 for age in ages) < per_minute, 45009, "too many messages in a minute")
        self.require(sum(age < 3600 for age in ages) < 1000, 45009, "too many messages in an hour")

    def check_content(self, content, limit):
        self.require(content.strip(), 44004, "empty content")
        self.require(len(content.encode()) <= limit, 40058, f"more than {limit} bytes")

    def check_card(self, card):
        buttons = card.get("button_list", [])
        keys = [button["key"] for button in buttons]
        self.require(card["card_type"] == "button_interaction", 42045, "no other type goes without a card_action")
        self.require(re.fullmatch(r"[0-9A-Za-z_@-]{1,128}", card["task_id"]), 42014, "malformed task_id")
        self.require(1 <= len(buttons) <= 6, 40016, "a card has 1 to 6 buttons")
        self.require(len(set(keys)) == len(keys), 42039, "two buttons share a key")
        self.require(all(0 < len(key.encode()) <= 1024 for key in keys), 42039, "a key's length")
        self.require(all(button["style"] in (1, 2, 3, 4) for button in buttons), 40058, "a button's style")
        self.require(all(0 < len(button["text"]) <= 10 for button in buttons), 42038, "a label would be cut")
        self.require(0 < len(card["main_title"]["title"]) <= 26, 40058, "the title would be cut")
        self.require(len(card.get("sub_title_text", "")) <= 112, 40058, "the subtitle would be cut")

    def check_new_card(self, card):
        self.check_card(card)
        self.require(card["task_id"] not in self.task_ids, 42014, "a task_id was used twice")
        self.task_ids.add(card["task_id"])

    def texts(self, chat=None):
        return [message.text for message in self.messages if message.text and chat in (None, message.chat)]

    def cards(self, chat=None):
        return [message for message in self.messages if message.card and chat in (None, message.chat)]

    def text_with(self, words, chat=None):
        """Waits for a message that holds the words."""
        return eventually(lambda: next((text for text in self.texts(chat) if words in text), None))

    def card_with(self, label, chat=None):
        """Waits for a card that has such a button."""
        return eventually(lambda: next((card for card in self.cards(chat) if card.key(label)), None))

    def file(self):
        return eventually(lambda: next((message.file for message in self.messages if message.file), None))


def failure(refusal):
    return {"errcode": refusal.code, "errmsg": f"{refusal.why}, hint: [17], more info at https://wecom.invalid/e"}
