"""A patch's life. Every source enters by `propose`; chat, terminal and auto-apply decide by the other methods."""

import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Literal

from reflection.clock import Clock
from reflection.errors import Refused
from reflection.files.editing import NoLongerFits
from reflection.files.writer import Writer, digest
from reflection.lessons.identity import hide_earlier_words
from reflection.patches.journal import Journal
from reflection.patches.planning import Planner
from reflection.patches.transitions import Action, expect, move
from reflection.pausing import end_of_last_pause
from reflection.privacy.redact import Redactor
from reflection.records.base import DAY, LEVELS
from reflection.records.patch import Patch, Target, Write
from reflection.store import Store
from reflection.store.pruning import trusted_time
from reflection.wording import say

MAX_REASON_CHARS = 300

Contents = tuple[bytes | None, bytes | None]  # a file before and after a write; None where there is no file


class Review:
    def __init__(
        self,
        store: Store,
        clock: Clock,
        redact: Redactor,
        planner: Planner,
        writer: Writer,
        journal: Journal,
        expire_days: int,
    ) -> None:
        self._store, self._clock, self._redact = store, clock, redact
        self._planner, self._writer, self._journal = planner, writer, journal
        self._expire_days = expire_days

    def locked(self) -> AbstractContextManager[None]:
        """For a caller that looks at the patches and then proposes one, with no other process in between."""
        return self._journal.locked()

    def waiting(self) -> list[Patch]:
        """The pending patches, best first, and before all what the owner said. Those of a muted issue are left out."""
        pending = self._store.patches.that_are("pending")
        issues = {patch.id: self._store.issues.get(patch.issue) for patch in pending if patch.issue}

        def rank(patch: Patch) -> tuple[bool, int, float]:
            weight = issues[patch.id].weight if patch.id in issues else 0
            return not patch.is_in_the_owners_words, LEVELS.index(patch.confidence), -weight

        return sorted((patch for patch in pending if not (patch.issue and issues[patch.id].muted)), key=rank)

    def vet(self, patch: Patch) -> Patch:
        """Guards the patch against each file as it is now, and fills in what its card shows.

        A copy that it does not fit becomes stale. Raises Refused if it fits none.
        """
        if patch.stop_for:  # it changes no file
            patch.targets = [target.model_copy(update={"status": "pending"}) for target in patch.targets]
            return patch
        for target in patch.targets:
            try:
                change = self._planner.guarded_change(patch, target)
            except (Refused, OSError) as error:
                target.status, target.problem, target.hunks = "stale", _explain(error), []
            else:
                target.status, target.problem = "pending", ""
                self._planner.fill_in_card(patch, target, change)
        if not patch.targets_that_are("pending"):
            raise Refused(patch.targets[0].problem if patch.targets else say("edit.no_file"))
        if patch.bypasses and patch.confidence == "high":
            patch.confidence = "medium"
        return patch

    def propose(self, patch: Patch) -> Patch:
        """Stores a new patch, or raises Refused with the guard's reason."""
        patch.reason = self._redact.brief(patch.reason, MAX_REASON_CHARS)
        patch.suggested_change = self._redact.brief(patch.suggested_change, MAX_REASON_CHARS)
        patch.created = self._clock.now()
        patch.is_private |= self._tells_of_something_private(patch)
        self.vet(patch)
        self._store.patches.save(patch)
        return patch

    def propose_instead(self, patch_id: str, new: Patch) -> Patch:
        """Stores a patch in place of one that has not been applied."""
        with self._journal.locked(), self._store.transaction():
            old = self.expect_revisable(patch_id)
            new.queue_record, old.queue_record = old.queue_record, None
            new.is_private |= old.is_private
            old.replaced_by = self.propose(new).id
            self._close(old, "revise")
            hide_earlier_words(self._store, new)
        return new

    def approve(self, patch_id: str, by: str | None, *, with_stop: bool = True) -> Patch:
        """Applies the patch to every copy that still lacks it. Raises Refused if no file changed."""

        def apply_to(target: Target) -> Contents:
            change = self._planner.guarded_change(patch, target)
            if change.raw is None and not target.creates_its_file:  # the card showed one line, not a whole skill
                raise NoLongerFits(say("edit.no_file"))
            self._planner.fill_in_card(patch, target, change)
            return change.raw, change.result()

        with self._journal.locked():
            patch = self._load(patch_id)
            if patch.status == "pending" and self._was_decided_in_the_agent(patch):
                self._close(patch, "supersede")
            elif patch.status == "pending" and self._has_lost_its_lesson(patch):
                self._close(patch, "go_stale")
            expect(patch, "approve")
            if patch.stop_for and not with_stop:
                raise Refused(say("stop.nothing_else", id=patch.id))
            if patch.stop_for:
                return self._journal.change_stop(patch, "approve", by)
            patch.stop = patch.stop if with_stop else None
            return self._write(patch, patch.targets_that_are("pending"), "apply", by, apply_to)

    def undo(self, patch_id: str, by: str | None) -> Patch:
        """Takes the patch's own lines out again, and leaves every other edit. Raises Refused if no file changed."""

        def take_out_of(target: Target) -> Contents:
            today = self._planner.read(target)
            return today, self._planner.without(patch, target, today)

        with self._journal.locked():
            patch = self._load(patch_id)
            expect(patch, "undo")
            if patch.stop_for:
                return self._journal.change_stop(patch, "undo", by)
            return self._write(patch, patch.targets_that_are("applied"), "undo", by, take_out_of)

    def reject(self, patch_id: str, by: str, reason: str = "") -> Patch:
        """Rejects the patch, or adds a reason to one that is rejected already."""
        with self._journal.locked():
            patch = self._load(patch_id)
            if not (patch.status == "rejected" and reason):
                expect(patch, "reject")
            patch.rejected_for = self._redact.brief(self._redact.typed(reason), MAX_REASON_CHARS)
            self._close(patch, "reject", by)
        return patch

    def reopen(self, patch_id: str) -> Patch:
        """Makes a closed patch wait again, if it fits its files as they are today."""
        with self._journal.locked():
            patch = self._load(patch_id)
            expect(patch, "reopen")
            self._expect_no_rival(patch)
            if self._was_decided_in_the_agent(patch) or patch.status in ("rejected", "undone", "gone"):
                patch.queue_record = None
            for target in patch.targets:
                if target.pinned:
                    target.pinned = digest(self._planner.read(target))
            move(patch, "reopen", at=None)
            patch.rejected_for = ""
            if patch.shown is not None:  # its card comes back to life, and no new one is sent
                patch.shown = self._clock.now()
            self._journal.save(self.vet(patch))
        return patch

    def expect_revisable(self, patch_id: str) -> Patch:
        patch = self._store.patches.get(patch_id)
        expect(patch, "revise")
        if patch.kind == "settings":
            raise Refused(say("settings_patch.not_revisable", id=patch.id))
        if patch.kind == "project":
            raise Refused(say("share.not_revisable", id=patch.id))
        self._expect_no_rival(patch)
        return patch

    def mark_shown(self, patch_id: str) -> None:
        """Notes that its card has been shown. It expires counting from then."""
        with self._journal.locked():
            patch = self._store.patches.get(patch_id)
            if patch.shown is None:
                patch.shown = self._clock.now()
                self._store.patches.save(patch)

    def tidy(self) -> None:
        """Closes the patches that were decided in the agent, that nobody answered, or whose quoted text has gone."""
        for patch in self._store.patches.that_are("pending"):
            self.tidy_one(patch.id)

    def tidy_one(self, name: str) -> None:
        oldest = trusted_time(self._store, self._clock) - self._expire_days * DAY
        with self._journal.locked():
            patch = self._load(name)
            if patch.status != "pending":
                return
            if patch.shown is not None:
                patch.shown = min(patch.shown, self._clock.now())  # the clock may have run ahead
            if self._was_decided_in_the_agent(patch):
                self._close(patch, "supersede")
            elif patch.shown is not None and max(patch.shown, end_of_last_pause(self._store, self._clock)) < oldest:
                self._close(patch, "expire")
            elif self._has_lost_its_lesson(patch):
                self._close(patch, "go_stale")
            elif not patch.stop_for:
                self._mark_stale_copies(patch)

    def _close(self, patch: Patch, action: Action, by: str | None = None) -> None:
        """Ends a patch without touching a file. The caller holds the journal's lock."""
        move(patch, action, self._clock.now(), by)
        self._journal.save(patch)

    def _tells_of_something_private(self, patch: Patch) -> bool:
        if any(target.person for target in patch.targets):
            return True
        if patch.is_restore and patch.kind == "standing":  # the backup may hold a lesson that was narrowed since
            return True
        if patch.kind == "memory" or (patch.issue and self._store.issues.get(patch.issue).is_private):
            return True
        return any(self._store.patches.get(name).is_private for name in patch.replaces)

    def _load(self, patch_id: str) -> Patch:
        patch = self._store.patches.get(patch_id)
        self._planner.follow_moves(patch)
        return patch

    def _expect_no_rival(self, patch: Patch) -> None:
        """An issue has one open patch at a time."""
        for other in self._store.patches.that_are("pending"):
            if patch.issue and other.issue == patch.issue and other.id != patch.id:
                raise Refused(say("review.issue_has_one", id=other.id))

    def _mark_stale_copies(self, patch: Patch) -> None:
        for target in patch.targets_that_are("pending"):
            if problem := self._misfit(patch, target):
                target.status, target.problem = "stale", problem
        self._journal.close_writes(patch)

    def _has_lost_its_lesson(self, patch: Patch) -> bool:
        """A move is made whole or not at all. The half that adds lines would fit whatever became of the lesson."""
        if patch.stop_for:
            return self._store.patches.get(patch.stop_for).status != "applied"
        if not patch.moves_a_lesson:
            return False
        if any(self._store.patches.get(name).status != "applied" for name in patch.replaces):
            return True
        return any(self._misfit(patch, target) for target in patch.targets if target.removed)

    def _misfit(self, patch: Patch, target: Target) -> str:
        """Why the patch no longer fits that file. Empty if it does."""
        with suppress(Refused, OSError):  # any other trouble may pass, and a tap will name it
            try:
                self._planner.fitting_change(patch, target)
            except NoLongerFits as error:
                return str(error)
        return ""

    def _was_decided_in_the_agent(self, patch: Patch) -> bool:
        record = self._journal.queue_record_of(patch)
        return record is not None and not record.exists()

    def _write(
        self,
        patch: Patch,
        targets: list[Target],
        action: Literal["apply", "undo"],
        by: str | None,
        plan: Callable[[Target], Contents],
    ) -> Patch:
        """Writes each target as `plan` says, and records the outcome. A copy that fails holds up no other."""
        for target in targets:
            now = self._clock.now()
            write = Write(patch=patch.id, action=action, profile=target.profile, path=target.path, by=by, at=now)
            # Every write counts as failed until the journal has found its text in the file, and cleared this.
            target.problem = say("write.raced")
            try:
                with self._planner.kind_of(target).lock(Path(target.path)):
                    self._writer.write(write, target, *plan(target))
            except (Refused, OSError, sqlite3.Error) as error:
                target.problem = _explain(error)
                if isinstance(error, NoLongerFits) and action == "apply":
                    target.status = "stale"
        try:
            has_changed = self._journal.close_writes(patch)
        except sqlite3.Error as error:
            raise Refused(say("review.unrecorded", id=patch.id, cause=error)) from None
        if not has_changed:
            raise Refused(say(f"review.{action}_failed", id=patch.id, cause=targets[0].problem))
        return patch


def _explain(error: Exception) -> str:
    if isinstance(error, Refused):
        return str(error)
    return say("write.failed", cause=error.strerror if isinstance(error, OSError) else error)
