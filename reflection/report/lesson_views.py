"""What is said of a lesson, worked out once for the JSON, the chat, the terminal and the page."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from reflection.privacy.audience import Audience, may_see
from reflection.records.lesson import Lesson
from reflection.report import patch_views
from reflection.report.titles import plain
from reflection.store import Store
from reflection.wording import say


class LessonView(NamedTuple):
    place: str  # its patch's id, and the file and profiles in which it stands
    text: str
    track_record: str


@dataclass(frozen=True)
class LessonViews:
    store: Store

    def learnt(self, audience: Audience = Audience.OWNER) -> list[Lesson]:
        """The latest first."""
        lessons = [each for each in self.store.lessons.in_force() if each.has_words and may_see(audience, each.patch)]
        return sorted(lessons, key=lambda lesson: -lesson.worded_at)

    def published(self, lesson: Lesson) -> dict[str, Any]:
        """As docs/formats.md describes it."""
        record = self.store.lesson_uses.track_record(lesson.wordings)
        counts = {"reached": record.reached, "kept": record.kept, "broken": record.broken}
        return patch_views.published(lesson.patch) | counts

    def view(self, lesson: Lesson) -> LessonView:
        patch, profiles = lesson.patch, [plain(copy.profile) for copy in lesson.copies]
        return LessonView(
            place=say("lesson.place", id=patch.id, name=plain(patch_views.name_of(patch)), profiles=profiles),
            text=patch_views.words_of(patch),
            track_record=self.track_record(lesson),
        )

    def track_record(self, lesson: Lesson) -> str:
        """How often it reached the agent and was kept, in any of its wordings."""
        record = self.store.lesson_uses.track_record(lesson.wordings)
        reached = say("lesson.reached" if record.reached else "lesson.not_reached", n=record.reached)
        return reached + (say("lesson.kept", kept=record.kept, judged=record.judged) if record.judged else "")
