"""Keeps a block in the one file that its agent reads, when which file that is can change."""

import os
from dataclasses import dataclass
from pathlib import Path

from reflection.agents.instructions.block import Block
from reflection.files import disk


@dataclass(frozen=True)
class MovingBlock:
    """Each method may raise OSError or Refused."""

    path: Path
    name: str
    own_folder: Path

    @property
    def current(self) -> Block:
        return self._block_in(self.path)

    def write(self, text: str) -> None:
        """Also takes it out of the file that had it before. With no text, it is left in neither."""
        here = os.fsencode(os.path.realpath(self.path))
        before = disk.read_file(self._last_place)
        if before and os.path.realpath(before) != here:
            self._block_in(Path(os.fsdecode(before))).write("")
        if text and before != here:
            disk.replace_file(self._last_place, here)
        self.current.write(text)
        if not text:
            self._last_place.unlink(missing_ok=True)

    def _block_in(self, path: Path) -> Block:
        return Block(path, self.name, self.own_folder / "backups")

    @property
    def _last_place(self) -> Path:
        return self.own_folder / "block-file"
