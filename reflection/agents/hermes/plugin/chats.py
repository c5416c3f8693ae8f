"""Who is in a conversation and where it works. Hermes says that only at a turn, so it is kept for the turn's calls."""

import os
import sys
import threading
from functools import lru_cache
from pathlib import Path

from .portable import book, telling

# As in `log/senders.py`, so that a person has the same id here and there.
UNATTENDED = ("cron", "subagent", "webhook", "msgraph_webhook", "homeassistant", "kanban")
LOCAL = ("cli", "tui", "desktop", "acp", "oneshot", "local")
PLATFORMS = {"wecom_callback": "wecom"}

MAX_CHATS = 2000


class Chat(telling.Chat):
    def __init__(self) -> None:
        super().__init__()
        self.senders: set[str] = set()
        self.is_new = True  # to this process. A conversation may be older, after a restart
        self.lock = threading.Lock()  # Hermes runs some calls side by side

    def begin_turn(self, platform: str, sender: str) -> None:
        if platform == "subagent":  # it has its parent's person and folder
            return
        self.senders.update([sender] if sender else [])
        self.person = _person(platform, sender) if len(self.senders) <= 1 else ""
        self.folder = _folder(platform)


@lru_cache(maxsize=MAX_CHATS)
def chat_of(session: str) -> Chat:
    """One that is new, or was forgotten, has no person."""
    return Chat()


def is_started_in_a_project(platform: str, folder: str) -> bool:
    """A person at a terminal chose that folder. A gateway has the same one for all its chats."""
    return platform in LOCAL and bool(folder) and Path(folder) != Path.home()


def _person(platform: str, sender: str) -> str:
    if platform in LOCAL:
        # A job, or the agent of some chat, can run `hermes` too.
        started_by = {_session("PLATFORM"), _session("SOURCE")} - {"", *LOCAL}
        return "" if started_by or "HERMES_KANBAN_TASK" in os.environ else book.TERMINAL
    if not platform or not sender or platform in UNATTENDED or _is_shared(sender):
        return ""
    return f"{PLATFORMS.get(platform, platform)}:{sender}"


def _is_shared(sender: str) -> bool:
    """A key reads `agent:PROFILE:PLATFORM:CHAT_TYPE:…`, and ends in the sender if a group gives each their own."""
    key = _session("KEY")
    if key.split(":")[3:4] == ["dm"]:
        return False
    return bool(_session("THREAD_ID")) or (bool(key) and not key.endswith(f":{sender}"))


def _session(name: str) -> str:
    get = getattr(sys.modules.get("gateway.session_context"), "get_session_env", os.getenv)
    return str(get(f"HERMES_SESSION_{name}", "") or "")


def _folder(platform: str) -> str:
    """The folder in which a gateway happened to start says nothing about its chats."""
    runtime = sys.modules.get("agent.runtime_cwd")
    given = getattr(runtime, "resolve_context_cwd", lambda: os.getenv("TERMINAL_CWD"))()
    try:
        return str(given or (Path.cwd() if platform in LOCAL else ""))
    except OSError:  # it has been deleted
        return ""
