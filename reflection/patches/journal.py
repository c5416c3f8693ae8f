"""Keeps the record of each patch in step with its files, across crashes and between processes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Literal

from filelock import FileLock

from reflection.agents.base import Profile
from reflection.clock import Clock
from reflection.errors import Refused
from reflection.files.writer import Writer
from reflection.issues import decisions
from reflection.lessons.identity import record_wording
from reflection.lessons.publishing import RuleBooks
from reflection.patches.transitions import move
from reflection.records.lesson import Lesson
from reflection.records.patch import Patch, Write
from reflection.records.report import Event
from reflection.records.stop import are_the_same
from reflection.store import Store
from reflection.wording import say

TO_SETTLE = "records_to_settle"  # a stored fact: records of an agent's queue that were decided and may still be there


@dataclass(frozen=True)
class Journal:
    store: Store
    clock: Clock
    writer: Writer
    profiles: Callable[[], list[Profile]]
    rule_books: RuleBooks

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The one lock under which patches and files change. Taking it finishes what a crash left open."""
        with FileLock(self.store.path.with_name("skills.lock"), is_singleton=True).acquire(poll_interval=0.005):
            for patch_id in {write.patch for write in self.store.writes.unfinished()}:
                self.close_writes(self.store.patches.get(patch_id))
            self._settle_queue_records()
            yield
            self._settle_queue_records()

    def recover(self) -> None:
        """Settles what a crash left open, if anything."""
        if self.store.writes.unfinished() or self.store.fact(TO_SETTLE):
            with self.locked():
                pass

    def close_writes(self, patch: Patch) -> bool:
        """Closes the patch's open writes by what the files hold, and saves it. Returns whether any file changed."""
        writes = [write for write in self.store.writes.unfinished() if write.patch == patch.id]
        done = [write for write in writes if self.writer.has_happened(write, patch.target_at(write.path))]
        for write in writes:
            self.writer.clear_up(write, self._skill_roots(), has_happened=write in done)
        for write in done:
            _record_write(patch, write)
        if not patch.targets_that_are("pending"):
            move(patch, "go_stale", self.clock.now())
        with self.store.transaction():
            for write in writes:
                self.store.writes.close(write, has_happened=write in done)
            if done and patch.teaches:
                record_wording(self.store, patch)
            if done:
                self._update_replaced(patch, done)
                self._repin_siblings(patch, done)
            self.save(patch)
        if done:
            self.rule_books.publish(self.profiles())
        return bool(done)

    def change_stop(self, patch: Patch, action: Literal["approve", "undo"], by: str | None) -> Patch:
        """Carries out a patch that changes only a lesson's stop. Raises Refused if a later change is in the way."""
        lesson = self.store.lessons.now_of(self.store.patches.get(patch.stop_for or ""))
        if not lesson or (action == "undo" and not are_the_same(lesson.patch.stop, patch.stop)):
            raise Refused(say("stop.changed_since", id=patch.stop_for))
        in_step = self._other_wordings_with_its_stop(lesson)
        if action == "approve":
            patch.stop_before, lesson.patch.stop = lesson.patch.stop, patch.stop
        else:
            lesson.patch.stop = patch.stop_before
        for target in patch.targets:
            target.status = "applied" if action == "approve" else "undone"
        move(patch, action, self.clock.now(), by)
        with self.store.transaction():
            for wording in in_step:
                wording.stop = lesson.patch.stop
                self.save(wording)
            self.save(lesson.patch)
            self.save(patch)
        self.rule_books.publish(self.profiles())
        return patch

    def save(self, patch: Patch) -> None:
        """Stores a changed patch together with the event that tells of it, and tells its issue."""
        with self.store.transaction():
            stored = self.store.patches.get(patch.id)
            patch.is_private |= stored.is_private  # a dream may have found that out since the patch was read
            if patch.model_dump_json() == stored.model_dump_json():
                return
            self.store.patches.save(patch)
            is_decision = patch.status != stored.status
            self.store.events.add(Event(kind="decision" if is_decision else "change", patch=patch), self.clock.now())
            if is_decision:
                self._tell_issue(patch, was=stored.status)
            if is_decision and patch.status in ("applied", "rejected") and (record := self.queue_record_of(patch)):
                self.store.set_fact(TO_SETTLE, [*self.store.fact(TO_SETTLE, []), str(record)])

    def queue_record_of(self, patch: Patch) -> Path | None:
        homes = [profile.home for profile in self.profiles() if profile.name == patch.targets[0].profile]
        return homes[0] / patch.queue_record if patch.queue_record and homes else None

    def _other_wordings_with_its_stop(self, lesson: Lesson) -> list[Patch]:
        """Those that an approval or an undo may put in its place. Neither is to bring back a stop that has changed."""
        idle = [each for each in self.store.patches.every() if each.status != "applied"]
        wordings = [each for each in idle if each.lesson == lesson.id or lesson.patch.id in each.rewords]
        return [each for each in wordings if are_the_same(each.stop, lesson.patch.stop)]

    def _skill_roots(self) -> set[Path]:
        return {root for profile in self.profiles() for root in profile.skills.roots}

    def _tell_issue(self, patch: Patch, was: str) -> None:
        if not (patch.issue and patch.decided) or patch.is_removal or patch.source == "scope":
            return
        if patch.status == "applied" and was != "superseded":
            decisions.patch_applied(self.store, patch.issue, patch.decided)
        elif was == "applied" and patch.status in ("undone", "gone"):
            decisions.patch_left(self.store, patch.issue, patch.decided)

    def _update_replaced(self, patch: Patch, writes: list[Write]) -> None:
        """Applying a patch takes out the patches that it replaces, and undoing it brings them back."""
        paths = {write.path for write in writes} | {each.path for each in patch.kept}
        for earlier in map(self.store.patches.get, patch.replaces):
            places = earlier.places or earlier.targets  # it may have done nothing but take lines out
            for place in places:
                if place.path in paths and place.status in ("applied", "undone"):
                    place.status = "undone" if writes[0].action == "apply" else "applied"
            if any(place.status == "applied" for place in places):
                move(earlier, "bring_back", writes[0].at, writes[0].by)
                earlier.replaced_by = None
            elif patch.is_removal:
                move(earlier, "undo", writes[0].at, writes[0].by)
            else:
                move(earlier, "supersede", writes[0].at, writes[0].by)
                earlier.replaced_by = patch.id
            self.save(earlier)

    def _repin_siblings(self, patch: Patch, writes: list[Write]) -> None:
        """A card that is pinned to a file goes stale when someone else changes it, but not when we do."""
        others = [other for other in self.store.patches.that_are("pending") if other.id != patch.id]
        for other, write in product(others, writes):
            for target in other.targets:
                if target.pinned and (target.path, target.pinned) == (write.path, write.before):
                    target.pinned = write.after
                    self.store.patches.save(other)

    def _settle_queue_records(self) -> None:
        """Takes decided records out of the agent's queue. One that cannot be deleted is tried again next time."""
        records = self.store.fact(TO_SETTLE, [])
        left = [record for record in records if not _delete(Path(record))]
        if left != records:
            self.store.set_fact(TO_SETTLE, left)


def _delete(path: Path) -> bool:
    """Returns whether it is gone."""
    try:
        path.unlink(missing_ok=True)
    except OSError:
        return False
    return True


def _record_write(patch: Patch, write: Write) -> None:
    target = patch.target_at(write.path)
    target.status = "applied" if write.action == "apply" else "undone"
    target.problem = ""
    if write.action == "apply":
        move(patch, "approve", write.at, write.by)
    elif not patch.targets_that_are("applied"):
        move(patch, "undo", write.at, write.by)
