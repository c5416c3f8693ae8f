"""A project's AGENTS.md or CLAUDE.md. It is in the owner's repository, so it is changed only when they ask."""

import os
from pathlib import Path

from reflection.errors import Refused
from reflection.files.base import FileKind
from reflection.files.changes import Change
from reflection.wording import say

NAMES = ("AGENTS.md", "CLAUDE.md")


class ProjectFile(FileKind):
    def locate(self, path: Path) -> Path:
        real = Path(os.path.realpath(path))  # a repository can bring a link to anywhere
        is_inside = path.parent.is_dir() and real.is_relative_to(os.path.realpath(path.parent))
        if not (path.name in NAMES and real.suffix == ".md" and is_inside):
            raise Refused(say("share.not_that_file"))
        return path

    def check(self, path: Path, change: Change) -> None:
        """Any Markdown will do."""
