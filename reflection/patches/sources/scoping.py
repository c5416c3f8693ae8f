"""Changes where a waiting or applied lesson holds. It asks no model, so the service can do it at a tap."""

import re
from dataclasses import dataclass

from reflection.agents.base import Profile
from reflection.errors import Refused
from reflection.patches import aiming
from reflection.patches.review import Review
from reflection.patches.sources.changing import LessonChanger
from reflection.records.patch import Patch
from reflection.records.scope import Scope, ScopeChoice
from reflection.store import Store
from reflection.wording import say

EVERY_PROFILE = re.compile(r"(?i)\b(?:all|every|everywhere|everyone)\b|所有|全部|每个", re.ASCII)
EVERYONE = re.compile(r"(?i)\beveryone\b|\beverybody\b|所有人|每个人|大家", re.ASCII)
# The words that may stand around the names in a wish that only chooses profiles.
SCOPE_WORDS = re.compile(
    r"(?i)\b(?:only|just|for|in|to|and|the|apply|it|please|my|profiles?|agents?)\b|只|仅|给|在|对|用于|应用到|和|与|的|都|要|生效|配置",
    re.ASCII,
)


@dataclass(frozen=True)
class Scoper:
    store: Store
    review: Review
    profiles: list[Profile]
    changer: LessonChanger

    def change(self, patch_id: str, profiles: list[Profile], choice: ScopeChoice) -> Patch:
        """Returns a new waiting patch. With no `profiles`, they stay as they are."""
        if lesson := self.store.lessons.now_of(self.store.patches.get(patch_id)):
            profiles = profiles or aiming.profiles_in(lesson.copies, self.profiles)
            new = self._fitting(self.changer.changed(lesson, profiles, choice.applied_to(lesson.patch.scope)))
            same = next((other for other in self.review.waiting() if does_the_same(other, new)), None)
            return same or self.review.propose(new)
        old = self.review.expect_revisable(patch_id)
        if old.origin.has_fixed_files:
            raise Refused(say("revise.fixed_profiles", id=old.id))
        profiles = profiles or aiming.profiles_in(old.places or old.targets, self.profiles)
        new = self._fitting(self._rebuilt(old, profiles, choice.applied_to(old.scope)))
        if does_the_same(old, new):
            raise Refused(say("scope.same", id=old.id))
        return self.review.propose_instead(old.id, new)

    def _rebuilt(self, old: Patch, profiles: list[Profile], scope: Scope) -> Patch:
        """Of a patch that has not been applied."""
        if scope == old.scope and not old.moves_a_lesson:
            return aiming.for_profiles(old, profiles)
        replaced = [self.store.lessons.now_of(self.store.patches.get(name)) for name in old.replaces]
        if len(replaced) == 1 and replaced[0]:
            words = old.words if old.words != replaced[0].patch.words else ""
            new = self.changer.changed(replaced[0], profiles, scope, words)
        elif old.kind == "standing" and not old.old_text_pattern:
            new = aiming.standing_lesson(profiles, old.words, scope=scope)
        else:
            raise Refused(say("scope.in_a_skill"))
        return aiming.described_as(old, new)

    def _fitting(self, patch: Patch) -> Patch:
        """Less the files that it does not fit."""
        patch.targets = self.review.vet(patch).targets_that_are("pending")
        return patch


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
    for agent in {profile.agent for profile in profiles if profile.agent}:
        rest, mentions = re.subn(rf"\b{re.escape(agent)}\b", " ", rest, flags=re.ASCII | re.I)
        named += [profile for profile in profiles if mentions and profile.agent == agent and profile not in named]
    if re.search(r"\w", SCOPE_WORDS.sub(" ", EVERY_PROFILE.sub(" ", rest))):
        return []
    return named or (profiles if EVERY_PROFILE.search(rest) else [])


def chooses_everyone(wish: str) -> bool:
    return bool(EVERYONE.search(wish)) and not re.search(r"\w", SCOPE_WORDS.sub(" ", EVERYONE.sub(" ", wish)))
