"""What differs from one kind of file to the next. docs/architecture.md lists what else a new kind needs."""

from abc import ABC, abstractmethod
from collections.abc import Set
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from reflection.agents.hermes.homes import Profile
from reflection.files.changes import Change
from reflection.records.patch import Patch, Write


class FileKind(ABC):
    published_as: str  # a patch's `kind` in JSON
    file_names: tuple[str, ...] = ()  # if such a file always has one of these names
    is_private = False  # a new one is for its owner's eyes only

    @abstractmethod
    def locate(self, profile: Profile, path: Path) -> Path:
        """Where the file is today, since it or the whole home may have moved. Refuses a file of another kind."""

    @abstractmethod
    def check(self, profile: Profile, path: Path, change: Change) -> None:
        """Refuses a change that breaks Hermes's rules for such a file."""

    def check_length(self, profile: Profile, path: Path, before: bytes | None, after: bytes | None) -> None:
        """Refuses a file that would be too long for Hermes. Unlike `check`, this is asked before an undo too."""
        return

    def change(self, patch: Patch, path: Path, raw: bytes | None) -> Change:
        """What the patch does to a file that holds `raw`."""
        return Change(raw, patch.old_text_pattern, patch.addition, patch.preamble, may_create=patch.type == "create")

    def undo(self, patch: Patch, path: Path, change: Change, today: bytes | None, set_aside: Set[str]) -> bytes | None:
        """Today's file without that change. `set_aside` are the lines that later patches took out."""
        return change.taken_out_of(today, set_aside)

    def lock(self, path: Path) -> AbstractContextManager[object]:
        """The lock that Hermes holds while it writes the file, if it takes one."""
        return nullcontext()

    def backup_path(self, write: Write, folder: Path) -> Path:
        """Where the file is kept as it was before that write. `folder` is dreambot's own."""
        return folder / write.backup

    def name_of(self, path: str | Path) -> str:
        """What people call the file."""
        return Path(path).name
