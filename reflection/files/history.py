"""What patches have done to each skill, from the journal."""

from dataclasses import dataclass, field
from pathlib import Path

from reflection.engine import Engine
from reflection.records.patch import Write


@dataclass(frozen=True)
class SkillHistory:
    path: str
    profile: str
    writes: list[Write] = field(default_factory=list)  # the oldest first

    @property
    def skill(self) -> str:
        return Path(self.path).parent.name

    @property
    def size(self) -> int:
        """In bytes, after the last write."""
        return self.writes[-1].size_after

    @property
    def from_patches(self) -> int:
        """Its growth, less any hand edits between two writes."""
        return sum(write.growth for write in self.writes)


def histories(engine: Engine) -> list[SkillHistory]:
    files: dict[str, SkillHistory] = {}
    for write in engine.store.writes():
        if write.path not in files:
            files[write.path] = SkillHistory(write.path, engine.store.patch(write.patch).target_at(write.path).profile)
        files[write.path].writes.append(write)
    return list(files.values())
