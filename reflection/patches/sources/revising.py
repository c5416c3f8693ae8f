"""Has the model rewrite a patch the way the owner asks."""

from reflection.errors import Refused
from reflection.files.kinds import KINDS
from reflection.issues.joining import best_reader
from reflection.llm.client import NoAnswer
from reflection.patches import aiming
from reflection.patches.sources.drafting import Declined, Drafter
from reflection.patches.sources.scoping import change_profiles, does_the_same, profiles_chosen_by
from reflection.records.patch import Patch
from reflection.wording import say

MAX_WISH_CHARS = 1000


def revise(drafter: Drafter, patch_id: str, wish: str) -> Patch:
    """Returns the patch that takes its place. Refuses if nothing would differ."""
    review = drafter.review
    old = review.expect_revisable(patch_id)
    if not wish.strip() or len(wish) > MAX_WISH_CHARS:
        raise Refused(say("revise.too_long", limit=MAX_WISH_CHARS))
    if profiles := profiles_chosen_by(wish, review.profiles()):
        return change_profiles(review, patch_id, profiles)
    new = _redrafted(drafter, old, review.redact.typed(wish))
    if does_the_same(old, new):
        raise Refused(say("revise.unchanged", id=old.id))
    new.source, new.issue, new.grounds, new.confidence = "revision", old.issue, old.grounds, old.confidence
    return review.propose_instead(old.id, new)


def _redrafted(drafter: Drafter, old: Patch, wish: str) -> Patch:
    review, models, target = drafter.review, drafter.models, old.first_target
    incidents = review.store.incidents.of(review.store.issues.get(old.issue)) if old.issue else []
    model, readable = best_reader(models, [each for each in incidents if each.profile == target.profile])
    if not (model := model or models.of(target.profile)):
        raise Refused(say("revise.no_model"))
    assignment = drafter.assignment(model, target.profile, [each for each in readable if each.may_teach])
    assignment.earlier, assignment.wish = old, wish
    assignment.waiting = [lesson for lesson in assignment.waiting if lesson != old.gist]
    if target.kind == "skill" and old.type == "update":
        skill = KINDS["skill"].name_of(target.path)
        assignment.skills[skill] = assignment.knowledge.text_of_skill(skill)
    profiles = aiming.profiles_in(old.targets, review.profiles())
    try:
        return drafter.write(model, assignment, profiles)[0]
    except Declined as reason:
        raise Refused(say("revise.declined", reason=reason)) from None
    except NoAnswer as problem:
        raise Refused(next(iter(models.warnings), str(problem))) from None
