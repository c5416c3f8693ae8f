"""What a patch does to one file, and how that is shown."""

from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property

from reflection.files.editing import Document, Hunk, NoLongerFits, hunks_for, quoted_lines
from reflection.files.reverting import reverted
from reflection.privacy.redact import MASK, Redactor
from reflection.records.patch import Patch
from reflection.wording import cut, say

NEW_FILE = "@@ -0,0"  # how the diff of a file that does not exist yet begins
CONTEXT_CHARS = 100
SECRET_REACH = 60  # lines; a private key is recognised by its first


@dataclass(frozen=True)
class Change:
    patch: Patch
    raw: bytes | None  # the file as it is, or None if there is none

    @cached_property
    def before(self) -> Document:
        """A file that the patch may create starts as its preamble."""
        patch = self.patch
        if self.raw is None and not (patch.type == "create" or (patch.preamble and not patch.old_text_pattern)):
            raise NoLongerFits(say("edit.no_file"))
        if self.raw is not None and patch.type == "create" and not patch.preamble:
            raise NoLongerFits(say("edit.exists"))
        return Document(patch.preamble.encode() if self.raw is None else self.raw)

    @cached_property
    def hunks(self) -> list[Hunk]:
        return hunks_for(self.before, self.patch.old_text_pattern, self.patch.addition)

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
        return self._unless_bare(self.after)

    def taken_out_of(self, today: bytes | None, set_aside: Set[str] = frozenset()) -> bytes | None:
        """Today's file without this change."""
        if today == self.result():
            return self.raw
        if today is None:
            raise NoLongerFits(say("edit.no_file"))
        if self.patch.type == "create" and not self.patch.preamble:
            raise NoLongerFits(say("edit.edited_since"))
        return self._unless_bare(reverted(self.before, self.hunks, Document(today), set_aside))

    def touches_a_secret(self, redact: Redactor) -> bool:
        old = self.patch.old_text_pattern
        return bool(old) and not self._secret_lines(redact).isdisjoint(quoted_lines(self.before, old))

    def diff(self, redact: Redactor) -> str:
        """A unified diff of every line that changes. Lines that are only added get a line of context."""
        if self.raw is None:
            lines = self.after.text.removesuffix("\n").split("\n")
            return "\n".join([f"{NEW_FILE} +1,{len(lines)} @@", *(f"+{line}" for line in lines)])
        if self.result() is None:
            lines = self.before.text.removesuffix("\n").split("\n")
            return "\n".join([f"@@ -1,{len(lines)} +0,0 @@", *(f"-{line}" for line in lines)])
        secret, texts = self._secret_lines(redact), self.before.texts
        shown, shift = [], 0
        for start, removed, added in self.hunks:
            context = (
                [MASK if start - 1 in secret else cut(texts[start - 1], CONTEXT_CHARS)] if start and not removed else []
            )
            first, extra = start + 1 - len(context), len(context)
            shown.append(f"@@ -{first},{len(removed) + extra} +{first + shift},{len(added) + extra} @@")
            shown += [f" {text}" for text in context]
            shown += [f"-{line.text}" for line in removed] + [f"+{line.text}" for line in added]
            shift += len(added) - len(removed)
        return "\n".join(shown)

    def _secret_lines(self, redact: Redactor) -> set[int]:
        """Those near the change."""
        old, texts = self.patch.old_text_pattern, self.before.texts
        span = quoted_lines(self.before, old) if old else range(len(texts) - 1, len(texts))
        near = range(max(span.start - SECRET_REACH, 0), span.stop)
        unchanged = set(redact("\n".join(texts[near.start : near.stop])).split("\n"))
        return {index for index in near if texts[index] not in unchanged}

    def _unless_bare(self, document: Document) -> bytes | None:
        """`local-pitfalls` goes when its last lesson does."""
        return None if self.patch.preamble and document.text == self.patch.preamble else document.raw


def changed_lines(diff: str) -> list[str]:
    """With their signs."""
    return [line for line in diff.split("\n") if line.startswith(("+", "-"))]
