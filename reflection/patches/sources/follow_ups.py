"""The next step for a lesson that did not help: it never arrived, it arrived and was broken, or it is not needed."""

from contextlib import suppress
from dataclasses import dataclass

from reflection.errors import Refused
from reflection.files.editing import Document, edit_between
from reflection.issues.statistics import MIN_CLEAN_CHANCES
from reflection.llm.client import NoAnswer
from reflection.patches import aiming
from reflection.patches.review import Review
from reflection.patches.sources.drafting import Declined, Drafter
from reflection.privacy.audience import Audience, may_see
from reflection.records.base import DAY
from reflection.records.issue import ENOUGH_EPISODES, Issue, Tally
from reflection.records.patch import Patch
from reflection.records.report import Event
from reflection.store.lesson_uses import LessonEffect, LessonRecord
from reflection.wording import cut, say

ENOUGH_GAIN = 0.75  # a lesson that cuts failures, or wasted calls, by a quarter stays
BROKEN_TO_REWORD = 2
QUOTE_CHARS = 200
READ_WITHIN = 30 * DAY  # a conversation can wait many nights to be read


@dataclass
class FollowUps:
    drafter: Drafter

    def offer_next_steps(self) -> None:
        """Each step is offered once for a lesson."""
        store, clock = self.drafter.review.store, self.drafter.review.clock
        pending = store.patches.that_are("pending")
        judged = store.lesson_uses.judged_since(clock.day(clock.now() - READ_WITHIN))
        busy = {name for patch in pending for name in (patch.issue, *patch.replaces)} - {None}
        for lesson in store.patches.that_are("applied"):
            issue = store.issues.get(lesson.issue) if lesson.issue else None
            if lesson.is_a_lesson and busy.isdisjoint((lesson.id, lesson.issue)) and not (issue and issue.muted):
                record = store.lesson_uses.record_of(lesson) if lesson.id in judged else LessonRecord()
                with suppress(Refused, OSError):  # its lines were edited since, so they are the owner's now
                    self._follow_up(lesson, issue, record)
                    busy |= {patch.issue for patch in store.patches.that_are("pending")} - {None}

    def _follow_up(self, lesson: Patch, issue: Issue | None, record: LessonRecord) -> None:
        review = self.drafter.review
        goes_on = issue and issue.verdict.has_work and issue.verdict.status in ("still_exists", "regressed")
        effect = review.store.lesson_uses.effect(lesson, issue) if issue and goes_on else LessonEffect(Tally(), 0, 0)
        fails_with_it = effect.with_lesson.failures >= ENOUGH_EPISODES and not lesson.acts_after_the_error
        fails_without_it = issue and goes_on and (issue.verdict.after or Tally()).failures >= ENOUGH_EPISODES
        is_ignored = record.broken_though_reached >= max(BROKEN_TO_REWORD, record.kept / 3)
        is_broken_unseen = record.broken > record.broken_though_reached
        if reason := _why_remove(lesson, issue, record, effect):
            if not self._was_offered("removal", lesson):
                self._note_offer("removal", lesson, review.propose(removal_of(review, lesson, reason)))
        elif fails_with_it or is_ignored:
            self._reword(lesson, issue)
            if review.store.fact(f"rewording of {lesson.id}") == "" and not self._was_offered("advice", lesson):
                self._tell("advice", lesson, say("follow_up.ignored", id=lesson.id))  # no other words will come
        elif is_broken_unseen or (fails_without_it and not effect.with_lesson.chances):
            self._bring_closer(lesson)

    def _reword(self, lesson: Patch, issue: Issue | None) -> None:
        drafter, review, target = self.drafter, self.drafter.review, lesson.first_target
        model = drafter.models.of(target.profile)
        if not model or self._was_offered("rewording", lesson):
            return
        incidents = review.store.incidents.of(issue) if issue else []
        readable = [each for each in incidents if drafter.models.reader_of(each.profile, each.endpoint) is model]
        assignment = drafter.assignment(model, target.profile, [each for each in readable if each.may_teach])
        profiles = aiming.profiles_in(lesson.targets_that_are("applied"), review.profiles())
        is_all_readable = all(drafter.models.of(profile.name) is model for profile in profiles)
        assignment.earlier, assignment.was_ignored = lesson, True
        assignment.breaches = review.store.lesson_uses.quotes(lesson, "broken") if is_all_readable else []
        with suppress(NoAnswer):
            try:
                patch, _ = drafter.write(model, assignment, profiles)
            except (Declined, Refused):
                self._note_offer("rewording", lesson, None)
                return
            patch.source, patch.issue, patch.reason = "follow_up", lesson.issue, say("follow_up.broken", id=lesson.id)
            self._note_offer("rewording", lesson, review.propose(patch))
            self._note_offer("rewording", patch, None)  # other words are tried once

    def _bring_closer(self, lesson: Patch) -> None:
        """A lesson in a skill that is not loaded is offered as a standing one. That needs the plugin to arrive."""
        review = self.drafter.review
        if self._was_offered("delivery", lesson):
            return
        profiles = aiming.profiles_in(lesson.targets_that_are("applied"), review.profiles())
        if lesson.kind == "skill" and lesson.type == "update" and "\n" not in lesson.gist:
            reason = say("follow_up.unloaded", id=lesson.id)
            moved = aiming.standing_lesson(profiles, lesson.gist, source="follow_up", issue=lesson.issue, reason=reason)
            moved.owners_sentences = lesson.owners_sentences
            self._note_offer("delivery", lesson, review.propose(moved))
        else:
            self._tell("delivery", lesson, say("follow_up.undelivered", id=lesson.id))

    def _tell(self, step: str, lesson: Patch, words: str) -> None:
        review = self.drafter.review
        quoted = lesson.suggested_change or cut(lesson.gist, QUOTE_CHARS)
        notice = Event(kind="notice", text=words, quoted=quoted if may_see(Audience.OTHERS, lesson) else "")
        review.store.events.add(notice, review.clock.now())
        self._note_offer(step, lesson, None)

    def _was_offered(self, step: str, lesson: Patch) -> bool:
        """An offer that went stale before it was answered does not count."""
        store = self.drafter.review.store
        offer = store.fact(f"{step} of {lesson.id}")  # a patch's id, or "" for a step that brought no patch
        return store.patches.get(offer).status != "stale" if offer else offer == ""

    def _note_offer(self, step: str, lesson: Patch, patch: Patch | None) -> None:
        self.drafter.review.store.set_fact(f"{step} of {lesson.id}", patch.id if patch else "")


