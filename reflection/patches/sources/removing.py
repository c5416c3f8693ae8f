"""A patch that takes a lesson out of every copy. Unlike an undo, it brings back no earlier wording."""

from reflection.agents.base import Profile
from reflection.files.editing import Document, edit_between
from reflection.patches import aiming
from reflection.patches.planning import Planner
from reflection.records.lesson import Lesson
from reflection.records.patch import Patch
from reflection.store import Store
from reflection.wording import say


def removal_of(store: Store, planner: Planner, profiles: list[Profile], lesson: Lesson, reason: str) -> Patch:
    wording, first_copy = lesson.patch, lesson.copies[0]
    today = planner.read(first_copy)
    without = _without(store, planner, wording, first_copy.path, today)
    if without is None:  # it was the file's only lesson
        without = wording.preamble.encode()
    old, new = edit_between(Document(today or b""), Document(without))
    return aiming.patch_for(
        aiming.copies_in(lesson.copies, profiles),
        old,
        new,
        wording.kind,
        source="removal",
        replaces=[wording.id],
        issue=wording.issue,
        preamble=wording.preamble,
        reason=reason,
        suggested_change=say("removal.summary", id=wording.id),
    )


def _without(store: Store, planner: Planner, patch: Patch, path: str, content: bytes | None) -> bytes | None:
    """The content with the patch undone, and then each patch that this brings back."""
    content = planner.without(patch, patch.target_at(path), content)
    for earlier in map(store.patches.get, reversed(patch.replaces)):
        if any(target.path == path for target in earlier.targets):
            content = _without(store, planner, earlier, path, content)
    return content
