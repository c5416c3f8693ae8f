"""Rewrites a patch the way the owner asks, or gives it other profiles."""

import re

from reflection.errors import Refused
from reflection.files.kinds import KINDS
from reflection.hermes.profiles import Profile
from reflection.issues.joining import best_reader
from reflection.llm.client import NoAnswer
from reflection.patches import aiming
from reflection.patches.review import Review
from reflection.patches.sources.drafting import Declined, Drafter
from reflection.records.patch import Patch
from reflection.wording import say

MAX_WISH_CHARS = 1000
EVERY_PROFILE = re.compile(r"(?i)\b(?:all|every|everywhere|everyone)\b|所有|全部|每个", re.ASCII)
# The words that may stand around the names in a wish that only chooses profiles.
SCOPE_WORDS = re.compile(
    r"(?i)\b(?:only|just|for|in|to|and|the|apply|it|please|profiles?)\b|只|仅|给|在|对|用于|应用到|和|与|的|都|要|生效|配置",
    re.ASCII,
)


def revise(drafter: Drafter, name: str, wish: str) -> Patch:
    """Returns the patch that takes its place. Refuses if nothing would differ."""
    review = drafter.review
    old = review.expect_revisable(name)
    if len(wish) > MAX_WISH_CHARS:
        raise Refused(say("revise.too_long", limit=MAX_WISH_CHARS))
    if profiles := _profiles_named(wish, review.profiles()):
        return change_profiles(review, name, profiles)
    new = _redrafted(drafter, old, review.redact(wish))
    new.source, new.issue, new.grounds, new.confidence = "revision", old.issue, old.grounds, old.confidence
    return _propose_if_different(review, old, new)


def change_profiles(review: Review, name: str, profiles: list[Profile]) -> Patch:
    old = review.expect_revisable(name)
    if old.source in ("hermes", "removal", "restore", "merge"):
        raise Refused(say("revise.fixed_profiles", id=old.id))
    new = review.vet(aiming.for_profiles(old, profiles))
    new.targets = new.targets_that_are("pending")
    return _propose_if_different(review, old, new)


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
    try:
        return drafter.write(model, assignment, [each for each, _ in aiming.copies_in(old.targets, review.profiles())])[
            0
        ]
    except Declined as reason:
        raise Refused(say("revise.declined", reason=reason)) from None
    except NoAnswer as problem:
        raise Refused(next(iter(models.warnings), str(problem))) from None


def _propose_if_different(review: Review, old: Patch, new: Patch) -> Patch:
    def effect(patch: Patch) -> dict[str, tuple[list[str], list[str]]]:
        return {target.path: (target.removed, target.added) for target in patch.targets if target.status != "stale"}

    if effect(new) == effect(old):
        raise Refused(say("revise.unchanged", id=old.id))
    return review.propose_instead(old.id, new)


def _profiles_named(wish: str, profiles: list[Profile]) -> list[Profile]:
    """Those that the wish chooses, if it says nothing else: "all profiles", "只给 ops 和 sales"."""
    patterns = {
        profile.name: re.compile(rf"(?<![\w-]){re.escape(profile.name)}(?![\w-])", re.ASCII) for profile in profiles
    }
    rest = EVERY_PROFILE.sub(" ", wish)
    for pattern in patterns.values():
        rest = pattern.sub(" ", rest)
    if re.search(r"\w", SCOPE_WORDS.sub(" ", rest)):
        return []
    return profiles if EVERY_PROFILE.search(wish) else [each for each in profiles if patterns[each.name].search(wish)]
