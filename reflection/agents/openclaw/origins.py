"""Where a session's messages come from. The database says so beside each; for files, `sessions.json` does."""

import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from reflection.agents.logs.rows import Row, part, word
from reflection.json_text import parse_json

INDEX = "sessions.json"
UNATTENDED_KEY = re.compile(r"(?:^|:)(?:subagent|cron|hook):")
# Any other key names a group, a sender or a program that calls the gateway.
LOCAL_KEY = re.compile(r"(?:agent:[^:]+:)?(?:[^:]+|(?:explicit|webchat|cli|tui):[^:]+)")
LOCAL_CHANNELS = ("", "webchat", "cli", "tui")


class Origin(NamedTuple):
    key: str = ""  # empty if it is not known, and then anyone may have written there
    channel: str = ""

    @property
    def is_unattended(self) -> bool:
        return bool(UNATTENDED_KEY.search(self.key))

    @property
    def is_local(self) -> bool:
        return bool(LOCAL_KEY.fullmatch(self.key)) and self.channel in LOCAL_CHANNELS


def origin_of(log: Path) -> Origin:
    """Not known for a session that has left the index, as one does when it is reset."""
    index, session = log.with_name(INDEX), log.name.partition(".")[0].partition("-topic-")[0]
    with suppress(OSError):
        return _origins_in(index, index.stat().st_mtime_ns).get(session, Origin())
    return Origin()


@lru_cache(maxsize=4)
def _origins_in(index: Path, changed: int) -> dict[str, Origin]:
    """By session. Of two keys for one session, the one that is not local counts."""
    entries = parse_json(index.read_bytes())
    found: dict[str, Origin] = {}
    for key in entries if isinstance(entries, dict) else ():
        entry = part(entries, key)
        session = word(entry, "sessionId")
        if session not in found or found[session].is_local:
            found[session] = Origin(key, _channel_in(entry))
    return found


def _channel_in(entry: Row) -> str:
    """Direct chats share one session, whose entry may name several. A chat's counts before a local one."""
    named = (
        word(entry, "channel"),
        word(entry, "lastChannel"),
        word(part(entry, "deliveryContext"), "channel"),
        word(part(entry, "origin"), "provider"),
    )
    return next((channel for channel in named if channel not in LOCAL_CHANNELS), "")
