"""Edits a file's lines and no other byte: its BOM, its line ends and a missing last newline all stay."""

import re
from codecs import BOM_UTF8
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any, NamedTuple

import jsonpatch

from reflection.errors import Refused
from reflection.wording import say

MAX_ALIGNED_LINES = 400  # past this, lining up two texts ignores their commonest lines, to stay quick


class NoLongerFits(Refused):
    """The text that an edit or an undo needs is not in the file as it is now."""


class FileLine(NamedTuple):
    text: str
    ending: str


class Hunk(NamedTuple):
    start: int
    removed: list[FileLine]
    added: list[FileLine]


class Stretch(NamedTuple):
    """Lines of an old text, and the lines of a new one that stand in their place."""

    old: range
    new: range
    is_same: bool


@dataclass(frozen=True)
class Document:
    raw: bytes

    @cached_property
    def source(self) -> str:
        try:
            return self.raw.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise Refused(say("edit.not_utf8")) from None

    @cached_property
    def line_end(self) -> str:
        """The commoner one."""
        return "\r\n" if 2 * self.raw.count(b"\r\n") > self.raw.count(b"\n") else "\n"

    @cached_property
    def lines(self) -> list[FileLine]:
        """The last is what follows the last break, usually nothing. Its ending is written only if a line follows it."""
        pieces = [*re.split(r"(\r?\n)", self.source), self.line_end]
        return list(map(FileLine, pieces[::2], pieces[1::2]))

    @cached_property
    def texts(self) -> list[str]:
        return [line.text for line in self.lines]

    @cached_property
    def text(self) -> str:
        """With `\\n` for every line end, as patches quote it."""
        return "\n".join(self.texts)

    def changed_by(self, hunks: list[Hunk]) -> "Document":
        lines: list[FileLine] = jsonpatch.apply_patch(list(self.lines), operations(hunks), in_place=True)
        source = "".join(line.text + line.ending for line in lines[:-1]) + (lines[-1].text if lines else "")
        bom = BOM_UTF8 if self.raw.startswith(BOM_UTF8) else b""
        try:
            return Document(bom + source.encode())
        except UnicodeEncodeError:  # JSON can spell half of a surrogate pair
            raise Refused(say("guard.invisible")) from None


def quoted_lines(document: Document, old: str) -> range:
    """The lines that hold `old`, which must occur exactly once."""
    start = document.text.find(old)
    if start < 0:
        raise NoLongerFits(say("edit.anchor_gone"))
    if document.text.find(old, start + 1) >= 0:
        raise NoLongerFits(say("edit.anchor_twice"))
    first = document.text.count("\n", 0, start)
    return range(first, first + old.count("\n") + 1)


def hunks_for(document: Document, old: str, new: str) -> list[Hunk]:
    """What replacing `old` with `new` does to the lines. With no `old`, `new` is added at the end."""
    if not old:
        end = len(document.lines) - 1 if document.texts[-1] == "" else len(document.lines)
        return [Hunk(end, [], [FileLine(text, document.line_end) for text in new.removesuffix("\n").split("\n")])]
    span = quoted_lines(document, old)
    quoted = document.lines[span.start : span.stop]
    before = [line.text for line in quoted]
    after = "\n".join(before).replace(old, new).split("\n")
    hunks = []
    for was, now, is_same in align(before, after):
        if not is_same:
            ending = quoted[max(was.stop - 1, 0)].ending  # of the last line replaced, or else of the one above
            added = [FileLine(after[index], ending) for index in now]
            hunks.append(Hunk(span.start + was.start, quoted[was.start : was.stop], added))
    return hunks


def operations(hunks: list[Hunk]) -> list[dict[str, Any]]:
    """RFC 6902 over the file's lines, last hunk first. Nothing is removed without a `test` that it is what we think."""
    steps: list[dict[str, Any]] = []
    for start, removed, added in reversed(hunks):
        for line in removed:
            steps += [{"op": "test", "path": f"/{start}", "value": line}, {"op": "remove", "path": f"/{start}"}]
        steps += [{"op": "add", "path": f"/{start + n}", "value": line} for n, line in enumerate(added)]
    return steps


def edit_between(before: Document, after: Document) -> tuple[str, str]:
    """A short quoted text and its replacement that turn one whole file into another."""

    def is_unique(quoted: str) -> bool:
        return bool(quoted.strip()) and before.text.find(quoted) == before.text.rfind(quoted)

    old, new = before.texts, after.texts
    head, tail = common_ends(old, new)
    # Lines that only go are quoted between their two breaks, so the edit fits whatever their neighbours are.
    alone = "\n".join(["", *old[head : len(old) - tail], ""])
    if head and tail and head + tail == len(new) and is_unique(alone):
        return alone, "\n"
    reach = 1
    while True:
        quoted, replacement = "\n".join(old[head : len(old) - tail]), new[head : len(new) - tail]
        if (is_unique(quoted) and replacement) or head == tail == 0:
            return quoted, "\n".join(replacement)
        head, tail, reach = max(head - reach, 0), max(tail - reach + 1, 0), reach * 2


def align(old: list[str], new: list[str]) -> list[Stretch]:
    """Lines two texts up, with their unchanged start and end set aside first."""
    head, tail = common_ends(old, new)
    old_end, new_end = len(old) - tail, len(new) - tail
    is_long = max(old_end, new_end) - head > MAX_ALIGNED_LINES
    matcher = SequenceMatcher(None, old[head:old_end], new[head:new_end], autojunk=is_long)
    middle = [
        Stretch(range(head + old_start, head + old_stop), range(head + new_start, head + new_stop), kind == "equal")
        for kind, old_start, old_stop, new_start, new_stop in matcher.get_opcodes()
    ]
    start, end = range(head), (range(old_end, len(old)), range(new_end, len(new)))
    return [Stretch(start, start, is_same=True), *middle, Stretch(*end, is_same=True)]


def common_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """How many lines, or characters, the two share at the start, and how many of the rest at the end."""
    shortest = min(len(old), len(new))
    head = next((n for n in range(shortest) if old[n] != new[n]), shortest)
    tail = next((n for n in range(shortest - head) if old[-1 - n] != new[-1 - n]), shortest - head)
    return head, tail
