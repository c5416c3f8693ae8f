"""Edits a file's lines and no other byte: its BOM, its line ends and a missing last newline all stay."""

import re
from codecs import BOM_UTF8
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any, NamedTuple

import jsonpatch

from reflection.errors import Refused
from reflection.wording import say

LINE = re.compile(r"(\r?\n)((?:[^\r\n]|\r(?!\n))*+)")
MAX_ALIGNED_LINES = 2000  # past this, lining up two texts ignores their commonest lines, to stay quick


class NoLongerFits(Refused):
    """The text that an edit or an undo needs is not in the file as it is now."""


class Line(NamedTuple):
    """The break comes before the text, so adding a last line changes no other."""

    opening: str
    text: str


class Hunk(NamedTuple):
    start: int
    removed: list[Line]
    added: list[Line]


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
        return "\r\n" if 2 * self.raw.count(b"\r\n") > self.raw.count(b"\n") else "\n"

    @cached_property
    def lines(self) -> list[Line]:
        return [Line(*match) for match in LINE.findall(self.line_end + self.source)]

    @cached_property
    def texts(self) -> list[str]:
        return [line.text for line in self.lines]

    @cached_property
    def text(self) -> str:
        """With `\\n` for every line end, as patches quote it."""
        return "\n".join(self.texts)

    def changed_by(self, hunks: list[Hunk]) -> "Document":
        lines: list[Line] = jsonpatch.apply_patch(list(self.lines), operations(hunks), in_place=True)
        source = "".join(line.opening + line.text for line in lines).removeprefix(lines[0].opening) if lines else ""
        return Document((BOM_UTF8 if self.raw.startswith(BOM_UTF8) else b"") + source.encode())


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
    lines = document.lines
    if not old:
        ends_with_a_break = lines[-1].text == ""
        added = [Line(document.line_end, text) for text in new.removesuffix("\n").split("\n")]
        return [Hunk(len(lines) - ends_with_a_break, [], added)]
    span = quoted_lines(document, old)
    before = document.texts[span.start : span.stop]
    after = "\n".join(before).replace(old, new).split("\n")
    opening = lines[span[-1]].opening
    return [
        Hunk(span.start + i, lines[span.start + i : span.start + j], [Line(opening, text) for text in after[k:m]])
        for kind, i, j, k, m in _align(before, after)
        if kind != "equal"
    ]


def operations(hunks: list[Hunk]) -> list[dict[str, Any]]:
    """RFC 6902 over the file's lines, last hunk first. Nothing is removed without a `test` that it is what we think."""
    steps: list[dict[str, Any]] = []
    for start, removed, added in reversed(hunks):
        for line in removed:
            steps += [{"op": "test", "path": f"/{start}", "value": line}, {"op": "remove", "path": f"/{start}"}]
        steps += [{"op": "add", "path": f"/{start + n}", "value": line} for n, line in enumerate(added)]
    return steps


def reverted(original: Document, hunks: list[Hunk], today: Document) -> Document:
    """Takes hunks that were made to `original` out of today's file, leaving every other edit made since."""
    patched = original.changed_by(hunks)
    if today.raw == patched.raw:
        return original
    places = {
        i + n: k + n for kind, i, j, k, _ in _align(patched.texts, today.texts) if kind == "equal" for n in range(j - i)
    }
    inverse: list[Hunk] = []
    shift = 0
    for start, removed, added in hunks:
        if today.line_end != patched.line_end:
            removed = [Line(today.line_end, line.text) for line in removed]
        own = range(start + shift, start + shift + len(added))
        shift += len(added) - len(removed)
        found = _find(patched.texts, own, today.texts, places)
        inverse.append(Hunk(found[0] if found else _gap(own.start, places), [], removed))
        inverse += [Hunk(index, [today.lines[index]], []) for index in found]
    return today.changed_by(sorted(inverse, key=lambda hunk: (hunk.start, len(hunk.removed))))


def edit_between(before: Document, after: Document) -> tuple[str, str]:
    """The smallest quoted text and its replacement that turn one whole file into another."""
    old, new = before.texts, after.texts
    head, tail = _common_ends(old, new)
    reach = 1
    while True:
        quoted = "\n".join(old[head : len(old) - tail])
        is_unique = quoted.strip() and before.text.find(quoted) == before.text.rfind(quoted)
        if (is_unique and head + tail < len(new)) or head == tail == 0:
            return quoted, "\n".join(new[head : len(new) - tail])
        head, tail, reach = max(head - reach, 0), max(tail - reach + 1, 0), reach * 2


def _find(patched: list[str], own: range, today: list[str], places: dict[int, int]) -> list[int]:
    """Where a hunk's added lines are today: as one unmistakable block, or else wherever the two texts line up."""
    block = patched[own.start : own.stop]
    if any(text.strip() for text in block) and len(_starts(block, patched)) == 1 == len(
        starts := _starts(block, today)
    ):
        return list(range(starts[0], starts[0] + len(block)))
    if any(index not in places for index in own):
        raise NoLongerFits(say("edit.edited_since"))
    return [places[index] for index in own]


def _gap(index: int, places: dict[int, int]) -> int:
    """Where lines that were only removed go back: beside whichever neighbour is still there."""
    if index - 1 in places:
        return places[index - 1] + 1
    if index in places:
        return places[index]
    raise NoLongerFits(say("edit.edited_since"))


def _starts(block: list[str], texts: list[str]) -> list[int]:
    return [
        index for index, text in enumerate(texts) if text == block[0] and texts[index : index + len(block)] == block
    ]


def _align(old: list[str], new: list[str]) -> list[tuple[str, int, int, int, int]]:
    """difflib's opcodes, with the unchanged start and end set aside first."""
    head, tail = _common_ends(old, new)
    old_end, new_end = len(old) - tail, len(new) - tail
    is_long = max(old_end, new_end) - head > MAX_ALIGNED_LINES
    middle = SequenceMatcher(None, old[head:old_end], new[head:new_end], autojunk=is_long).get_opcodes()
    shifted = [(kind, head + i, head + j, head + k, head + m) for kind, i, j, k, m in middle]
    return [("equal", 0, head, 0, head), *shifted, ("equal", old_end, len(old), new_end, len(new))]


def _common_ends(old: list[str], new: list[str]) -> tuple[int, int]:
    shortest = min(len(old), len(new))
    head = next((n for n in range(shortest) if old[n] != new[n]), shortest)
    return head, next((n for n in range(shortest - head) if old[-1 - n] != new[-1 - n]), shortest - head)
