"""Takes an edit out of a file that has been edited again since."""

from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property

from reflection.errors import Refused
from reflection.files.editing import Document, FileLine, Hunk, NoLongerFits, Stretch, align
from reflection.wording import say


def reverted(original: Document, hunks: list[Hunk], today: Document, set_aside: Set[str] = frozenset()) -> Document:
    """Today's file without the hunks that were made to `original`. Every other edit stays.

    `set_aside` are the lines that other patches took out, and that their undo would bring back.
    """
    patched = original.changed_by(hunks)
    if today.raw == patched.raw:
        return original
    since = _Since(patched.texts, today.texts)
    was_converted = {line.ending for line in patched.lines}.isdisjoint(line.ending for line in today.lines)
    inverse: list[Hunk] = []
    own: list[int] = []
    shift = 0
    for start, removed, added in hunks:
        found = since.find(range(start + shift, start + shift + len(added)))
        place = found[0] if found else since.gap(start + shift, [line.text for line in removed], set_aside)
        restored = [FileLine(line.text, today.line_end) for line in removed] if was_converted else removed
        inverse.append(Hunk(place, [], restored))
        own += found
        shift += len(added) - len(removed)
    if len(set(own)) < len(own):
        raise NoLongerFits(say("edit.edited_since"))
    inverse += [Hunk(index, [today.lines[index]], []) for index in own]
    return today.changed_by(sorted(inverse, key=lambda hunk: hunk.start))


@dataclass(frozen=True)
class _Since:
    """How the lines of the file have moved since the patch was applied."""

    then: list[str]
    today: list[str]

    @cached_property
    def stretches(self) -> list[Stretch]:
        return align(self.then, self.today)

    @cached_property
    def places(self) -> dict[int, int]:
        """Where each unchanged line is today."""
        same = [stretch for stretch in self.stretches if stretch.is_same]
        return {old: new for stretch in same for old, new in zip(stretch.old, stretch.new, strict=True)}

    def find(self, lines: range) -> list[int]:
        """Where these lines are today: as one unmistakable block, or else wherever the two texts line up."""
        block = self.then[lines.start : lines.stop]
        starts = _starts(block, self.today)
        if len(starts) == 1 and len(_starts(block, self.then)) == 1:
            return list(range(starts[0], starts[0] + len(block)))
        if any(index not in self.places for index in lines):
            raise NoLongerFits(say("edit.edited_since"))
        return [self.places[index] for index in lines]

    def gap(self, index: int, block: list[str], set_aside: Set[str]) -> int:
        """Where a block goes back that stood just before line `index`."""
        if len(_starts(block, self.today)) > len(_starts(block, self.then)):  # someone has put it back already
            raise NoLongerFits(say("edit.edited_since"))
        lost = [self.then[n] for n in (index - 1, index) if 0 <= n < len(self.then) and n not in self.places]
        if not set_aside.isdisjoint(lost):  # the two undos could not agree on whose lines come first
            raise Refused(say("edit.later_patch"))
        if index - 1 in self.places:
            return self.places[index - 1] + 1
        if index in self.places:
            return self.places[index]
        for old, new, _ in self.stretches:
            if index in old and not new:  # both neighbours were deleted
                return new.start
            if index in old and len(new) == len(old):  # both were reworded
                return new[old.index(index)]
        raise NoLongerFits(say("edit.edited_since"))


def _starts(block: list[str], texts: list[str]) -> list[int]:
    """Every place where the block stands. Blank lines alone identify none."""
    if not "".join(block).strip():
        return []
    return [n for n, text in enumerate(texts) if text == block[0] and texts[n : n + len(block)] == block]
