"""`/teach`: a lesson in the owner's own words."""

from dataclasses import dataclass
from pathlib import Path

from reflection.agents.base import Profile
from reflection.errors import Refused
from reflection.files import standing
from reflection.llm.client import NoAnswer
from reflection.llm.models import Models
from reflection.patches import aiming
from reflection.patches.review import Review
from reflection.patches.sources.drafting import Declined, Drafter
from reflection.privacy.redact import Redactor
from reflection.records.patch import Patch
from reflection.wording import say

MAX_CHARS = 1000


@dataclass(frozen=True)
class Teacher:
    redact: Redactor
    review: Review
    profiles: list[Profile]
    models: Models
    drafter: Drafter

    def teach(self, words: str, chosen: list[Profile], skill: str = "", *, exactly: bool = False) -> Patch:
        """The model chooses where the lesson goes. Without a model, or if it fails, the words go in as they are.

        A skill's identical copies in other profiles are covered too, unless the profiles were chosen `exactly`.
        """
        words = " ".join(words.split())
        plain = self._as_typed(words, chosen, skill)
        eligible = chosen if exactly else self.profiles
        patch = self._placed_by_the_model(words, plain, chosen, eligible, skill) or plain
        if patch.kind == "skill" and patch.type == "update" and not exactly:
            holders = chosen if skill else aiming.profiles_in(patch.targets, eligible)
            copies = aiming.copies_of_skill(Path(patch.skill_name).parent.name, holders, eligible)
            patch = aiming.for_profiles(patch, [profile for profile, _ in copies])
        patch.source, patch.confidence, patch.reason = "teach", "high", words
        same = next((other for other in self.review.waiting() if _was_taught_alike(other, patch)), None)
        return same or self.review.propose(patch)

    def _as_typed(self, words: str, chosen: list[Profile], skill: str) -> Patch:
        """The words at the end of the named skill, or else as a standing lesson."""
        if not words or len(words) > MAX_CHARS:
            raise Refused(say("teach.length", limit=MAX_CHARS))
        if self.redact.typed(words) != words:
            raise Refused(say("guard.secret"))
        if skill in ("", standing.NAME):
            patch = aiming.standing_lesson(chosen, words)
        elif copies := aiming.copies_of_skill(skill, chosen, chosen):
            patch = aiming.patch_for(copies, "", f"\n{words}\n")
        else:
            raise Refused(say("teach.no_skill", skill=self.redact.name(skill), profiles=[each.name for each in chosen]))
        patch.owners_sentences = [words.removeprefix("- ")]
        return patch

    def _placed_by_the_model(
        self, words: str, plain: Patch, chosen: list[Profile], eligible: list[Profile], skill: str
    ) -> Patch | None:
        """It may also choose a skill that only another of the `eligible` profiles has, if it may read that profile."""
        profile = plain.targets[0].profile
        if not (model := self.models.of(profile)):
            return None
        assignment = self.drafter.assignment(model, profile, [])
        assignment.wish = f"{words} (in the skill {skill})" if skill else words
        assignment.all_profiles = []  # they have been chosen
        if skill:
            assignment.skills[skill] = assignment.knowledge.text_of_skill(skill)
        else:
            self.drafter.show_other_skills(model, assignment, eligible)
        try:
            patch, _ = self.drafter.write(model, assignment, chosen)
        except (Declined, Refused, NoAnswer):
            return None
        return patch if not skill or patch.skill_name == plain.skill_name else None


def _was_taught_alike(other: Patch, patch: Patch) -> bool:
    says_the_same = other.reason == patch.reason or other.gist == patch.gist  # a long reason is stored cut
    return other.source == patch.source and says_the_same and _files(other) == _files(patch)


def _files(patch: Patch) -> list[str]:
    return [target.path for target in patch.targets]
