"""Before a card: the lessons in force that a new standing lesson repeats, extends or comes close to."""

import re
from dataclasses import dataclass

from reflection.agents.base import Profile
from reflection.errors import Refused
from reflection.patches import aiming
from reflection.patches.review import Review
from reflection.patches.sources.changing import LessonChanger
from reflection.records.lesson import Lesson
from reflection.records.patch import Patch, Related
from reflection.records.scope import Scope
from reflection.similar import Index, terms_in
from reflection.store import Store
from reflection.wording import say

MOST_SHOWN = 2
CLOSE = 0.5  # of the shorter lesson's telling words
MIN_EXTENDED_BYTES = 12  # a shorter lesson may be a part of any other by chance
PUNCTUATION = re.compile(r"""[\s.,;:!?"'`，。；：！？、“”‘’]+""")  # other signs carry meaning, as in C++ and C#


@dataclass(frozen=True)
class Relater:
    store: Store
    review: Review
    profiles: list[Profile]
    changer: LessonChanger

    def related(self, patch: Patch) -> Patch:
        """The patch, or one that changes an older lesson in its place. Refuses a lesson that holds already."""
        self.review.vet(patch)
        if patch.kind != "standing" or patch.old_text_pattern:
            return patch
        lessons = [each for each in self.store.lessons.in_force() if each.is_standing and each.has_words]
        for lesson in lessons:
            if lesson.patch.scope == patch.scope and (changed := self._in_place_of(patch, lesson)):
                return self.review.vet(aiming.described_as(patch, changed))
        heard_with_it = [each for each in lessons if _may_be_heard_together(patch, each)]
        conflicts = [each.patch for each in patch.related]
        close = [Related(patch=name, how="close") for name in _close_to(patch, heard_with_it) if name not in conflicts]
        patch.related = [*patch.related, *close][:MOST_SHOWN]
        return patch

    def lesson_that_says(self, words: str, profiles: list[Profile], scope: Scope) -> Lesson | None:
        for lesson in self.store.lessons.in_force():
            holds_there = lesson.patch.scope == scope and {each.name for each in profiles}.issubset(lesson.profiles)
            if holds_there and _bare(lesson.patch.words) == _bare(words):
                return lesson
        return None

    def _in_place_of(self, patch: Patch, lesson: Lesson) -> Patch | None:
        """A repeat widens the old lesson to the new one's profiles. One that only adds words to it amends it."""
        new, old = _bare(patch.words), _bare(lesson.patch.words)
        wanted = {target.profile for target in patch.targets}
        profiles = [each for each in self.profiles if each.name in {*wanted, *lesson.profiles}]
        if new == old:
            if wanted.issubset(lesson.profiles):
                raise Refused(say("scope.holds_already", id=lesson.patch.id))
            return self.changer.changed(lesson, profiles, patch.scope)
        if new.startswith(old) and len(old.encode()) >= MIN_EXTENDED_BYTES and wanted.issuperset(lesson.profiles):
            return self.changer.changed(lesson, profiles, patch.scope, patch.words)
        return None


def _bare(words: str) -> str:
    return PUNCTUATION.sub(" ", words.lower()).strip() + " "


def _may_be_heard_together(patch: Patch, lesson: Lesson) -> bool:
    one, other = patch.scope, lesson.patch.scope
    is_apart = (one.person and other.person and one.person != other.person) or (
        one.project and other.project and one.project != other.project
    )
    return not is_apart and any(target.profile in lesson.profiles for target in patch.targets)


def _close_to(patch: Patch, lessons: list[Lesson]) -> list[str]:
    words = {each.patch.id: each.patch.words for each in lessons}
    own = terms_in(patch.words)

    def is_close(other: set[str]) -> bool:
        return len(own & other) >= CLOSE * min(len(own), len(other))

    return [name for name in Index(words).nearest(patch.words, MOST_SHOWN) if is_close(terms_in(words[name]))]
