"""Who hears a lesson, where and for how long: in words, and as docs/formats.md describes it."""

from pathlib import PurePosixPath
from typing import Any

from reflection.owners import Owners
from reflection.portable import lists
from reflection.records.patch import SKILL_KINDS, Patch
from reflection.report.titles import plain
from reflection.wording import say


def profiles_of(patch: Patch) -> list[str]:
    """Those in which its words stand or would. For a patch with none, those whose files it changes."""
    places = [each for each in patch.places if patch.status != "applied" or each.status == "applied"]
    return list(dict.fromkeys(each.profile for each in places or patch.targets))


def published_scope(patch: Patch) -> dict[str, Any]:
    return {"profiles": profiles_of(patch)} | {name: value or None for name, value in patch.scope}


def limits_of(patch: Patch, owners: Owners) -> list[str]:
    """Everyone is named only where that is more than the owner."""
    scope, profiles, parts = patch.scope, profiles_of(patch), []
    if scope.person == lists.OWNER:
        parts.append(say("scope.you"))
    elif scope.person:
        people = [each for profile in profiles for each in owners.people_of(profile) if each.id == scope.person]
        parts.append(say("scope.person", name=plain(people[0].label if people else scope.person)))
    elif _adds_a_lesson(patch) and any(map(owners.is_shared, profiles)):
        parts.append(say("scope.everyone"))
    if scope.project:
        parts.append(say("scope.project", name=plain(PurePosixPath(scope.project).name)))
    if scope.until:
        parts.append(say("scope.until", day=scope.until))
    return parts


def _adds_a_lesson(patch: Patch) -> bool:
    return bool(patch.places) and (patch.teaches or (patch.is_restore and patch.kind in SKILL_KINDS))
