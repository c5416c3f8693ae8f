"""When a patch takes effect, as the name of a sentence under `effect`. The profile that is worst off decides."""

from pathlib import Path

from reflection.agents.base import Profile
from reflection.lessons.publishing import copy_for_the_plugin, is_for_the_plugin, trigger_of
from reflection.records.patch import SKILL_KINDS, Patch, Target
from reflection.store import Store

Places = list[tuple[Profile, Target]]


def effect_of(patch: Patch, store: Store, profiles: list[Profile]) -> str:
    if patch.stop_for:
        return ""  # what is said of the stop covers it
    if patch.kind not in SKILL_KINDS:
        return patch.kind
    named = {profile.name: profile for profile in profiles}
    targets = patch.targets_that_are("pending", "applied")
    copies = [(named[target.profile], target) for target in targets if target.profile in named]
    if copies and all(profile.is_disabled(Path(target.path)) for profile, target in copies):
        return "disabled"
    if not _concerns_the_plugin(patch, store, copies):
        return _through_the_skill(patch)
    states = {profile.plugin_state().status for profile, _ in copies}
    if not states <= {"live", "needs_restart"}:
        return _with_no_working_plugin(patch, set(states))
    occasions = _occasions(patch, store, copies)
    if "needs_restart" in states:
        return "after_restart"
    return next((each for each in ("with_failure", "with_subject") if each in occasions), "next_turn")


def _concerns_the_plugin(patch: Patch, store: Store, copies: Places) -> bool:
    """The plugin also withdraws what is taken out."""
    is_in_reach = bool(copies) and all(profile.can_publish_from(Path(target.path)) for profile, target in copies)
    return is_in_reach and any(map(is_for_the_plugin, [patch, *map(store.patches.get, patch.replaces)]))


def _through_the_skill(patch: Patch) -> str:
    return "listing" if patch.changes_listing else "skill"


def _with_no_working_plugin(patch: Patch, states: set[str]) -> str:
    """A standing lesson depends on the plugin, since an agent seldom loads their list."""
    if not (patch.kind == "standing" and patch.teaches):
        return _through_the_skill(patch)
    if patch.scope.person:
        return "personal_unconnected"
    if "unheard" in states:
        return "unheard"
    return "plugin_failing" if "failing" in states else "unconnected"


def _occasions(patch: Patch, store: Store, copies: Places) -> set[str]:
    if not patch.teaches:
        return set()
    trigger = trigger_of(store, patch)
    lessons = [
        (profile, copy_for_the_plugin(patch, target, trigger)) for profile, target in copies if patch.own_lines(target)
    ]
    return {profile.occasion_of(lesson, patch.replaces) for profile, lesson in lessons}
