"""Patches for a lesson that is in force: one that gives it other words or another scope, and one that takes it out."""

import os
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

from reflection.agents.base import Profile
from reflection.errors import Refused
from reflection.files import standing
from reflection.files.editing import Document, edit_between
from reflection.patches import aiming
from reflection.patches.planning import Planner
from reflection.portable import lists
from reflection.records.lesson import Lesson
from reflection.records.patch import OwnEdit, Patch, Target
from reflection.records.scope import Scope
from reflection.store import Store
from reflection.wording import say

INHERITED = "issue cues is_general acts_after_the_error owners_sentences suggested_change confidence".split()


@dataclass(frozen=True)
class LessonChanger:
    store: Store
    planner: Planner
    profiles: list[Profile]

    def changed(self, lesson: Lesson, profiles: list[Profile], scope: Scope, words: str = "") -> Patch:
        """The lesson in exactly these profiles, and with that scope. Only a standing one can take other `words`."""
        old, wanted = lesson.patch, self._wanted(lesson, profiles, scope, words)
        copies = {os.path.realpath(copy.path): copy for copy in self._copies_read(lesson)}
        lines = [line.strip() for line in wanted.addition.split("\n") if line.strip()]
        targets, kept = [], []
        for target in wanted.targets:
            copy = copies.pop(os.path.realpath(target.path), None)
            if not copy:
                targets.append(target.model_copy(update={"edit": _edit_of(wanted)}))
            elif lesson.is_standing and lines != old.own_lines(copy):
                targets.append(_with_edit(copy, self._replacing(old, copy, lines)))
            else:
                kept.append(copy.model_copy(update={"edit": copy.edit or _edit_of(old)}))
        targets += [_with_edit(copy, self._taking_out(old, copy)) for copy in copies.values()]
        if not targets:
            raise Refused(say("scope.same", id=old.id))
        inherited = {name: getattr(old, name) for name in INHERITED}
        inherited["stop"] = self.store.patches.get(old.id).stop  # it may have changed since the lesson was read
        own = {"targets": targets, "kept": kept, "replaces": [old.id], "rewords": [old.id], "source": "scope"}
        return wanted.model_copy(update=inherited | own)

    def reworded(self, lesson: Lesson, new: Patch) -> Patch:
        """A draft as the lesson's next wording. A standing one takes the old one's place, even if it quoted none."""
        if lesson.is_standing and new.kind == "standing" and new.words:
            profiles = aiming.profiles_in(new.targets, self.profiles)
            old, proposed = lesson.patch.scope, new.scope
            scope = Scope(project=proposed.project or old.project, person=old.person, until=proposed.until or old.until)
            return aiming.described_as(new, self.changed(lesson, profiles, scope, new.words))
        new.rewords = [lesson.patch.id]
        return new

    def removal(self, lesson: Lesson, reason: str) -> Patch:
        """Unlike an undo, it brings back no earlier wording."""
        old = lesson.patch
        copies = lesson.copies or old.targets_that_are("applied")  # it may have done nothing but take lines out
        edit = self._taking_out(old, copies[0])
        return aiming.patch_for(
            aiming.copies_in(copies, self.profiles),
            edit.old_text_pattern,
            edit.new_text,
            old.kind,
            source="removal",
            replaces=[old.id],
            issue=old.issue,
            preamble=edit.preamble,
            reason=reason,
            suggested_change=say("removal.summary", id=old.id),
        )

    def _wanted(self, lesson: Lesson, profiles: list[Profile], scope: Scope, words: str) -> Patch:
        """The patch that would teach it anew."""
        if lesson.is_standing:
            return _in_lists(lesson, profiles, scope, words)
        if scope.is_limited:
            raise Refused(say("scope.in_a_skill"))
        copy = lesson.copies[0]
        if lesson.patch.type == "create":
            return aiming.for_profiles(lesson.patch, profiles)
        old, new = _edit_that_taught(lesson.patch, copy)
        return aiming.patch_for(aiming.copies_of_skill(copy.file_name, profiles, profiles), old, new)

    def _copies_read(self, lesson: Lesson) -> list[Target]:
        """A copy in a profile that dreambot no longer reads is left as it is."""
        names = {profile.name for profile in self.profiles}
        return [copy for copy in lesson.copies if copy.profile in names]

    def _replacing(self, patch: Patch, copy: Target, lines: list[str]) -> OwnEdit:
        preamble = standing.preamble(Path(copy.path))
        change = standing.with_lesson_replaced(self.planner.read(copy), patch.written_lines(copy), lines)
        return OwnEdit(old_text_pattern=change.old, new_text=change.new, preamble=preamble)

    def _taking_out(self, patch: Patch, copy: Target) -> OwnEdit:
        if patch.kind == "standing":
            return self._replacing(patch, copy, [])
        today = self.planner.read(copy)
        old, new = edit_between(Document(today or b""), Document(self._without(patch, copy.path, today) or b""))
        return OwnEdit(old_text_pattern=old, new_text=new)

    def _without(self, patch: Patch, path: str, content: bytes | None) -> bytes | None:
        """The content with the patch undone, and then each patch that this brings back."""
        for target in patch.targets:
            if target.path == path:
                content = self.planner.without(patch, target, content)
        for earlier in map(self.store.patches.get, reversed(patch.replaces)):
            if any(place.path == path for place in earlier.places):
                content = self._without(earlier, path, content)
        return content


def _edit_that_taught(patch: Patch, copy: Target) -> tuple[str, str]:
    """The old text and the new. Of a lesson that was written by hand, only the changed lines are known."""
    if patch.source != "hand":
        return patch.old_text_pattern, patch.addition
    before, after = "\n".join(copy.removed), "\n".join(copy.added)
    if before:
        return before, after
    return "", f"\n{after}\n"


def _in_lists(lesson: Lesson, profiles: list[Profile], scope: Scope, words: str) -> Patch:
    old, lines = lesson.patch, lesson.patch.written_lines(lesson.copies[0])
    if not lists.bullet_of(lines).is_clear:  # a new comment would drop the limit that this one was meant to set
        raise Refused(say("scope.unclear", id=old.id))
    if not words and (scope.project, scope.until) == (old.scope.project, old.scope.until):
        copies = [(each, standing.path_in(each.skills, scope.person)) for each in profiles]
        return aiming.patch_for(copies, "", dedent("\n".join(lines)) + "\n")
    if not words and len(lists.bullets_in("\n".join(lines))) > 1:
        raise Refused(say("scope.several", id=old.id))
    words = words or lists.bullet_of(old.own_lines(lesson.copies[0])).words
    return aiming.standing_lesson(profiles, " ".join([words, *lists.notes_in(lines)]), scope=scope)


def _edit_of(patch: Patch) -> OwnEdit:
    return OwnEdit(**patch.model_dump(include=set(OwnEdit.model_fields)))


def _with_edit(copy: Target, edit: OwnEdit) -> Target:
    return Target(kind=copy.kind, profile=copy.profile, path=copy.path, owner=copy.owner, edit=edit)
