"""What differs from one kind of file to the next. Each profile has a `FileKind` for every kind that it can change."""

from abc import ABC, abstractmethod
from collections.abc import Set
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from reflection.files.changes import Change
from reflection.records.patch import Patch


class FileKind(ABC):
    @abstractmethod
    def locate(self, path: Path) -> Path:
        """Where the file is today, since it or the whole home may have moved. Refuses a file of another kind."""

    @abstractmethod
    def check(self, path: Path, change: Change) -> None:
        """Refuses a change that breaks the agent's rules for such a file."""

    def check_length(self, path: Path, before: bytes | None, after: bytes | None) -> None:
        """Refuses a file that would be too long for the agent. Unlike `check`, this is asked before an undo too."""
        return

    def change(self, patch: Patch, path: Path, raw: bytes | None) -> Change:
        """What the patch does to a file that holds `raw`."""
        return Change(raw, patch.old_text_pattern, patch.addition, patch.preamble, may_create=patch.type == "create")

    def undo(self, patch: Patch, path: Path, change: Change, today: bytes | None, set_aside: Set[str]) -> bytes | None:
        """Today's file without that change. `set_aside` are the lines that later patches took out."""
        return change.taken_out_of(today, set_aside)

    def lock(self, path: Path) -> AbstractContextManager[object]:
        """The lock that the agent holds while it writes the file, if it takes one."""
        return nullcontext()