def removal_of(review: Review, lesson: Patch, reason: str) -> Patch:
    """A patch that takes the lesson out of every copy, without bringing back the wordings that it replaced."""
    holding = lesson.targets_that_are("applied")
    today = review.planner.read(holding[0])
    without = _without(review, lesson, holding[0].path, today)
    old, new = edit_between(Document(today or b""), Document(lesson.preamble.encode() if without is None else without))
    fields = {"source": "removal", "replaces": [lesson.id], "issue": lesson.issue, "preamble": lesson.preamble}
    why = {"reason": reason, "suggested_change": say("removal.summary", id=lesson.id)}
    return aiming.patch_for(aiming.copies_in(holding, review.profiles()), old, new, lesson.kind, **fields, **why)


def _without(review: Review, lesson: Patch, path: str, content: bytes | None) -> bytes | None:
    content = review.planner.without(lesson, lesson.target_at(path), content)
    for earlier in map(review.store.patches.get, reversed(lesson.replaces)):
        if any(target.path == path for target in earlier.targets):
            content = _without(review, earlier, path, content)
    return content


def _why_remove(lesson: Patch, issue: Issue | None, record: LessonRecord, effect: LessonEffect) -> str | None:
    if lesson.source == "merge":  # it holds several lessons, and nothing says which one is meant
        return None
    if record.withdrawn:
        return say("removal.withdrawn")
    if issue and issue.cause.is_missing_thing and issue.verdict.seen_working >= MIN_CLEAN_CHANCES:
        return say("removal.cause_gone", name=issue.name, episodes=issue.verdict.seen_working)
    before = issue.verdict.before if issue else None
    held = effect.with_lesson
    if held.chances < MIN_CLEAN_CHANCES or not (before and before.chances):
        return None
    fails_less = held.rate < ENOUGH_GAIN * before.rate
    wastes_less = lesson.acts_after_the_error and effect.wasted_after < ENOUGH_GAIN * effect.wasted_before
    return None if fails_less or wastes_less else say("removal.useless", before=before, after=held)
