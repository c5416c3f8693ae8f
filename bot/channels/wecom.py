"""What the three WeCom routes share: their errors, their cards and their limits in bytes."""

import re
import secrets
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bot.channels.base import TryLater, Undeliverable
from bot.posts import Block, Post, pages, text
from reflection.store.database import Database
from reflection.wording import can_say, say

Body = dict[str, Any]
Part = Body | Path

BREAK = "\u200b"  # invisible, and enough to keep WeCom from acting on what it splits
REMEMBER_SECONDS = 900
STYLES = {"success": 1, "danger": 3, None: 2}
# These concern one message or one recipient. Any other failure concerns the route, and posts wait until it is mended.
ABOUT_THE_MESSAGE = {
    40008,
    40016,
    40058,
    42014,
    42038,
    42039,
    42045,
    43012,
    45002,
    60140,
    81013,
    93006,
    600039,
    846604,
    846605,
}


@dataclass
class Recent:
    """The callbacks of the last minutes, which WeCom may deliver again. Stored, so a restart allows no replay."""

    notes: Database
    channel: str

    def is_new(self, key: str) -> bool:
        name, now = f"{self.channel} callbacks", time.time()
        seen = {known: at for known, at in self.notes.note(name, {}).items() if at > now - REMEMBER_SECONDS}
        if key in seen:
            return False
        self.notes.set_note(name, seen | {key: now})
        return True


def succeeded(reply: Body) -> Body:
    """An errcode inside HTTP 200 is a failure like any other."""
    if not (code := reply.get("errcode")):
        return reply
    wording = f"wecom.{code}" if can_say(f"wecom.{code}") else "wecom.other"
    detail = re.sub(r",? more info at \S+|,? hint: \[[^]]*\]", "", str(reply.get("errmsg", "")))[:200]
    reason = say("wecom.error", code=code, advice=say(wording, detail=detail))
    raise Undeliverable(reason) if code in ABOUT_THE_MESSAGE else TryLater(reason)


def card(post: Post, task_id: str = "") -> Body:
    """A card holds little text, so all else goes in the message before it. A task id is never used twice."""
    return {
        "card_type": "button_interaction",
        "task_id": task_id or f"dream-{secrets.token_hex(12)}",
        "main_title": {"title": _cut(post.title, 26)},
        "sub_title_text": _cut(post.footer or say("wecom.see_above"), 112),
        "button_list": [
            {"text": each.label, "style": STYLES[each.style], "key": each.command} for each in post.every_button
        ],
    }


def typed_twins(button_card: Body) -> str:
    """For a chat that cannot show the card."""
    twins = [f"{button['text']}: {button['key']}" for button in button_card["button_list"]]
    return "\n".join([say("wecom.type_instead"), *twins])


def plain_texts(blocks: list[Block], limit: int) -> list[str]:
    """For `text` messages, which render links and mentions and have no way to quote."""

    def inert(block: Block) -> Block:
        words = re.sub(r"<(?=[@/A-Za-z])", f"<{BREAK}", block.text)
        if block.kind in ("quote", "diff"):
            words = re.sub(r"(?i):(?=//)|www(?=\.)|@(?=\w)", rf"\g<0>{BREAK}", words)
        return text(words)

    return ["\n".join(block.text for block in page) for page in pages([*map(inert, blocks)], limit, size_in_bytes)]


def size_in_bytes(words: str) -> int:
    return len(words.encode())


def _cut(words: str, limit: int) -> str:
    return words if len(words) <= limit else words[: limit - 1] + "…"
