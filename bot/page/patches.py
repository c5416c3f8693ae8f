"""The patches in the lists that the page shows."""

from typing import NamedTuple

from bot.page.shortlist import Shortlist, shortlist
from reflection.patches.transitions import allows
from reflection.privacy.audience import Audience
from reflection.records.patch import Patch
from reflection.report.patch_views import PatchViews
from reflection.store import Store

PATCHES_SHOWN, LESSONS_SHOWN = 20, 60


class PatchLists(NamedTuple):
    waiting: Shortlist[Patch]
    unfinished: Shortlist[Patch]  # applied, but a copy could not be written
    lessons: Shortlist[Patch]
    other_changes: Shortlist[Patch]  # to settings and memory, and those that no longer stand

    @property
    def ids(self) -> set[str]:
        return {patch.id for each in (self.waiting, self.lessons, self.other_changes) for patch in each.shown}


def gather(store: Store, views: PatchViews, waiting: list[Patch]) -> PatchLists:
    lessons = views.lessons(Audience.OTHERS)
    lesson_ids = {lesson.id for lesson in lessons}
    decided = store.patches.that_are("applied", "undone", "gone", "stale")
    decided.sort(key=lambda patch: -(patch.decided or 0))
    return PatchLists(
        waiting=shortlist(waiting, PATCHES_SHOWN),
        unfinished=shortlist([patch for patch in decided if allows(patch, "approve")], PATCHES_SHOWN),
        lessons=shortlist(lessons, LESSONS_SHOWN),
        other_changes=shortlist([patch for patch in decided if patch.id not in lesson_ids], PATCHES_SHOWN),
    )
