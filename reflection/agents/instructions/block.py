"""Our marked block in a file that is the owner's. To add it and take it out again leaves every other byte as it was."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from reflection.errors import Refused
from reflection.files import disk
from reflection.wording import say

MARKER = re.compile(rb"<!-- dreambot (begin|end) ([\w.-]+) -->")
ANY_BLOCK = re.compile(r"<!-- dreambot begin ([\w.-]+) -->.*?<!-- dreambot end \1 -->", re.S)


@dataclass(frozen=True)
class Block:
    path: Path
    name: str  # of the profile, since several agents may be linked to one file
    backups: Path

    def read(self) -> str:
        """Empty if it is not there. Raises OSError or Refused."""
        raw = disk.read_file(self.path) or b""
        span = self._span_in(raw)
        return raw[span].decode(errors="replace").replace("\r\n", "\n") if span else ""

    def write(self, text: str) -> None:
        """With no text, takes the block out. Raises OSError or Refused."""
        real = Path(os.path.realpath(self.path))
        before = disk.read_file(real)
        after = self._with(text, before or b"")
        if after == (before or b""):
            return
        disk.expect_writable(real)
        if before:
            disk.back_up(before, self.backups / self.path.name)
        if disk.read_file(real) != before:  # no agent takes a lock
            raise Refused(say("write.raced"))
        if after or self.path.is_symlink():
            disk.replace_file(real, after)
        else:
            real.unlink()

    def _with(self, text: str, raw: bytes) -> bytes:
        if text and b"\0" in raw:  # such as UTF-16, in which our bytes would be noise
            raise Refused(say("input.not_utf8", path=self.path))
        span = self._span_in(raw)
        newline = b"\r\n" if b"\r\n" in (raw[span] if span else raw) else b"\n"
        lines = [
            f"<!-- dreambot begin {self.name} -->",
            *_defused(text).split("\n"),
            f"<!-- dreambot end {self.name} -->",
        ]
        block = newline.join(line.encode(errors="replace") for line in lines)
        if not span:
            return raw + (newline if raw else b"") + block + newline if text else raw
        head, tail = raw[: span.start], raw[span.stop :]
        if text:
            return head + block + tail
        tail = tail.removeprefix(newline)
        is_all_that_parts_two_lines = tail and not head.endswith(2 * newline)
        return (head if is_all_that_parts_two_lines else head.removesuffix(newline)) + tail

    def _span_in(self, raw: bytes) -> slice | None:
        own = [marker for marker in MARKER.finditer(raw) if marker[2] == self.name.encode()]
        if own and [marker[1] for marker in own] != [b"begin", b"end"]:  # where the owner's text begins is not known
            raise Refused(say("agent.torn_block", path=self.path))
        return slice(own[0].start(), own[1].end()) if own else None


def without_blocks(text: str) -> str:
    return ANY_BLOCK.sub("", text).strip()


def _defused(text: str) -> str:
    return text.replace("<!-- dreambot", "<!--dreambot")
