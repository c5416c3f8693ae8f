"""When a patch takes effect."""

from pathlib import Path
from typing import NamedTuple

from reflection.agents.base import Profile
from reflection.lessons.publishing import copy_for_the_plugin, is_for_the_plugin, trigger_of
from reflection.records.patch import SKILL_KINDS, Patch, Target
from reflection.store import Store
from reflection.wording import say

NEED_THE_PLUGIN = ("unconnected", "plugin_failing", "personal_unconnected")
Places = list[tuple[Profile, Target]]


class Effect(NamedTuple):
    words: str
    needs_plugin: bool = False


def effects_of(patch: Patch, store: Store, profiles: list[Profile]) -> list[Effect]:
    """One for the profiles that depend on a plugin, and one for each agent that reads its lessons by itself."""
    if patch.stop_for:
        return []  # what is said of the stop covers it
    if patch.kind not in SKILL_KINDS:
        return [Effect(say(f"effect.{patch.kind}"))]
    named = {profile.name: profile for profile in profiles}
    targets = [each for each in patch.targets_that_are("pending", "applied") if each.profile in named]
    with_plugin, effects = [], []
    for target in targets:
        profile = named[target.profile]
        if route := _route_in(profile, patch, target, store):
            words = say(f"reach.{route}", agent=profile.agent, file=profile.instructions_name)
            effects.append(Effect(words, route in ("needs_hooks", "cut_off")))
        else:
            with_plugin.append((profile, target))
    if with_plugin or not effects:
        effect = _with_a_plugin(patch, store, with_plugin)
        was_explained = effect == "unconnected" and patch.id != store.patches.first_standing()
        words = say("effect.still_unconnected" if was_explained else f"effect.{effect}")
        effects.insert(0, Effect(words, effect in NEED_THE_PLUGIN))
    return list(dict.fromkeys(effects))


def _route_in(profile: Profile, patch: Patch, target: Target, store: Store) -> str | None:
    if not profile.instructions_name:
        return None
    if not (patch.teaches and patch.own_lines(target)):
        return "leaving" if target.kind == "standing" else "skill"
    if not is_for_the_plugin(patch):
        return "skill"
    return profile.route_of(copy_for_the_plugin(patch, target, trigger_of(store, patch)), patch.replaces)


def _with_a_plugin(patch: Patch, store: Store, copies: Places) -> str:
    """As the name of a sentence under `effect`. The profile that is worst off decides."""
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
