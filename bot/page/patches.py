"""The patches in the lists that the page shows."""

from typing import NamedTuple

from bot.page.shortlist import Shortlist, shortlist
from reflection.patches.transitions import allows
from reflection.records.lesson import Lesson
from reflection.records.patch import Patch
from reflection.store import Store

PATCHES_SHOWN, LESSONS_SHOWN = 20, 60


class PatchLists(NamedTuple):
    waiting: Shortlist[Patch]
    unfinished: Shortlist[Patch]  # applied, but a copy could not be written
    lessons: Shortlist[Lesson]
    other_changes: Shortlist[Patch]  # to settings and memory, and those that no longer stand

    @property
    def ids(self) -> set[str]:
        wordings = [lesson.patch for lesson in self.lessons.shown]
        return {patch.id for patch in (*self.waiting.shown, *wordings, *self.other_changes.shown)}


def gather(store: Store, lessons: list[Lesson], waiting: list[Patch]) -> PatchLists:
    lesson_ids = {lesson.patch.id for lesson in lessons}
    decided = store.patches.that_are("applied", "undone", "gone", "stale")
    decided.sort(key=lambda patch: -(patch.decided or 0))
    return PatchLists(
        waiting=shortlist(waiting, PATCHES_SHOWN),
        unfinished=shortlist([patch for patch in decided if allows(patch, "approve")], PATCHES_SHOWN),
        lessons=shortlist(lessons, LESSONS_SHOWN),
        other_changes=shortlist([patch for patch in decided if patch.id not in lesson_ids], PATCHES_SHOWN),
    )
