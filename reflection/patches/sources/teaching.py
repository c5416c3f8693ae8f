"""`/teach`: a lesson in the owner's own words."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from reflection.agents.base import Profile
from reflection.errors import Refused
from reflection.files import standing
from reflection.lessons.publishing import is_for_the_plugin
from reflection.llm.client import NoAnswer
from reflection.llm.models import Models
from reflection.owners import Owners
from reflection.patches import aiming
from reflection.patches.review import Review
from reflection.patches.sources.assigning import Assigner
from reflection.patches.sources.drafting import Drafter
from reflection.patches.sources.relating import Relater
from reflection.patches.sources.stopping import Stopper
from reflection.patches.sources.vetting import Declined
from reflection.portable import lists
from reflection.privacy.redact import Redactor
from reflection.records.patch import Patch
from reflection.records.scope import NO_CHOICE, Scope, ScopeChoice
from reflection.records.stop import Stop, are_the_same
from reflection.wording import say

MAX_CHARS = 1000


class Request(NamedTuple):
    words: str
    profiles: list[Profile]
    skill: str
    choice: ScopeChoice
    scope: Scope  # the choice, with the defaults filled in
    exactly: bool


@dataclass(frozen=True)
class Teacher:
    redact: Redactor
    review: Review
    profiles: list[Profile]
    models: Models
    assigner: Assigner
    drafter: Drafter
    owners: Owners
    relater: Relater
    stopper: Stopper

    def teach(
        self,
        words: str,
        chosen: list[Profile],
        skill: str = "",
        choice: ScopeChoice = NO_CHOICE,
        *,
        exactly: bool = False,
        stop: Stop | None = None,
    ) -> Patch:
        """The model chooses where the lesson goes. Without a model, or if it fails, the words go in as they are.

        A skill's identical copies in other profiles are covered too, unless the profiles were chosen `exactly`.
        """
        is_shared = not skill and any(self.owners.is_shared(profile.name) for profile in chosen)
        scope = choice.applied_to(Scope(person=lists.OWNER if is_shared else ""))
        request = Request(" ".join(words.split()), chosen, skill, choice, scope, exactly)
        plain = self._as_typed(request)
        if stop and (lesson := self.relater.lesson_that_says(request.words, chosen, scope)):
            return self.stopper.change(lesson.patch.id, stop)
        patch = self._placed_by_the_model(request, plain) or plain
        if stop and not is_for_the_plugin(patch):
            patch = plain
        if patch.kind == "skill" and patch.type == "update" and not exactly:
            holders = chosen if skill else aiming.profiles_in(patch.targets, self.profiles)
            patch = self._with_identical_copies(patch, holders)
        patch.source, patch.confidence, patch.reason = "teach", "high", request.words
        if stop:
            patch.stop = self.stopper.tried(self.review.vet(patch), stop)
        patch = self.relater.related(patch)
        same = next((other for other in self.review.waiting() if _was_taught_alike(other, patch)), None)
        return same or self.review.propose(patch)

    def _as_typed(self, request: Request) -> Patch:
        """The words at the end of the named skill, or else as a standing lesson."""
        words, chosen, skill = request.words, request.profiles, request.skill
        if not words or len(words) > MAX_CHARS:
            raise Refused(say("teach.length", limit=MAX_CHARS))
        if self.redact.typed(words) != words:
            raise Refused(say("guard.secret"))
        if skill in ("", standing.NAME):
            if lists.COMMENT.search(words):
                raise Refused(say("teach.comment"))
            patch = aiming.standing_lesson(chosen, words, scope=request.scope)
        elif request.scope.is_limited:
            raise Refused(say("scope.in_a_skill"))
        elif copies := aiming.copies_of_skill(skill, chosen, chosen):
            patch = aiming.patch_for(copies, "", f"\n{words}\n")
        else:
            raise Refused(say("teach.no_skill", skill=self.redact.name(skill), profiles=[each.name for each in chosen]))
        patch.owners_sentences = [words.removeprefix("- ")]
        return patch

    def _placed_by_the_model(self, request: Request, plain: Patch) -> Patch | None:
        """It may also choose a skill that only another profile has, if it may read that profile."""
        profile, skill = plain.targets[0].profile, request.skill
        if not (model := self.models.of(profile)):
            return None
        assignment = self.assigner.assignment(model, profile, [])
        self.assigner.focus(assignment, request.scope.person, request.words)
        assignment.wish = f"{request.words} (in the skill {skill})" if skill else request.words
        assignment.choice = request.choice._replace(person=request.scope.person or request.choice.person)
        if request.exactly or skill:
            assignment.all_profiles = []  # they have been chosen
        if skill:
            assignment.skills[skill] = assignment.knowledge.text_of_skill(skill)
        else:
            self.assigner.show_other_skills(model, assignment, request.profiles if request.exactly else self.profiles)
        try:
            patch, reply = self.drafter.write(model, assignment, request.profiles)
        except (Declined, Refused, NoAnswer):
            return None
        if skill:
            return patch if patch.skill_name == plain.skill_name else None
        if reply.personal and assignment.choice.person is None:
            return self._kept_private(request, patch)
        return patch if assignment.choice.applied_to(patch.scope) == patch.scope else None

    def _kept_private(self, request: Request, drafted: Patch) -> Patch:
        """Where there are chats, it is the owner's alone, since a stranger may write tomorrow."""
        if any(self.owners.people_of(profile.name) for profile in request.profiles):
            scope = request.choice._replace(person=lists.OWNER).applied_to(drafted.scope)
            own = self._as_typed(request._replace(scope=scope))
            drafted = own.model_copy(
                update={"cues": drafted.cues, "is_general": drafted.is_general, "stop": drafted.stop}
            )
        drafted.is_private = True
        return drafted

    def _with_identical_copies(self, patch: Patch, holders: list[Profile]) -> Patch:
        copies = aiming.copies_of_skill(Path(patch.skill_name).parent.name, holders, self.profiles)
        return aiming.for_profiles(patch, [profile for profile, _ in copies])


def _was_taught_alike(other: Patch, patch: Patch) -> bool:
    says_the_same = other.reason == patch.reason or other.gist == patch.gist  # a long reason is stored cut
    is_for_the_same = other.scope == patch.scope and _files(other) == _files(patch)
    return other.source == patch.source and says_the_same and is_for_the_same and are_the_same(other.stop, patch.stop)


def _files(patch: Patch) -> list[str]:
    return [target.path for target in patch.targets]
