"""Changes one file so that a crash at any point leaves it wholly old or wholly new, and the journal says which."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from reflection.errors import Refused
from reflection.files import disk
from reflection.files.backups import Backup, Backups
from reflection.files.disk import read_file, text_of
from reflection.records.patch import Target, Write
from reflection.store.patches import WriteTable
from reflection.wording import say


def digest(raw: bytes | None) -> str | None:
    return None if raw is None else hashlib.sha256(raw).hexdigest()


@dataclass(frozen=True)
class Writer:
    writes: WriteTable  # the journal
    backups: Backups

    def write(self, write: Write, target: Target, before: bytes | None, after: bytes | None) -> None:
        """Backs the file up and replaces it. `write` stays open in the journal, until the caller saves its patch."""
        real = _real_path(write)
        disk.expect_writable(real)
        write.id = max(self.writes.last_id(), self.backups.last_number()) + 1  # backups outlive a lost database
        write.kind = target.kind
        write.backup = Backup(write.id, write.patch, write.file_name, write.profile).file_name
        write.before, write.size_before = digest(before), len(before or b"")
        write.after, write.size_after = digest(after), len(after or b"")
        self.writes.open(write)
        if before is not None:
            disk.create(self._backup_path(write), before, private=True)
            disk.sync(self._backup_path(write).parent)
        if after is not None:
            like = None if before is None else real.stat()
            disk.create(_temporary(write), after, like, private=write.may_hold_keys or write.is_personal)
        if read_file(real) != before:  # an agent takes no lock on a skill
            raise Refused(say("write.raced"))
        if after is None:
            real.unlink()
        else:
            _temporary(write).replace(real)
        disk.sync(real.parent)

    def backup_of(self, write: Write) -> bytes | None:
        """The file as it was before the write, or None if there was none."""
        raw = read_file(self._backup_path(write)) if write.before else None
        if digest(raw) != write.before:
            raise Refused(say("write.bad_backup", number=write.id))
        return raw

    def has_happened(self, write: Write, target: Target) -> bool:
        """Whether an open write reached its file: by the hash, or if someone has edited it since, by its lines."""
        with suppress(OSError, Refused):
            if _temporary(write).exists():
                return False
            if (now := digest(read_file(_real_path(write)))) in (write.before, write.after):
                return now == write.after
        try:
            self.backup_of(write)
        except (OSError, Refused):  # it never got past the backup
            return False
        lines = set(text_of(Path(write.path)).split("\n"))
        added, removed = (set(filter(str.strip, side)) for side in (target.added, target.removed))
        holds_the_patch = added <= lines if added else removed.isdisjoint(lines)
        return holds_the_patch == (write.action == "apply")

    def clear_up(self, write: Write, roots: set[Path], *, has_happened: bool) -> None:
        """Removes what an open write left behind, and the empty folders between a deleted skill and its root."""
        with suppress(OSError):
            _temporary(write).unlink()
        if not has_happened:
            with suppress(OSError):
                self._backup_path(write).unlink()
        if (write.after if has_happened else write.before) is None:
            for folder in Path(write.path).parents:
                if folder not in roots and not roots.isdisjoint(folder.parents):
                    with suppress(OSError):
                        folder.rmdir()

    def _backup_path(self, write: Write) -> Path:
        if not write.may_hold_keys:
            return self.backups.folder / write.backup
        # It stays in the agent's home under its own name, by which the agent hides a `.env` from its model.
        path = Path(write.path)
        return path.parent / "backups" / f"dreambot-{write.at:.0f}-{write.id}" / path.name


def _real_path(write: Write) -> Path:
    return Path(os.path.realpath(write.path))


def _temporary(write: Write) -> Path:
    return _real_path(write).with_name(f".dreambot-{write.id}.tmp")
