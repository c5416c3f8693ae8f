"""What a WeCom route remembers. It is kept in the database, so a restart allows no replay and no second burst."""

import re
import time
from dataclasses import dataclass

from reflection.records.base import HOUR
from reflection.store.database import Database

CALLBACK_SECONDS = 900  # longer than a signed callback stays fresh
# WeCom allows a chat 30 and 1,000. The rest is kept for what cannot wait, such as the answer to a press.
PER_MINUTE, PER_HOUR = 26, 950

# Anyone may send these two, and what stands before them can only be the robot's name.
INTRODUCTION = re.compile(r"(?P<mention>@[^@/／]+?)\s+[/／](?:pair|help)\b[^@]*", re.IGNORECASE)
COMMAND_AFTER_MENTION = re.compile(r"@.+?\s(?P<command>[/／][A-Za-zＡ-Ｚａ-ｚ]+(?![A-Za-z/.]).*)", re.DOTALL)


@dataclass
class SeenCallbacks:
    """The callbacks of the last minutes, since WeCom may repeat one."""

    store: Database
    channel: str

    def is_new(self, key: str) -> bool:
        name, now = f"{self.channel} callbacks", time.time()
        seen = {known: at for known, at in self.store.fact(name, {}).items() if abs(now - at) < CALLBACK_SECONDS}
        if key in seen:
            return False
        self.store.set_fact(name, seen | {key: now})
        return True


@dataclass
class SendLimit:
    """How much each chat was sent of late. Past the limit, a self-built app's messages vanish without an error."""

    store: Database
    channel: str

    def count(self, chat: str) -> None:
        self.store.set_fact(f"{self.channel} sent {chat}", [*self._sent(chat, HOUR), time.time()])

    def is_reached(self, chat: str) -> bool:
        return len(self._sent(chat, 60)) >= PER_MINUTE or len(self._sent(chat, HOUR)) >= PER_HOUR

    def _sent(self, chat: str, seconds: float) -> list[float]:
        now = time.time()
        return [at for at in self.store.fact(f"{self.channel} sent {chat}", []) if now - seconds < at <= now]


@dataclass
class RobotName:
    """A group's messages hold `@Name`. The name may have spaces and no callback states it, so it is learnt."""

    store: Database

    def removed_from(self, words: str, *, is_group: bool) -> str:
        words = words.strip()
        if is_group and (introduction := INTRODUCTION.fullmatch(words)):
            self.store.set_fact("wecom_robot mention", introduction["mention"])
        if (mention := self.store.fact("wecom_robot mention")) and mention in words:
            before, _, after = words.partition(mention)
            return after if before.startswith("@") else before + after
        if match := COMMAND_AFTER_MENTION.fullmatch(words):
            return match["command"]
        return _without_likely_mention(words) if is_group else words


def _without_likely_mention(words: str) -> str:
    """Until the name is known, it ends at the narrow space that some clients put after it, or else at any space."""
    if words.startswith("@"):
        return re.sub(r"^(?:[^\u2005]+\u2005|\S+)", "", words)
    return words.rpartition("@")[0] or words
