"""Which skill a lesson belongs in, and which copies of it there are."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from reflection.engine import Engine
from reflection.files import catalog, pitfalls
from reflection.hermes.profiles import Profile
from reflection.records.incident import Incident
from reflection.records.issue import Issue
from reflection.records.patch import Patch, Target

MAX_CANDIDATES = 2

Copies = list[tuple[Profile, Path]]


def loaded_skills(engine: Engine, issue: Issue, incidents: list[Incident]) -> dict[str, Copies]:
    """The skills that the failing episodes loaded, the commonest first. The first copy is one that was loaded."""
    loads = Counter(name for name, _ in {(name, each.episode) for each in incidents for name in each.skills})
    found: dict[str, Copies] = {}
    for name in sorted(loads.keys() - {pitfalls.NAME}, key=lambda name: (-loads[name], name)):
        loaders = {incident.profile for incident in incidents if name in incident.skills}
        copies = [(p, path) for p in affected(engine, issue) if (path := catalog.find_skill(p, name))]
        if any(profile.name in loaders for profile, _ in copies) and len(found) < MAX_CANDIDATES:
            found[name] = sorted(copies, key=lambda copy: copy[0].name not in loaders)
    return found


def pitfalls_of(engine: Engine, issue: Issue) -> Copies:
    return [(profile, pitfalls.path_in(profile)) for profile in affected(engine, issue)]


def affected(engine: Engine, issue: Issue) -> list[Profile]:
    return [profile for profile in engine.profiles() if profile.name in issue.profiles]


def patch_for(copies: Copies, old: str, new: str, **fields: Any) -> Patch:
    """A patch with one target for each real file, however many profiles link to it."""
    real = {os.path.realpath(path): (profile, path) for profile, path in reversed(copies)}
    targets = [
        Target(profile=profile.name, path=str(path), owner=catalog.owner_of(profile, path))
        for profile, path in copies
        if (profile, path) in real.values()
    ]
    fields = {"skill_name": catalog.name_in(*copies[0]), "old_text_pattern": old, "new_text": new} | fields
    return Patch(targets=targets, **fields)


def pitfall_for(copies: Copies, advice: str, **fields: Any) -> Patch:
    """One more bullet for `local-pitfalls`, which the first lesson creates."""
    preamble, is_first = pitfalls.preamble(), not any(path.exists() for _, path in copies)
    bullet = "- " + advice.strip().removeprefix("- ") + "\n"
    new, kind = (preamble + bullet, "create") if is_first else (bullet, "update")
    return patch_for(copies, "", new, type=kind, preamble=preamble, **fields)


def copies_of(engine: Engine, targets: Iterable[Target]) -> Copies:
    profiles = {profile.name: profile for profile in engine.profiles()}
    return [(profiles[target.profile], Path(target.path)) for target in targets if target.profile in profiles]
