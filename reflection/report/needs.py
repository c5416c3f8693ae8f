"""All that needs the owner. The page, `/pending` and the summary go by this one list."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from reflection.agents.base import Profile
from reflection.clock import Clock
from reflection.lessons.publishing import is_for_the_plugin
from reflection.owners import Owners
from reflection.patches.transitions import allows
from reflection.records.base import DAY
from reflection.records.issue import Issue
from reflection.records.lesson import Lesson
from reflection.records.patch import Patch
from reflection.report.issue_views import IssueViews
from reflection.report.patch_views import PatchViews
from reflection.report.titles import plain, title_of
from reflection.store import Store
from reflection.wording import say

LATELY = 30 * DAY
BREACHES_TO_TELL = 2

Kind = Literal["plugin", "returned", "patch", "todo", "unfinished", "broken", "unheard", "owner", "in_queue"]


class Need(NamedTuple):
    """Anyone may read its words."""

    kind: Kind
    words: str
    action: str  # what to send or do
    subject: Issue | Patch | None = None


@dataclass(frozen=True)
class Needs:
    store: Store
    clock: Clock
    profiles: list[Profile]
    owners: Owners
    issue_views: IssueViews
    patch_views: PatchViews

    def every(self, waiting: list[Patch]) -> list[Need]:
        """The most pressing first."""
        today, in_force = self.clock.day(), self.store.lessons.in_force()
        lessons = [each for each in in_force if each.has_words and not each.patch.scope.has_ended_by(today)]
        todos = self.issue_views.open_todos()
        returned = [issue for issue in self.store.issues.notable() if self._has_returned(issue) and issue not in todos]
        unfinished = [patch for patch in self.store.patches.that_are("applied") if allows(patch, "approve")]
        return [
            *self._plugins(lessons),
            *(_about("returned", issue, title_of(issue)) for issue in returned),
            *(_about("patch", patch, self.patch_views.headline(patch)) for patch in waiting),
            *(_about("todo", issue, title_of(issue)) for issue in todos),
            *(_about("unfinished", patch, self.patch_views.headline(patch)) for patch in unfinished),
            *self._lessons_in_trouble(lessons),
            *self._questions(),
        ]

    def _plugins(self, lessons: list[Lesson]) -> Iterator[Need]:
        """One that is absent is needed only once a lesson depends on it."""
        alike: dict[str, list[str]] = {}
        for profile in self.profiles:
            status = profile.plugin_state().status
            is_missed = status != "absent" or any(_depends_on_the_plugin(each, profile) for each in lessons)
            if status != "live" and is_missed:
                alike.setdefault(status, []).append(plain(profile.name))
        for state, names in alike.items():
            action = (
                "restart" if state == "needs_restart" else "status" if state in ("failing", "unheard") else "connect"
            )
            yield Need("plugin", say(f"need.plugin_{state}", profiles=names), say(f"need_action.{action}"))

    def _has_returned(self, issue: Issue) -> bool:
        is_lately = issue.counts.last_seen > self.clock.now() - LATELY
        fails_again = issue.was_done_in_vain and is_lately and not issue.verdict.has_stopped
        return (fails_again or issue.verdict.status == "regressed") and not issue.is_settled

    def _lessons_in_trouble(self, lessons: list[Lesson]) -> Iterator[Need]:
        judged = self.store.lesson_uses.judged_since(self.clock.day(self.clock.now() - LATELY))
        for lesson in lessons:
            if lesson.patch.id in judged:
                record = self.store.lesson_uses.track_record([lesson.patch.id])
                if (trouble := record.trouble) and record.broken >= BREACHES_TO_TELL:
                    yield _about(trouble, lesson.patch, self.patch_views.headline(lesson.patch))

    def _questions(self) -> Iterator[Need]:
        if self.owners.candidates():
            yield Need("owner", say("need.owner"), say("need_action.owner"))
        last_night = self.store.dreams.last(until=self.clock.now())
        if last_night and (left := last_night.metrics.left_in_hermes_queue):
            yield Need("in_queue", say("need.in_queue", n=left), say("need_action.in_queue"))


def _about(kind: Kind, subject: Issue | Patch, words: str) -> Need:
    return Need(kind, words, say(f"need_action.{kind}", number=subject.number), subject)


def _depends_on_the_plugin(lesson: Lesson, profile: Profile) -> bool:
    patch = lesson.patch
    if profile.name not in lesson.profiles or not is_for_the_plugin(patch):
        return False
    if profile.instructions_name and profile.takes_lessons():  # it has their words without one
        return bool(patch.stop or patch.scope.project)
    return True
