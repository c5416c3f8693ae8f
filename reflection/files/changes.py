"""What replacing one text with another does to a file, and how that is shown."""

from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property

from reflection.files.editing import Document, Hunk, NoLongerFits, edit_between, hunks_for, quoted_lines
from reflection.files.reverting import reverted
from reflection.privacy.redact import MASK, Redactor
from reflection.records.patch import DiffHunk
from reflection.wording import cut, say

CONTEXT_CHARS = 100
SECRET_REACH = 60  # lines; a private key is recognised by its first


@dataclass(frozen=True)
class Change:
    raw: bytes | None  # the file as it is, or None if there is none
    old: str  # occurs once; if it is empty, `new` goes at the end
    new: str
    preamble: str = ""  # for a file that exists only while it holds more than this
    may_create: bool = False

    @classmethod
    def to_text(cls, raw: bytes, text: str) -> "Change":
        """The smallest change that makes the file read as `text`."""
        before, after = Document(raw), Document(text.encode(errors="surrogatepass"))
        return cls(raw, *edit_between(before, after))

    @cached_property
    def before(self) -> Document:
        if self.raw is None and not (self.may_create or (self.preamble and not self.old)):
            raise NoLongerFits(say("edit.no_file"))
        if self.raw is not None and self._is_a_whole_file:
            raise NoLongerFits(say("edit.exists"))
        return Document(self.preamble.encode() if self.raw is None else self.raw)

    @cached_property
    def hunks(self) -> list[Hunk]:
        return hunks_for(self.before, self.old, self.new)

    @cached_property
    def after(self) -> Document:
        return self.before.changed_by(self.hunks)

    @property
    def added(self) -> list[str]:
        return [line.text for hunk in self.hunks for line in hunk.added]

    @property
    def removed(self) -> list[str]:
        return [line.text for hunk in self.hunks for line in hunk.removed]

    def result(self) -> bytes | None:
        """The file afterwards, or None if it is deleted."""
        return self._unless_only_preamble(self.after)

    def taken_out_of(self, today: bytes | None, set_aside: Set[str] = frozenset()) -> bytes | None:
        """Today's file without this change."""
        if today == self.result():
            return self.raw
        if today is None:
            raise NoLongerFits(say("edit.no_file"))
        if self._is_a_whole_file:
            raise NoLongerFits(say("edit.edited_since"))
        return self._unless_only_preamble(reverted(self.before, self.hunks, Document(today), set_aside))

    def secret_lines(self, redact: Redactor) -> set[int]:
        """The numbers of the lines near the change that hold a secret."""
        texts = self.before.texts
        span = quoted_lines(self.before, self.old) if self.old else range(len(texts) - 1, len(texts))
        near = range(max(span.start - SECRET_REACH, 0), span.stop)
        unchanged = set(redact("\n".join(texts[near.start : near.stop])).split("\n"))
        return {index for index in near if texts[index] not in unchanged}

    def diff(self, redact: Redactor) -> list[DiffHunk]:
        """Every line that changes. Lines that are only added get a line of context."""
        if self.raw is None:
            return [DiffHunk(old_start=0, new_start=1, added=self.after.text.removesuffix("\n").split("\n"))]
        if self.result() is None:
            return [DiffHunk(old_start=1, new_start=0, removed=self.before.text.removesuffix("\n").split("\n"))]
        secret, shown, shift = self.secret_lines(redact), [], 0
        for start, removed, added in self.hunks:
            above = MASK if start - 1 in secret else cut(self.before.texts[start - 1], CONTEXT_CHARS)
            context = [above] if start and not removed else []
            first = start + 1 - len(context)
            old, new = ([line.text for line in lines] for lines in (removed, added))
            shown.append(DiffHunk(old_start=first, new_start=first + shift, context=context, removed=old, added=new))
            shift += len(added) - len(removed)
        return shown

    @property
    def _is_a_whole_file(self) -> bool:
        return self.may_create and not self.preamble

    def _unless_only_preamble(self, document: Document) -> bytes | None:
        return None if self.preamble and document.text == self.preamble else document.raw
