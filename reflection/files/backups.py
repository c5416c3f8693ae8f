"""The backups folder. A file's name says all that is needed to restore it, so the folder can outlive the database."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

FILE_NAME = re.compile(r"(\d+)-(patch-\d+)-(.+?)(?:@([^@]+))?\.md")


class Backup(NamedTuple):
    number: int
    patch: str
    name: str  # of the skill or the file
    profile: str | None  # None if the file's name does not say

    @property
    def file_name(self) -> str:
        return f"{self.number:05}-{self.patch}-{self.name}{f'@{self.profile}' if self.profile else ''}.md"


@dataclass(frozen=True)
class Backups:
    folder: Path  # outside skills/, where an agent would take a copy for a second skill

    def every(self) -> list[Backup]:
        """The oldest first."""
        names = filter(None, (FILE_NAME.fullmatch(path.name) for path in self.folder.glob("*.md")))
        return sorted((Backup(int(name[1]), name[2], name[3], name[4]) for name in names), key=lambda each: each.number)

    def last_number(self) -> int:
        return max((backup.number for backup in self.every()), default=0)
