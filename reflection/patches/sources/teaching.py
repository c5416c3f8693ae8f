"""`/teach`: a lesson in the owner's own words."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from reflection.agents.hermes.homes import Profile
from reflection.errors import Refused
from reflection.files import standing
from reflection.llm.client import NoAnswer
from reflection.patches import aiming
from reflection.patches.sources.drafting import Declined, Drafter
from reflection.records.patch import Patch
from reflection.wording import say

MAX_CHARS = 1000


def teach(drafter: Drafter, words: str, profiles: list[Profile], skill: str = "", *, exactly: bool = False) -> Patch:
    """The model chooses where the lesson goes. Without a model, or if it fails, the words go in as they are.

    A skill's identical copies in other profiles are covered too, unless the profiles were chosen `exactly`.
    """
    review, words = drafter.review, " ".join(words.split())
    if not words or len(words) > MAX_CHARS:
        raise Refused(say("teach.length", limit=MAX_CHARS))
    if skill and skill != standing.NAME:
        if not (copies := aiming.copies_of_skill(skill, profiles, profiles)):
            raise Refused(say("teach.no_skill", skill=review.redact.name(skill), profiles=[p.name for p in profiles]))
        patch = aiming.patch_for(copies, "", f"\n{words}\n")
    else:
        patch = aiming.standing_lesson(profiles, words)
    patch.owners_sentences = [words.removeprefix("- ")]
    if review.redact.typed(words) != words:
        raise Refused(say("guard.secret"))
    eligible = profiles if exactly else review.profiles()
    patch = _placed_by_the_model(drafter, words, patch, profiles, eligible, skill) or patch
    if patch.kind == "skill" and patch.type == "update" and not exactly:
        chosen = profiles if skill else aiming.profiles_in(patch.targets, eligible)
        copies = aiming.copies_of_skill(Path(patch.skill_name).parent.name, chosen, eligible)
        patch = aiming.for_profiles(patch, [profile for profile, _ in copies])
    patch.source, patch.confidence, patch.reason = "teach", "high", words
    for other in review.waiting():
        says_the_same = other.reason == words or other.gist == patch.gist  # a long reason is stored cut
        if other.source == "teach" and says_the_same and _files(other) == _files(patch):
            return other
    return review.propose(patch)


def _placed_by_the_model(
    drafter: Drafter, words: str, plain: Patch, profiles: list[Profile], eligible: list[Profile], skill: str
) -> Patch | None:
    """It may also choose a skill that only another of the `eligible` profiles has, if it may read that profile."""
    profile = plain.targets[0].profile
    if model := drafter.models.of(profile):
        assignment = drafter.assignment(model, profile, [])
        assignment.wish = f"{words} (in the skill {skill})" if skill else words
        assignment.all_profiles = []  # they have been chosen
        if skill:
            assignment.skills[skill] = assignment.knowledge.text_of_skill(skill)
        else:
            known = assignment.knowledge.skills.keys()
            with_more = [each for each in eligible if drafter.knowledge[each.name].skills.keys() - known]
            neighbours = tuple(each for each in with_more if drafter.models.of(each.name) is model)
            assignment.knowledge = replace(assignment.knowledge, neighbours=neighbours)
        with suppress(Declined, Refused, NoAnswer):
            patch, _ = drafter.write(model, assignment, profiles)
            return patch if not skill or patch.skill_name == plain.skill_name else None
    return None


def _files(patch: Patch) -> list[str]:
    return [target.path for target in patch.targets]
