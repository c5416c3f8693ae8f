"""The next step for a lesson that did not help: it never arrived, it was broken, or it is not needed."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from reflection.agents.base import Profile
from reflection.clock import Clock
from reflection.errors import Refused
from reflection.files import markdown
from reflection.files.disk import text_of
from reflection.lessons.progress import Progress, progress_of
from reflection.llm.client import Model, NoAnswer
from reflection.llm.models import Models
from reflection.patches import aiming
from reflection.patches.review import Review
from reflection.patches.sources.assigning import Assigner
from reflection.patches.sources.changing import LessonChanger
from reflection.patches.sources.drafting import Drafter
from reflection.patches.sources.stopping import with_stop
from reflection.patches.sources.vetting import Declined
from reflection.privacy.audience import Audience, may_see
from reflection.records.base import DAY
from reflection.records.issue import Issue
from reflection.records.lesson import FollowUp, Lesson, NextStep
from reflection.records.patch import Patch
from reflection.records.report import Event
from reflection.records.scope import ScopeChoice
from reflection.records.stop import Stop
from reflection.store import Store
from reflection.study.draft import Assignment
from reflection.wording import cut, say

QUOTE_CHARS = 200
OVERRIDES_TO_ASK = 4
READ_WITHIN = 30 * DAY  # a conversation can wait many nights to be read


@dataclass(frozen=True)
class FollowUps:
    store: Store
    clock: Clock
    changer: LessonChanger
    review: Review
    profiles: list[Profile]
    models: Models
    assigner: Assigner
    drafter: Drafter

    def offer_next_steps(self) -> None:
        """Each step is offered once for each wording of a lesson."""
        store = self.store
        judged = store.lesson_uses.judged_since(self.clock.day(self.clock.now() - READ_WITHIN))
        waiting = store.patches.that_are("pending")
        for lesson in store.lessons.in_force():
            issue = store.issues.get(lesson.issue) if lesson.issue else None
            if (issue and issue.muted) or any(_is_about(patch, lesson) for patch in waiting):
                continue
            with suppress(Refused, OSError):  # its lines were edited since, so they are the owner's now
                self._follow_up(progress_of(store, lesson, issue, was_judged_lately=lesson.patch.id in judged))
                waiting = store.patches.that_are("pending")

    def _follow_up(self, progress: Progress) -> None:
        lesson = progress.lesson
        if reason := progress.reason_to_remove:
            if self._is_untried("removal", lesson):
                self._offer("removal", lesson, self.changer.removal(lesson, reason))
        elif lesson.patch.stop:
            self._question_its_stop(lesson, lesson.patch.stop)
        elif progress.is_ignored:
            if self._is_untried("rewording", lesson):
                self._reword(lesson, progress.issue)
            rewording = lesson.last_follow_up("rewording")
            if rewording and rewording.outcome == "no_other_words" and self._is_untried("advice", lesson):
                self._tell("advice", lesson, say("follow_up.ignored", id=lesson.patch.id))
        elif progress.does_not_arrive and self._is_untried("moving", lesson):
            self._bring_closer(lesson)

    def _reword(self, lesson: Lesson, issue: Issue | None) -> None:
        """A stop comes first, if there is one. Other words are tried once, and never reworded in their turn."""
        old = lesson.patch
        if not (model := self.models.of(old.first_target.profile)):
            return
        profiles = aiming.profiles_in(lesson.copies, self.profiles)
        try:
            new = self.drafter.write(model, self._assignment(model, lesson, issue, profiles), profiles).patch
            if not new.stop_for:
                new = self._in_place_of(lesson, new)
        except NoAnswer:
            return  # the model is asked again tomorrow
        except (Declined, Refused):
            self._allow_no_other_words(lesson, old)
            return
        new.reason = say("follow_up.broken", id=old.id)
        if new.stop_for:
            self._offer("stopping", lesson, new)
            return
        new.source, new.issue = "follow_up", old.issue
        self._offer("rewording", lesson, new)
        self._allow_no_other_words(lesson, new)

    def _in_place_of(self, lesson: Lesson, drafted: Patch) -> Patch:
        """Raises Declined if the old words would stay beside the new, or the lesson would come to other profiles."""
        new = self.review.vet(self.changer.reworded(lesson, drafted))
        before = {each.name for each in aiming.profiles_in(lesson.copies, self.profiles)}
        after = {each.profile for each in new.places}
        if not any(target.removed for target in new.targets) or (lesson.is_standing and before != after):
            raise Declined
        return new

    def _assignment(self, model: Model, lesson: Lesson, issue: Issue | None, profiles: list[Profile]) -> Assignment:
        """It quotes only what this model may read."""
        incidents = self.store.incidents.of(issue) if issue else []
        readable = [each for each in incidents if self.models.reader_of(each.profile, each.endpoint) is model]
        examples = [each for each in readable if each.may_teach]
        assignment = self.assigner.assignment(model, lesson.patch.first_target.profile, examples, lesson.issue)
        assignment.earlier, assignment.was_ignored = lesson.patch, True
        assignment.may_stop &= self._is_untried("stopping", lesson)
        assignment.choice = ScopeChoice(person=lesson.patch.scope.person)
        self.assigner.focus(assignment, lesson.patch.scope.person, lesson.patch.words)
        if all(self.models.of(profile.name) is model for profile in profiles):
            assignment.breaches = self.store.lesson_uses.quotes(lesson.patch, "broken")
        return assignment

    def _question_its_stop(self, lesson: Lesson, stop: Stop) -> None:
        record = self.store.stops.record_of(lesson.wordings, since=stop.tried_at)
        if record.overridden >= max(OVERRIDES_TO_ASK, record.heeded + 1) and self._is_untried("unstopping", lesson):
            removal = with_stop(lesson.patch, None)
            removal.reason = say("stop.overridden", **record._asdict())
            self._offer("unstopping", lesson, removal)

    def _bring_closer(self, lesson: Lesson) -> None:
        """A lesson of one line in a skill that is not loaded is offered as a standing one too."""
        old = lesson.patch
        if lesson.is_standing and self._has_a_live_plugin(lesson):  # its cues have missed
            self._tell("moving", lesson, say("follow_up.always", id=old.id))
            return
        if lesson.is_standing or not _makes_sense_outside_its_skill(old):
            self._tell("moving", lesson, say("follow_up.undelivered", id=old.id))
            return
        new = aiming.standing_lesson(aiming.profiles_in(lesson.copies, self.profiles), old.gist)
        new.source, new.issue, new.owners_sentences = "follow_up", old.issue, old.owners_sentences
        new.acts_after_the_error = old.acts_after_the_error
        new.reason = say("follow_up.unloaded", id=old.id)
        self._offer("moving", lesson, new)

    def _has_a_live_plugin(self, lesson: Lesson) -> bool:
        profiles = aiming.profiles_in(lesson.copies, self.profiles)
        return all(profile.plugin_state().status == "live" for profile in profiles)

    def _is_untried(self, step: NextStep, lesson: Lesson) -> bool:
        """A card that went stale before it was answered does not count."""
        last = lesson.last_follow_up(step)
        if not last:
            return True
        return last.card is not None and self.store.patches.get(last.card).status == "stale"

    def _offer(self, step: NextStep, lesson: Lesson, patch: Patch) -> None:
        self.review.propose(patch)
        follow_up = FollowUp(step=step, wording=lesson.patch.id, outcome="card", card=patch.id)
        self.store.lessons.add_follow_up(lesson, follow_up)

    def _tell(self, step: NextStep, lesson: Lesson, words: str) -> None:
        patch = lesson.patch
        quoted = patch.suggested_change or cut(patch.gist, QUOTE_CHARS)
        notice = Event(kind="notice", text=words, quoted=quoted if may_see(Audience.OTHERS, patch) else "")
        self.store.events.add(notice, self.clock.now())
        self.store.lessons.add_follow_up(lesson, FollowUp(step=step, wording=patch.id, outcome="notice"))

    def _allow_no_other_words(self, lesson: Lesson, wording: Patch) -> None:
        follow_up = FollowUp(step="rewording", wording=wording.id, outcome="no_other_words")
        self.store.lessons.add_follow_up(lesson, follow_up)


def _makes_sense_outside_its_skill(patch: Patch) -> bool:
    """One line of prose does. A description, or a line of code, says nothing by itself."""
    if patch.type != "update" or patch.changes_listing or "\n" in patch.gist:
        return False
    return not markdown.is_code(text_of(Path(patch.first_target.path)), patch.gist)


def _is_about(patch: Patch, lesson: Lesson) -> bool:
    is_for_it = lesson.patch.id in (*patch.replaces, patch.stop_for)
    return is_for_it or (patch.issue is not None and patch.issue == lesson.issue)
