"""Gives a patch other profiles. It asks no model, so the service can do it at a tap."""

import re

from reflection.agents.base import Profile
from reflection.errors import Refused
from reflection.patches import aiming
from reflection.patches.review import Review
from reflection.records.patch import Patch
from reflection.wording import say

EVERY_PROFILE = re.compile(r"(?i)\b(?:all|every|everywhere|everyone)\b|所有|全部|每个", re.ASCII)
# The words that may stand around the names in a wish that only chooses profiles.
SCOPE_WORDS = re.compile(
    r"(?i)\b(?:only|just|for|in|to|and|the|apply|it|please|profiles?)\b|只|仅|给|在|对|用于|应用到|和|与|的|都|要|生效|配置",
    re.ASCII,
)


def change_profiles(review: Review, patch_id: str, profiles: list[Profile]) -> Patch:
    """Returns the patch that takes its place, for those of the profiles that the edit fits."""
    old = review.expect_revisable(patch_id)
    if old.origin.has_fixed_files:
        raise Refused(say("revise.fixed_profiles", id=old.id))
    new = review.vet(aiming.for_profiles(old, profiles))
    new.targets = new.targets_that_are("pending")
    if does_the_same(old, new):
        raise Refused(say("revise.same_profiles", id=old.id, profiles=[target.profile for target in new.targets]))
    return review.propose_instead(old.id, new)


def does_the_same(one: Patch, other: Patch) -> bool:
    def effect(patch: Patch) -> dict[str, tuple[list[str], list[str]]]:
        return {target.path: (target.removed, target.added) for target in patch.targets if target.status != "stale"}

    return effect(one) == effect(other)


def profiles_chosen_by(wish: str, profiles: list[Profile]) -> list[Profile]:
    """Those that the wish chooses, if it says nothing else: "all profiles", "只给 ops 和 sales"."""
    named, rest = [], wish
    for profile in profiles:  # first, since a name such as `all-hands` may hold one of the words
        rest, mentions = re.subn(rf"(?<![\w-]){re.escape(profile.name)}(?![\w-])", " ", rest, flags=re.ASCII | re.I)
        if mentions:
            named.append(profile)
    if re.search(r"\w", SCOPE_WORDS.sub(" ", EVERY_PROFILE.sub(" ", rest))):
        return []
    return named or (profiles if EVERY_PROFILE.search(rest) else [])
