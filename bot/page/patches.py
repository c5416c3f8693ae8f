"""The patches and lessons in the lists that the page shows."""

from typing import NamedTuple

from bot.page.shortlist import Shortlist, shortlist
from reflection.privacy.audience import Audience
from reflection.records.lesson import Lesson
from reflection.records.patch import Patch
from reflection.report.lesson_views import LessonView, LessonViews, count_of
from reflection.store import Store

PATCHES_SHOWN, LESSONS_SHOWN = 20, 100


class PatchLists(NamedTuple):
    waiting: Shortlist[Patch]
    lessons: Shortlist[tuple[Lesson, LessonView]]  # the troubled ones first
    lesson_count: int
    other_changes: Shortlist[Patch]  # to settings and memory, and those that no longer stand

    @property
    def ids(self) -> set[str]:
        wordings = [lesson.patch for lesson, _ in self.lessons.shown]
        return {patch.id for patch in (*self.waiting.shown, *wordings, *self.other_changes.shown)}


def gather(store: Store, views: LessonViews, waiting: list[Patch]) -> PatchLists:
    lessons = views.learnt(Audience.OTHERS)
    lesson_ids = {lesson.patch.id for lesson in lessons}
    decided = store.patches.that_are("applied", "undone", "gone", "stale")
    decided.sort(key=lambda patch: -(patch.decided or 0))
    rows = [(lesson, views.view(lesson)) for lesson in lessons]
    rows.sort(key=lambda row: -row[1].record.broken if row[1].record.trouble else 0)
    return PatchLists(
        waiting=shortlist(waiting, PATCHES_SHOWN),
        lessons=shortlist(rows, LESSONS_SHOWN),
        lesson_count=sum(map(count_of, lessons)),
        other_changes=shortlist([patch for patch in decided if patch.id not in lesson_ids], PATCHES_SHOWN),
    )
