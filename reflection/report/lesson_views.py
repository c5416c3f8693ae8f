"""What is said of a lesson, worked out once for the JSON, the chat, the terminal and the page."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from reflection.agents.base import Profile
from reflection.clock import Clock
from reflection.owners import Owners
from reflection.patches import aiming
from reflection.portable import lists
from reflection.privacy.audience import Audience, may_see
from reflection.records.lesson import Lesson, TrackRecord
from reflection.report import patch_views
from reflection.report.scopes import limits_of
from reflection.report.stops import how_it_did, in_words
from reflection.report.titles import plain
from reflection.store import Store
from reflection.wording import say


class LessonView(NamedTuple):
    place: str  # its patch's id, and the file and profiles in which it stands
    text: str
    track_record: str
    stop: str  # what it stops, in words
    limits: list[str]  # why it is not said, its scope, and its profiles where there are others
    record: TrackRecord  # of its present wording


def count_of(lesson: Lesson) -> int:
    """One patch can have merged several."""
    return len(lesson.patch.words.split("\n")) if lesson.is_standing else 1


@dataclass(frozen=True)
class LessonViews:
    store: Store
    clock: Clock
    profiles: list[Profile]
    owners: Owners

    def learnt(self, audience: Audience = Audience.OWNER) -> list[Lesson]:
        """The latest first."""
        lessons = [each for each in self.store.lessons.in_force() if each.has_words and may_see(audience, each.patch)]
        return sorted(lessons, key=lambda lesson: -lesson.worded_at)

    def published(self, lesson: Lesson) -> dict[str, Any]:
        """As docs/formats.md describes it."""
        record = self.store.lesson_uses.track_record(lesson.wordings)
        counts = {"reached": record.reached, "kept": record.kept, "broken": record.broken}
        stops = self.store.stops.record_of(lesson.wordings)
        return patch_views.published(lesson.patch) | counts | stops._asdict()

    def view(self, lesson: Lesson) -> LessonView:
        patch = lesson.patch
        name, profiles = plain(patch_views.name_of(patch)), [*map(plain, lesson.profiles)]
        place = say("lesson.place", id=patch.id, name=name, profiles=profiles)
        limits, unsaid = limits_of(patch, self.owners), self._why_unsaid(lesson)
        return LessonView(
            place=" · ".join([place, *limits, *unsaid]),
            text=patch.words if count_of(lesson) > 1 else patch_views.words_of(patch),
            track_record=self.track_record(lesson),
            stop=f"🛑 {in_words(patch.stop)}" if patch.stop else "",
            limits=[*unsaid, *limits, *(profiles if len(self.profiles) > 1 else [])],
            record=self.store.lesson_uses.track_record([patch.id]),
        )

    def track_record(self, lesson: Lesson) -> str:
        """How often it reached the agent and was kept, in any of its wordings."""
        record = self.store.lesson_uses.track_record(lesson.wordings)
        reached = say("lesson.reached" if record.reached else "lesson.not_reached", n=record.reached)
        kept = say("lesson.kept", kept=record.kept, judged=record.judged) if record.judged else ""
        stops = self.store.stops.record_of(lesson.wordings)
        missed = say("lesson.missed", n=record.missed) if record.missed else ""
        return reached + kept + missed + (how_it_did(stops) if lesson.patch.stop or stops.stopped else "")

    def _why_unsaid(self, lesson: Lesson) -> list[str]:
        copies = aiming.copies_in(lesson.copies, self.profiles)
        if disabled := [plain(profile.name) for profile, path in copies if profile.is_disabled(path)]:
            return [say("lesson.disabled", profiles=disabled)]
        if lesson.patch.scope.has_ended_by(self.clock.day()):
            return [say("lesson.ended")]
        if lesson.is_standing and (
            away := [plain(each.name) for each, path in copies if not each.can_publish_from(path)]
        ):
            return [say("lesson.linked", profiles=away)]
        is_clear = not lesson.is_standing or lists.bullet_of(lesson.patch.own_lines(lesson.copies[0])).is_clear
        return [] if is_clear else [say("lesson.unclear")]
