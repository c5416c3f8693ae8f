"""What a hook remembers of a conversation until the next event: labels and checksums, and nothing that was said."""

import fcntl
import json
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .portable import choosing, stops, telling

FOLDER = "chats"
LABEL_SETS = ("met", "waived", "let_through")
KEEP_SECONDS = 30 * 86400


@contextmanager
def chat_of(folder: Path, session: str, parent: str) -> Iterator[tuple[telling.Chat, bool]]:
    """And whether it is new. It is locked meanwhile, since Claude Code runs some calls side by side."""
    (folder / FOLDER).mkdir(mode=0o700, exist_ok=True)
    with _path(folder, session).open("a+", encoding="utf-8") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.seek(0)
        known = _restored(file.read())
        chat = known or _begun_by(_path(folder, parent))
        try:
            yield chat, known is None
        finally:
            file.truncate(0)
            file.write(json.dumps([vars(chat.conversation), vars(chat.watch)], default=sorted))


def forget_old_chats(folder: Path) -> None:
    for path in (folder / FOLDER).iterdir():
        with suppress(OSError):
            if path.stat().st_mtime < time.time() - KEEP_SECONDS:
                path.unlink()


def _path(folder: Path, session: str) -> Path:
    return folder / FOLDER / re.sub(r"[^\w-]", "_", session)[:100]


def _begun_by(parents_file: Path) -> telling.Chat:
    """A subagent may do what its parent may."""
    chat = telling.Chat()
    with suppress(OSError):
        if parent := _restored(parents_file.read_text("utf-8")):
            chat.watch.met, chat.watch.waived = parent.watch.met, parent.watch.waived | parent.watch.let_through
    return chat


def _restored(text: str) -> telling.Chat | None:
    try:
        conversation, watch = json.loads(text)
    except ValueError:  # new, or torn by a crash
        return None
    chat = telling.Chat()
    chat.conversation = choosing.Conversation(**conversation)
    chat.watch.met, chat.watch.waived, chat.watch.let_through = (set(watch[name]) for name in LABEL_SETS)
    chat.watch.held = {label: stops.Held(*each) for label, each in watch["held"].items()}
    return chat
