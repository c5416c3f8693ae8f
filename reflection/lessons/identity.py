"""Gives each applied patch its lesson: a new one, or the one that it rewords or merges others into."""

from reflection.records.lesson import Lesson
from reflection.records.patch import Patch
from reflection.store import Store


def record_wording(store: Store, patch: Patch) -> None:
    """Call this when a patch that teaches has been applied or undone. The caller saves the patch."""
    reworded = [lesson for name in patch.rewords if (lesson := store.lessons.worded_by(store.patches.get(name)))]
    lesson = store.lessons.worded_by(patch) or _continued_or_new(patch, reworded)
    # Of several lessons that are merged, the first goes on, and holds the others' history until the merge is undone.
    of_the_others = [name for other in reworded if other.id != lesson.id for name in other.wordings]
    lesson.wordings = [name for name in lesson.wordings if name not in of_the_others]
    if patch.status == "applied":
        lesson.wordings += of_the_others
    if patch.id not in lesson.wordings:
        lesson.wordings.append(patch.id)
    store.lessons.save(lesson)
    patch.lesson = lesson.id
    hide_earlier_words(store, patch)


def hide_earlier_words(store: Store, patch: Patch) -> None:
    """Once a lesson is someone's own, the patches that came before it must not show it to others either."""
    if not patch.scope.person:
        return
    superseded = store.patches.that_are("superseded")
    waiting, seen = [patch], {patch.id}
    while waiting:
        later = waiting.pop()
        names = {*later.rewords, *(each.id for each in superseded if each.replaced_by == later.id)} - seen
        seen |= names
        for earlier in map(store.patches.get, names):
            earlier.is_private = True
            store.patches.save(earlier)
            waiting.append(earlier)


def _continued_or_new(patch: Patch, reworded: list[Lesson]) -> Lesson:
    return reworded[0] if reworded else Lesson(id=patch.id, patch=patch)
