"""Our marked block in a file that is the owner's. To add it and take it out again leaves every other byte as it was.

A block brings one line end before it and one after. Only in a file that we make has it none before it, so such a file
can be told from one that the owner had left empty.
"""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from reflection.errors import Refused
from reflection.files import disk
from reflection.wording import say

MARKER = re.compile(rb"<!-- dreambot (begin|end) ([\w.-]+) -->")
LINE_ENDS = (b"\n", b"\r\n")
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

    def chars_around(self) -> int:
        """How long the file is without this block. Raises OSError or Refused."""
        raw = disk.read_file(self.path) or b""
        span = self._span_in(raw) or slice(0, 0)
        return len((raw[: span.start] + raw[span.stop :]).decode(errors="replace"))

    def write(self, text: str) -> None:
        """With no text, takes the block out. Raises OSError or Refused."""
        real = Path(os.path.realpath(self.path))
        before = disk.read_file(real)
        after = self._with(text, before) if text else self._without(before)
        if after == before:
            return
        disk.expect_writable(real)
        if before:
            disk.back_up(before, self.backups / self.path.name)
        if disk.read_file(real) != before:  # no agent takes a lock
            raise Refused(say("write.raced"))
        if after is None and not self.path.is_symlink():
            real.unlink()
        else:
            disk.replace_file(real, after or b"")

    def _with(self, text: str, raw: bytes | None) -> bytes:
        if raw is None:
            return self._marked(text, b"\n") + b"\n"
        if b"\0" in raw:  # such as UTF-16, in which our bytes would be noise
            raise Refused(say("input.not_utf8", path=self.path))
        if span := self._span_in(raw):
            return raw[: span.start] + self._marked(text, _line_end_in(raw[span])) + raw[span.stop :]
        newline = _line_end_in(raw)
        return raw + newline + self._marked(text, newline) + newline

    def _without(self, raw: bytes | None) -> bytes | None:
        """None if there is to be no file."""
        if not raw or not (span := self._span_in(raw)):
            return raw
        newline = _line_end_in(raw[span])
        head, tail = raw[: span.start], raw[span.stop :].removeprefix(newline)
        if not head:  # we made the file, and a block that follows now begins it
            rest = tail.removeprefix(newline)
            return rest if MARKER.match(rest) else tail or None
        owners = head.removesuffix(newline)
        would_join_two_lines = owners and tail and not owners.endswith(LINE_ENDS) and not tail.startswith(LINE_ENDS)
        return head + tail if would_join_two_lines else owners + tail

    def _marked(self, text: str, newline: bytes) -> bytes:
        begin, end = (f"<!-- dreambot {edge} {self.name} -->" for edge in ("begin", "end"))
        return newline.join(line.encode(errors="replace") for line in [begin, *_defused(text).split("\n"), end])

    def _span_in(self, raw: bytes) -> slice | None:
        own = [marker for marker in MARKER.finditer(raw) if marker[2] == self.name.encode()]
        if own and [marker[1] for marker in own] != [b"begin", b"end"]:  # where the owner's text begins is not known
            raise Refused(say("agent.torn_block", path=self.path))
        return slice(own[0].start(), own[1].end()) if own else None


def without_blocks(text: str) -> str:
    return ANY_BLOCK.sub("", text).strip()


def _line_end_in(raw: bytes) -> bytes:
    return b"\r\n" if b"\r\n" in raw else b"\n"


def _defused(text: str) -> str:
    return text.replace("<!-- dreambot", "<!--dreambot")
