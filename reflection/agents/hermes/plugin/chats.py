"""Who is in a conversation and where it works. Hermes says that only at a turn, so it is kept for the turn's calls."""

import os
import re
import sys
import threading
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from .portable import choosing

# As in `log/senders.py`, so that a person has the same id here and there.
UNATTENDED = ("cron", "subagent", "webhook", "msgraph_webhook", "homeassistant", "kanban")
LOCAL = ("cli", "tui", "desktop", "acp", "oneshot", "local")
PLATFORMS = {"wecom_callback": "wecom"}
TERMINAL = "terminal"

MAX_CHATS, MAX_PATHS, MAX_COMMAND_CHARS = 2000, 4, 2000
PATH_ARGUMENTS = ("workdir", "cwd", "path", "file_path")
PATH_IN_COMMAND = re.compile(
    r"""(?:\bcd|\s-C) +(?:"([^"]+)"|'([^']+)'|([^\s;&|)]+))|(?<![^\s='"(])(~?/[^\s;&|'")]+/[^\s;&|'")]*)"""
)


@dataclass
class Chat:
    person: str = ""  # empty unless one known person is in it
    folder: str = ""
    senders: set[str] = field(default_factory=set)
    conversation: choosing.Conversation = field(default_factory=choosing.Conversation)
    unanswered: str = ""  # the words of a message or call that could carry no lesson
    lock: threading.Lock = field(default_factory=threading.Lock)  # Hermes runs some calls side by side

    def begin_turn(self, platform: str, sender: str) -> None:
        if platform == "subagent":  # it has its parent's person and folder
            return
        self.senders.update([sender] if sender else [])
        self.person = _person(platform, sender) if len(self.senders) <= 1 else ""
        self.folder = _folder(platform)

    def paths_in(self, args: dict[str, Any]) -> list[str]:
        """Where a call works."""
        paths = [args[name] for name in PATH_ARGUMENTS if isinstance(args.get(name), str)]
        command = str(args.get("command") or args.get("code") or "")[:MAX_COMMAND_CHARS]
        paths += ["".join(groups) for groups in PATH_IN_COMMAND.findall(command)]
        paths = list(dict.fromkeys(paths))[:MAX_PATHS]
        return [f"{self.folder}/{path}" if self.folder and path[:1] not in "/~" else path for path in paths]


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
        return "" if started_by or "HERMES_KANBAN_TASK" in os.environ else TERMINAL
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
