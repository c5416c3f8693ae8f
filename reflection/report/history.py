"""What patches have done to each file, from the journal."""

from dataclasses import dataclass, field

from reflection.records.patch import Write
from reflection.store import Store


@dataclass(frozen=True)
class FileHistory:
    path: str
    name: str  # of the skill or the file
    profile: str
    writes: list[Write] = field(default_factory=list)  # the oldest first

    @property
    def size(self) -> int:
        """In bytes, after the last write."""
        return self.writes[-1].size_after

    @property
    def from_patches(self) -> int:
        """Its growth, less any hand edits between two writes."""
        return sum(write.growth for write in self.writes)


def histories(store: Store) -> list[FileHistory]:
    files: dict[str, FileHistory] = {}
    for write in store.writes.finished():
        if write.path not in files:
            files[write.path] = FileHistory(write.path, write.file_name, write.profile)
        files[write.path].writes.append(write)
    return list(files.values())
