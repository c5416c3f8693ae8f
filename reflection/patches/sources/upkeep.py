"""Keeps each lesson where it is needed: cards that widen one, narrow one, or retire one that has had its day."""

from contextlib import suppress
from dataclasses import dataclass

from reflection.agents.base import Profile
from reflection.clock import Clock
from reflection.errors import Refused
from reflection.owners import Owners
from reflection.patches import aiming
from reflection.patches.review import Review
from reflection.patches.sources.changing import LessonChanger
from reflection.portable import lists
from reflection.records.base import DAY
from reflection.records.incident import Incident
from reflection.records.lesson import FollowUp, Lesson, NextStep
from reflection.records.patch import Grounds, Patch
from reflection.records.report import Event
from reflection.store import Store
from reflection.wording import say

UNUSED_DAYS = 90
READ_WITHOUT_IT = 30  # conversations that the model has read in that time
MOST_NAMED = 10
TOLD_OF_OTHERS = "profiles known to be shared"


@dataclass(frozen=True)
class Upkeep:
    store: Store
    clock: Clock
    review: Review
    profiles: list[Profile]
    owners: Owners
    changer: LessonChanger

    def offer_changes(self) -> None:
        """Each is offered once for each wording of a lesson."""
        waiting = self.store.patches.that_are("pending")
        busy = {name for patch in waiting for name in patch.replaces}
        lessons = [each for each in self.store.lessons.in_force() if each.has_words and each.patch.id not in busy]
        self._tell_who_else_hears(lessons)
        for lesson in lessons:
            with suppress(Refused, OSError):  # its lines were edited just now
                if lesson.patch.scope.has_ended_by(self.clock.day()):
                    self._retire(lesson, say("removal.ended", day=lesson.patch.scope.until))
                elif lesson.issue and not lesson.last_follow_up("widening"):
                    self._widen_if_needed(lesson)
        if not any(patch.is_removal for patch in waiting):
            self._retire_one_that_is_unused(lessons)

    def _widen_if_needed(self, lesson: Lesson) -> None:
        """If it has had to be said again, in a profile or by a person that it does not cover."""
        issue, scope = self.store.issues.get(lesson.issue or ""), lesson.patch.scope
        if issue.muted or issue.counts.last_seen <= lesson.worded_at:
            return
        since = [each for each in self.store.incidents.of(issue) if each.at > lesson.worded_at and each.may_teach]
        elsewhere = [each for each in since if each.profile not in lesson.profiles and _may_ask_for(lesson, each)]
        unsuited = {each.name for each in self.profiles if aiming.foreign_tools(lesson.patch, each, self.profiles)}
        if elsewhere := [each for each in elsewhere if each.profile not in unsuited]:
            self._offer("widening", lesson, self._widened_to(elsewhere, lesson))
        elif scope.person and not issue.is_private and (wish := _by_another(since, scope.person)):
            self._offer("widening", lesson, self._copy_for(wish, lesson))

    def _widened_to(self, elsewhere: list[Incident], lesson: Lesson) -> Patch:
        new = sorted({each.profile for each in elsewhere})
        profiles = [each for each in self.profiles if each.name in (*lesson.profiles, *new)]
        patch = self.changer.changed(lesson, profiles, lesson.patch.scope)
        patch.reason = say("follow_up.elsewhere", id=lesson.patch.id, profiles=new)
        return _resting_on(elsewhere, patch)

    def _copy_for(self, wish: Incident, lesson: Lesson) -> Patch:
        person = wish.speaker.person if wish.speaker else ""
        scope = lesson.patch.scope.model_copy(update={"person": person})
        profiles = [each for each in self.profiles if each.name == wish.profile]
        patch = aiming.standing_lesson(profiles, lesson.patch.words, scope=scope)
        patch.source, patch.issue = "follow_up", lesson.issue
        patch.reason = say("follow_up.another_person", id=lesson.patch.id)
        return _resting_on([wish], patch)

    def _tell_who_else_hears(self, lessons: list[Lesson]) -> None:
        """Once for each profile that turns out to serve others. A private lesson also gets a card that narrows it."""
        told = self.store.fact(TOLD_OF_OTHERS, [])
        shared = [each.name for each in self.profiles if each.name not in told and self.owners.is_shared(each.name)]
        heard = [each for each in lessons if _was_said_by_the_owner(each) and not {*shared}.isdisjoint(each.profiles)]
        if heard:
            ids = [each.patch.id for each in heard[:MOST_NAMED]]
            text = say("notice.heard_by_others", profiles=shared, n=len(heard), ids=ids, number=heard[0].patch.number)
            self.store.events.add(Event(kind="notice", text=text), self.clock.now())
        for lesson in heard:
            if lesson.patch.is_private:
                with suppress(Refused, OSError):
                    self._narrow(lesson)
        if shared:
            self.store.set_fact(TOLD_OF_OTHERS, [*told, *shared])

    def _narrow(self, lesson: Lesson) -> None:
        scope = lesson.patch.scope.model_copy(update={"person": lists.OWNER})
        patch = self.changer.changed(lesson, aiming.profiles_in(lesson.copies, self.profiles), scope)
        patch.reason = say("follow_up.private")
        self._offer("narrowing", lesson, patch)

    def _retire_one_that_is_unused(self, lessons: list[Lesson]) -> None:
        """A lesson about a failure is left to its issue's counts."""
        long_ago = self.clock.now() - UNUSED_DAYS * DAY
        old = [each for each in lessons if each.is_standing and each.worded_at < long_ago]
        needed = self.store.lesson_uses.judged_since(self.clock.day(long_ago)) if old else set()
        for lesson in old:
            is_in_question = lesson.patch.id not in needed and not lesson.last_follow_up("retiring")
            if is_in_question and self._was_looked_for(lesson, long_ago):
                with suppress(Refused, OSError):
                    self._retire(lesson, say("removal.unused", days=UNUSED_DAYS))
                    return

    def _was_looked_for(self, lesson: Lesson, since: float) -> bool:
        if lesson.issue and self.store.issues.get(lesson.issue).verdict.has_work:
            return False
        return self.store.episodes.count_read(lesson.profiles, self.clock.day(since)) >= READ_WITHOUT_IT

    def _retire(self, lesson: Lesson, reason: str) -> None:
        if not lesson.last_follow_up("retiring"):
            self._offer("retiring", lesson, self.changer.removal(lesson, reason))

    def _offer(self, step: NextStep, lesson: Lesson, patch: Patch) -> None:
        self.review.propose(patch)
        follow_up = FollowUp(step=step, wording=lesson.patch.id, outcome="card", card=patch.id)
        self.store.lessons.add_follow_up(lesson, follow_up)


def _may_ask_for(lesson: Lesson, incident: Incident) -> bool:
    """A person's own lesson spreads only by their own words, and one for everyone not by a guest's."""
    person = lesson.patch.scope.person
    if not (incident.said and incident.speaker):
        return not person
    return incident.speaker.person == (person or lists.OWNER)


def _by_another(incidents: list[Incident], person: str) -> Incident | None:
    return next((each for each in incidents if each.speaker and each.speaker.person not in ("", person)), None)


def _was_said_by_the_owner(lesson: Lesson) -> bool:
    patch = lesson.patch
    is_a_wish = patch.grounds.kind == "said" if patch.grounds else patch.source != "import"
    return lesson.is_standing and is_a_wish and not patch.scope.person


def _resting_on(incidents: list[Incident], patch: Patch) -> Patch:
    if said := [each for each in incidents if each.said]:
        patch.grounds = Grounds(kind="said", episodes=len({each.episode for each in said}), example=said[0])
    return patch
