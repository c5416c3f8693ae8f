"""What applying or undoing a patch would make of each of its files today. Nothing here writes to one."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from reflection.agents.base import Profile
from reflection.errors import Refused
from reflection.files import front_matter, standing
from reflection.files.base import FileKind
from reflection.files.changes import Change
from reflection.files.disk import read_file
from reflection.files.editing import NoLongerFits, operations
from reflection.files.writer import Writer, digest
from reflection.patches import guard
from reflection.privacy.redact import Redactor
from reflection.records.patch import Patch, Target, Write
from reflection.store import Store
from reflection.wording import say


@dataclass(frozen=True)
class Planner:
    store: Store
    redact: Redactor
    writer: Writer
    profiles: Callable[[], list[Profile]]

    def read(self, target: Target) -> bytes | None:
        return read_file(self._locate(target))

    def follow_moves(self, patch: Patch) -> None:
        """If one of the patch's files has moved, updates every stored path to it. The caller holds the lock."""
        for target in (*patch.targets, *patch.kept):
            with suppress(Refused, OSError):
                if (path := str(self._locate(target))) != target.path:
                    self._move(patch, target.model_copy(), path)

    def guarded_change(self, patch: Patch, target: Target) -> Change:
        """What the patch would do to this file today. Raises NoLongerFits, or Refused if the guard objects."""
        change = self.fitting_change(patch, target)
        guard.check_text(patch.for_target(target), change, self.redact)
        return change

    def fitting_change(self, patch: Patch, target: Target) -> Change:
        """The same without the guard's reading of the text, which is slow and never makes a patch stale."""
        kind, path = self.kind_of(target), self._locate(target)
        raw = read_file(path)
        if target.pinned and target.pinned != digest(raw):
            raise NoLongerFits(say("edit.changed"))
        change = kind.change(patch.for_target(target), path, raw)
        guard.check_size(patch, change)
        kind.check(path, change)
        return change

    def fill_in_card(self, patch: Patch, target: Target, change: Change) -> None:
        """Stores the diff on the target. The first target also gives the patch its operations and cautions."""
        target.hunks = change.diff(self.redact)
        if target is patch.targets_that_are("pending", "applied")[0]:
            patch.ops, patch.bypasses = operations(change.hunks), guard.bypasses(change)
            patch.cautions = guard.cautions(change) if patch.owners_sentences else []
            head_before, head_after = (
                front_matter.split(document.text)[0] for document in (change.before, change.after)
            )
            patch.changes_listing = not target.person and (change.raw is None or head_before != head_after)

    def without(self, patch: Patch, target: Target, today: bytes | None) -> bytes | None:
        """The file's bytes with the patch taken out of `today`, or None if that deletes it."""
        writes = self.store.writes.to(target.path)
        if earlier := _write_to_go_back_before(writes, patch, today):
            return self.writer.backup_of(earlier)
        own = next((write for write in reversed(writes) if (write.patch, write.action) == (patch.id, "apply")), None)
        if not own:
            return _without_its_lines(patch, target, today)
        later = map(self.store.patches.get, {write.patch for write in writes if write.id > own.id})
        copies = [copy for other in later for copy in other.targets_that_are("applied") if copy.path == target.path]
        removed_by_later_patches = {line for copy in copies for line in copy.removed}
        kind, path = self.kind_of(target), Path(target.path)
        change = kind.change(patch.for_target(target), path, self.writer.backup_of(own))
        undone = kind.undo(patch, path, change, today, removed_by_later_patches)
        kind.check_length(path, today, undone)
        return undone

    def kind_of(self, target: Target) -> FileKind:
        return self._profile_of(target).file_kinds()[target.kind]

    def _profile_of(self, target: Target) -> Profile:
        for profile in self.profiles():
            if profile.name == target.profile:
                return profile
        raise Refused(say("guard.profile_gone", name=target.profile))

    def _move(self, patch: Patch, old: Target, path: str) -> None:
        with self.store.transaction():
            self.store.writes.follow_move(old.profile, old.path, path)
            for each in [patch, *(other for other in self.store.patches.every() if other.id != patch.id)]:
                for target in (*each.targets, *each.kept):
                    if (target.profile, target.path) == (old.profile, old.path):
                        target.path = path
                        if target is each.targets[0]:
                            each.skill_name = self._profile_of(target).skills.name_in_patch(Path(path))
                        self.store.patches.save(each)

    def _locate(self, target: Target) -> Path:
        """Checked every time, since roots and links can change while a patch waits."""
        return self.kind_of(target).locate(Path(target.path))


def _without_its_lines(patch: Patch, target: Target, today: bytes | None) -> bytes | None:
    """For lines that were found in the file, so that there is no backup to go by."""
    if target.kind == "standing":
        preamble = standing.preamble(Path(target.path))
        return standing.with_lesson_replaced(today, patch.written_lines(target), [], preamble).result()
    if patch.source == "hand" and not patch.rewords:  # the lines may hold a step that was there before the lesson
        raise Refused(say("edit.unknown_before", path=target.path))
    return standing.with_lines_replaced(today, patch.own_lines(target), target.removed).result()


def _write_to_go_back_before(writes: list[Write], patch: Patch, today: bytes | None) -> Write | None:
    """The write whose backup is exactly today's file without the patch. None if someone else has edited it since.

    That backup is right even where the text alone cannot tell which patch a blank line belongs to.
    We walk back through the writes, in which an apply and its undo cancel out, until only this patch is reversed.
    """
    expected = digest(today)
    reversed_patches: set[str] = set()
    for write in reversed(writes):
        if write.after != expected:
            break
        expected = write.before
        if write.patch in reversed_patches:
            reversed_patches.remove(write.patch)
        else:
            reversed_patches.add(write.patch)
        if reversed_patches == {patch.id}:
            return write
    return None
