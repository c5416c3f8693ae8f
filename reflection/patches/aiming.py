"""Builds a patch for the files that a lesson belongs in: a skill, the standing lessons, a new skill or the memory."""

import json
import os
from pathlib import Path
from typing import Any

from reflection.agents.base import Profile
from reflection.errors import Refused
from reflection.files import front_matter, markdown, skills, standing
from reflection.files.disk import text_of
from reflection.portable import lists
from reflection.records.patch import Patch, Target, TargetKind
from reflection.records.scope import EVERYWHERE, Scope
from reflection.wording import say

Copies = list[tuple[Profile, Path]]  # the same file, as each profile has it
SAME_IN_ANY_PROFILE = (
    *("reason", "suggested_change", "confidence", "source", "issue", "grounds", "check"),
    *("acts_after_the_error", "cues", "is_general", "stop", "related", "replaces", "rewords", "owners_sentences"),
)


def patch_for(copies: Copies, old: str, new: str, kind: TargetKind = "skill", **fields: Any) -> Patch:
    """A patch with one target for each real file, however many profiles link to it."""
    if not copies:
        raise Refused(say("edit.no_file"))
    first_profile, first_path = copies[0]
    if standing.is_a_list(first_path):
        kind = "standing"
        is_a_whole_file = fields.get("type") == "create" and not new.startswith(standing.preamble(first_path))
        fields.setdefault("preamble", "" if is_a_whole_file else standing.preamble(first_path))
    real: dict[str, tuple[Profile, Path]] = {}
    for copy in copies:
        real.setdefault(os.path.realpath(copy[1]), copy)
    targets = [
        Target(kind=kind, profile=profile.name, path=str(path), owner=profile.owner_of(path))
        for profile, path in real.values()
    ]
    name = first_profile.skills.name_in_patch(first_path)
    return Patch(skill_name=name, old_text_pattern=old, new_text=new, targets=targets, **fields)


def standing_lesson(
    profiles: list[Profile], lesson: str, old: str = "", scope: Scope = EVERYWHERE, **fields: Any
) -> Patch:
    """One more bullet in each profile's list, or one in place of `old`. The first lesson creates the list."""
    copies = [(profile, standing.path_in(profile.skills, scope.person)) for profile in profiles]
    if old:
        return patch_for(copies, old, _bullet(lesson, scope) if old.startswith("- ") and lesson else lesson, **fields)
    if not lesson.strip("- \n"):
        raise Refused(say("guard.no_change"))
    line = _bullet(lesson, scope) + "\n"
    if any(path.exists() for _, path in copies) or not copies:
        return patch_for(copies, "", line, **fields)
    return patch_for(copies, "", standing.preamble(copies[0][1]) + line, type="create", **fields)


def new_skill(profiles: list[Profile], name: str, description: str, body: str, **fields: Any) -> Patch:
    if not skills.SKILL_NAME.fullmatch(name):
        raise Refused(say("import.bad_create"))
    quoted = json.dumps(" ".join(description.split()), ensure_ascii=False)
    text = f"---\nname: {name}\ndescription: {quoted}\n---\n\n{front_matter.split(body)[1].strip()}\n"
    copies = [(profile, profile.skills.path_for_new(name)) for profile in profiles]
    return patch_for(copies, "", text, type="create", **fields)


def memory_entry(profiles: list[Profile], entry: str, corrected: str, **fields: Any) -> Patch:
    copies = [(each, path) for each in profiles for path, known in each.memory() if known == entry.strip()]
    if not copies:
        raise Refused(say("edit.entry_gone"))
    return patch_for(copies, entry.strip(), corrected.strip(), kind="memory", **fields)


def copies_of_skill(name: str, profiles: list[Profile], every_profile: list[Profile]) -> Copies:
    """The skill in each of the profiles, and then every identical copy in the others."""
    found = {each.name: (each, path) for each in every_profile if (path := each.skills.find(name))}
    own = [found.pop(profile.name) for profile in profiles if profile.name in found]
    texts = {text_of(path) for _, path in own}
    return own + [copy for copy in found.values() if text_of(copy[1]) in texts]


def profiles_in(targets: list[Target], profiles: list[Profile]) -> list[Profile]:
    return [profile for profile, _ in copies_in(targets, profiles)]


def copies_in(targets: list[Target], profiles: list[Profile]) -> Copies:
    """The targets' files, less those of a profile that is not among `profiles`."""
    named = {profile.name: profile for profile in profiles}
    return [(named[target.profile], Path(target.path)) for target in targets if target.profile in named]


def for_profiles(patch: Patch, profiles: list[Profile]) -> Patch:
    """The same edit, for these profiles in place of its own."""
    old, new = patch.old_text_pattern, patch.addition
    fields = {name: getattr(patch, name) for name in SAME_IN_ANY_PROFILE}
    folder = Path(patch.targets[0].path).parent.name
    if patch.kind == "memory":
        return memory_entry(profiles, old, new, **fields)
    if patch.kind == "standing" and patch.preamble:
        return standing_lesson(profiles, new, old, Scope(person=patch.targets[0].person), **fields)
    if patch.type == "create":
        copies = [(profile, profile.skills.path_for_new(folder)) for profile in profiles]
        return patch_for(copies, old, new, type="create", **fields)
    return patch_for(copies_of_skill(folder, profiles, profiles), old, new, **fields)


def foreign_tools(patch: Patch, profile: Profile, profiles: list[Profile]) -> list[str]:
    """The other agents' tools that the patch names, and this one lacks. Such a lesson stays with its agent."""
    text = " ".join([patch.addition, *(f"`{each}`" for each in (patch.stop.tools if patch.stop else []))])
    others = {tool for each in profiles for tool in each.tools} - profile.tools if profile.tools else set()
    return sorted(tool for tool in others if _names_tool(text, tool))


def described_as(old: Patch, new: Patch) -> Patch:
    """`new`, with all that `old` says of its reasons. What it replaces stays its own."""
    fields = {name: getattr(old, name) for name in SAME_IN_ANY_PROFILE if name not in ("replaces", "rewords")}
    own = {"issue": old.issue or new.issue, "is_private": old.is_private, "stop": old.stop or new.stop}
    return new.model_copy(update=fields | own)


def lessons_replaced_by(patch: Patch, applied: list[Patch]) -> list[str]:
    """The ids of the applied patches whose every line this patch takes out. It must have been vetted."""
    target = patch.first_target
    removed, added = {line.strip() for line in target.removed}, "\n".join(target.added)

    def is_taken_out(lesson: Patch) -> bool:
        lines = [line for each in lesson.places if each.path == target.path for line in lesson.own_lines(each)]
        return bool(lines) and all(line in removed and line not in added for line in lines)

    return [lesson.id for lesson in applied if is_taken_out(lesson)]


def _names_tool(text: str, tool: str) -> bool:
    """A plain word, such as `read`, must be marked as a tool's name."""
    is_a_plain_word = tool.isalpha() and tool[1:].islower()
    marked = (f"`{tool}`", f"{tool} tool", f"{tool} 工具")
    return any(each in text for each in marked) if is_a_plain_word else markdown.mentions(text, tool)


def _bullet(lesson: str, scope: Scope) -> str:
    return lists.line_for(lesson.strip().removeprefix("- "), scope.project, scope.until)
