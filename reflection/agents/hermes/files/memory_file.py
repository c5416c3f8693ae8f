"""USER.md and MEMORY.md. A patch quotes one whole entry, and replaces or removes it."""

import fcntl
import time
from collections.abc import Iterator, Set
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from reflection.agents.hermes.files import memory
from reflection.agents.hermes.homes import HermesHome
from reflection.errors import Refused
from reflection.files.base import FileKind
from reflection.files.changes import Change
from reflection.files.disk import hand_over
from reflection.files.editing import Document, NoLongerFits
from reflection.records.patch import Patch
from reflection.wording import say

LOCK_SECONDS = 2  # Hermes holds it for one write, and every other decision waits while we do


@dataclass(frozen=True)
class MemoryFile(FileKind):
    home: HermesHome

    def locate(self, path: Path) -> Path:
        for known in memory.paths_in(self.home):
            if known.name == path.name:
                return known
        raise Refused(say("guard.not_a_skill"))

    def change(self, patch: Patch, path: Path, raw: bytes | None) -> Change:
        if patch.is_restore:  # it may span entries
            return super().change(patch, path, raw)
        if "§" in patch.new_text.split("\n"):
            raise Refused(say("guard.one_entry"))
        return _with_entry(raw, patch.old_text_pattern, patch.new_text)

    def undo(self, patch: Patch, path: Path, change: Change, today: bytes | None, set_aside: Set[str]) -> bytes | None:
        """By entries, since Hermes rewrites the file often and a stray `§` would lock it out."""
        if today == change.result():
            return change.raw
        if patch.old_text_pattern in memory.entries_in(Document(today or b"").text):
            raise NoLongerFits(say("edit.edited_since"))
        own = "" if patch.new_text in memory.entries_in(change.before.text) else patch.new_text
        return _with_entry(today, own, patch.old_text_pattern).result()

    def check(self, path: Path, change: Change) -> None:
        self.check_length(path, change.raw, change.result())

    def check_length(self, path: Path, before: bytes | None, after: bytes | None) -> None:
        was, now = (len(Document(raw or b"").text.strip()) for raw in (before, after))
        if now > max(limit := memory.limit_of(self.home, path), was):
            raise Refused(say("guard.memory_full", name=path.name, limit=limit))

    @contextmanager
    def lock(self, path: Path) -> Iterator[None]:
        lock_file = path.with_name(f"{path.name}.lock")
        is_new = not lock_file.exists()
        with lock_file.open("a") as file:
            if is_new:
                hand_over(lock_file)
            deadline = time.monotonic() + LOCK_SECONDS
            while not _try_to_lock(file):
                if time.monotonic() > deadline:
                    raise Refused(say("memory.locked", path=lock_file))
                time.sleep(0.01)
            yield


def _try_to_lock(file: TextIO) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _with_entry(raw: bytes | None, old: str, new: str) -> Change:
    """Replaces the entry `old`. With no `old` it adds an entry, and with no `new` it removes one."""
    before = Document(raw or b"")
    pieces = before.text.rstrip("\n").split(memory.SEPARATOR) if before.text.strip() else []
    entries = [piece.strip() for piece in pieces]
    if old and old not in entries:
        raise NoLongerFits(say("edit.entry_gone"))
    place = entries.index(old) if old else len(pieces)
    pieces = [piece for piece in pieces if not old or piece.strip() != old]  # Hermes reads a repeat as the same entry
    pieces[place:place] = [new] if new and (new == old or new not in entries) else []
    ending = before.text[len(before.text.rstrip("\n")) :]
    return Change.to_text(raw or b"", memory.SEPARATOR.join(pieces) + ending)
