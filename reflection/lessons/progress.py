"""How a lesson's present wording has done, and so whether it should go, be reworded or be brought closer."""

from dataclasses import dataclass

from reflection.issues.statistics import MIN_CLEAN_CHANCES
from reflection.records.issue import ENOUGH_EPISODES, Issue, Tally
from reflection.records.lesson import KEPT_FOR_EACH_BREACH, Lesson, TrackRecord
from reflection.store import Store
from reflection.store.lesson_uses import LessonEffect
from reflection.wording import say

ENOUGH_GAIN = 0.75  # a lesson that cuts failures, or wasted calls, by a quarter stays
BROKEN_TO_REWORD = 2
NO_EFFECT = LessonEffect(Tally(), 0, 0)


@dataclass(frozen=True)
class Progress:
    lesson: Lesson
    issue: Issue | None
    record: TrackRecord  # as the reading model saw it
    effect: LessonEffect  # as code counted it, while the issue's failures go on

    @property
    def reason_to_remove(self) -> str | None:
        issue = self.issue
        if self.lesson.patch.source == "merge":  # it holds several lessons, and nothing says which one is meant
            return None
        if self.record.withdrawn:
            return say("removal.withdrawn")
        if issue and issue.cause.is_missing_thing and issue.verdict.seen_working >= MIN_CLEAN_CHANCES:
            return say("removal.cause_gone", name=issue.name, episodes=issue.verdict.seen_working)
        if issue and issue.verdict.before and self._is_no_better_than(issue.verdict.before):
            return say("removal.useless", before=issue.verdict.before, after=self.effect.with_lesson)
        return None

    @property
    def is_ignored(self) -> bool:
        """The agent had it, and went wrong even so."""
        is_meant_to_prevent = not self.lesson.patch.acts_after_the_error
        fails_with_it = is_meant_to_prevent and self.effect.with_lesson.failures >= ENOUGH_EPISODES
        too_many = max(BROKEN_TO_REWORD, self.record.kept / KEPT_FOR_EACH_BREACH)
        return fails_with_it or self.record.broken_though_reached >= too_many

    @property
    def does_not_arrive(self) -> bool:
        """The agent goes wrong in conversations that it did not reach."""
        if self.record.missed:
            return True
        since = self.issue.verdict.after if self.issue and _still_fails(self.issue) else None
        return bool(since and since.failures >= ENOUGH_EPISODES and not self.effect.with_lesson.chances)

    def _is_no_better_than(self, before: Tally) -> bool:
        effect = self.effect
        if effect.with_lesson.chances < MIN_CLEAN_CHANCES or not before.chances:
            return False
        fails_less = effect.with_lesson.rate < ENOUGH_GAIN * before.rate
        wastes_less = effect.wasted_after < ENOUGH_GAIN * effect.wasted_before
        return not (fails_less or (wastes_less and self.lesson.patch.acts_after_the_error))


def progress_of(store: Store, lesson: Lesson, issue: Issue | None, *, was_judged_lately: bool) -> Progress:
    record = store.lesson_uses.track_record([lesson.patch.id]) if was_judged_lately else TrackRecord()
    effect = store.lesson_uses.effect(lesson.patch, issue) if issue and _still_fails(issue) else NO_EFFECT
    return Progress(lesson, issue, record, effect)


def _still_fails(issue: Issue) -> bool:
    return issue.verdict.has_work and issue.verdict.status in ("still_exists", "regressed")
