"""Has the model rewrite a patch the way the owner asks."""

from dataclasses import dataclass

from reflection.agents.base import Profile
from reflection.errors import Refused
from reflection.issues.joining import best_reader
from reflection.llm.client import NoAnswer
from reflection.llm.models import Models
from reflection.patches import aiming
from reflection.patches.review import Review
from reflection.patches.sources.assigning import Assigner
from reflection.patches.sources.changing import LessonChanger
from reflection.patches.sources.drafting import Drafter
from reflection.patches.sources.scoping import Scoper, chooses_everyone, does_the_same, profiles_chosen_by
from reflection.patches.sources.stopping import Stopper, wording_meant_by
from reflection.patches.sources.vetting import Declined
from reflection.privacy.redact import Redactor
from reflection.records.patch import Patch
from reflection.records.scope import NO_CHOICE, ScopeChoice
from reflection.records.stop import are_the_same
from reflection.store import Store
from reflection.wording import say

MAX_WISH_CHARS = 1000


@dataclass(frozen=True)
class Reviser:
    store: Store
    redact: Redactor
    review: Review
    profiles: list[Profile]
    models: Models
    assigner: Assigner
    drafter: Drafter
    scoper: Scoper
    changer: LessonChanger
    stopper: Stopper

    def revise(self, patch_id: str, wish: str) -> Patch:
        """Returns a waiting patch: in place of this one, or to reword its lesson. Refuses if nothing would differ."""
        lesson = self.store.lessons.now_of(wording_meant_by(self.store, self.store.patches.get(patch_id)))
        old = lesson.patch if lesson else self.review.expect_revisable(patch_id)
        if not wish.strip() or len(wish) > MAX_WISH_CHARS:
            raise Refused(say("revise.too_long", limit=MAX_WISH_CHARS))
        if old.scope.person and chooses_everyone(wish):
            return self.scoper.change(patch_id, [], ScopeChoice(person=""))
        if profiles := profiles_chosen_by(wish, self.profiles):
            return self.scoper.change(patch_id, profiles, NO_CHOICE)
        new = self._redrafted(old, self.redact.typed(wish))
        if new.stop_for or (does_the_same(old, new) and not are_the_same(old.stop, new.stop)):
            return self.stopper.offer(patch_id, new)
        new.source, new.issue, new.grounds, new.confidence = "revision", old.issue, old.grounds, old.confidence
        if lesson:
            return self.review.propose(self.changer.reworded(lesson, new))
        if does_the_same(old, new):
            raise Refused(say("revise.unchanged", id=old.id))
        new.rewords = old.rewords
        return self.review.propose_instead(old.id, new)

    def _redrafted(self, old: Patch, wish: str) -> Patch:
        models, target = self.models, old.first_target
        incidents = self.store.incidents.of(self.store.issues.get(old.issue)) if old.issue else []
        model, readable = best_reader(models, [each for each in incidents if each.profile == target.profile])
        if not (model := model or models.of(target.profile)):
            raise Refused(say("revise.no_model"))
        examples = [each for each in readable if each.may_teach]
        assignment = self.assigner.assignment(model, target.profile, examples, old.issue)
        assignment.earlier, assignment.wish, assignment.is_in_force = old, wish, old.status == "applied"
        assignment.is_private, assignment.choice = old.is_private, ScopeChoice(person=old.scope.person)
        self.assigner.focus(assignment, old.scope.person, old.words)
        assignment.waiting = [lesson for lesson in assignment.waiting if lesson != old.gist]
        if target.kind == "skill" and old.type == "update":
            assignment.skills[target.file_name] = assignment.knowledge.text_of_skill(target.file_name)
        profiles = aiming.profiles_in(old.places or old.targets, self.profiles)
        try:
            return self.drafter.write(model, assignment, profiles).patch
        except Declined as reason:
            raise Refused(say("revise.declined", reason=reason)) from None
        except NoAnswer as problem:
            raise Refused(next(iter(models.warnings), str(problem))) from None
