"""Gives each applied patch its lesson: a new one, or the one that it rewords or merges others into."""

from reflection.records.lesson import Lesson
from reflection.records.patch import Patch
from reflection.store import Store


def record_wording(store: Store, patch: Patch) -> None:
    """Call this when a patch that teaches has been applied or undone. The caller saves the patch.

    Of several lessons that are merged, the first goes on with the history of all. An undo gives each its own back.
    """
    reworded = [lesson for name in patch.rewords if (lesson := store.lessons.worded_by(store.patches.get(name)))]
    lesson = store.lessons.worded_by(patch) or next(iter(reworded), Lesson(id=patch.id, patch=patch))
    merged = [name for other in reworded if other.id != lesson.id for name in other.wordings]
    own = [name for name in lesson.wordings if name not in (*merged, patch.id)]
    lesson.wordings = [*own, *merged, patch.id] if patch.status == "applied" else [*own, patch.id]
    store.lessons.save(lesson)
    patch.lesson = lesson.id
