"""Which lessons each profile's plugin is given, and the failure that calls for each."""

from collections import defaultdict
from pathlib import Path

from reflection.agents.base import Profile
from reflection.files import standing
from reflection.records.incident import Cause
from reflection.records.lesson import LessonCopy, RuleBook, Trigger
from reflection.records.patch import Patch, Target
from reflection.store import Store
from reflection.wording import say

# For these, an issue's name is a module, a status or an exception, and need not be a word of the call.
NAMED_BY_THE_ERROR = (Cause.MODULE_MISSING, Cause.PACKAGE_MISSING, Cause.HTTP, Cause.EXCEPTION)


def publish_lessons(store: Store, profiles: list[Profile]) -> list[str]:
    """Gives each installed plugin the lessons in force. Returns a warning for each that could not be written."""
    connected = [profile for profile in profiles if profile.has_plugin()]
    copies: dict[str, list[LessonCopy]] = defaultdict(list)  # by profile
    for lesson in store.lessons.in_force() if connected else []:
        if is_for_the_plugin(lesson.patch):
            trigger = trigger_of(store, lesson.patch)
            for target in lesson.copies:
                copies[target.profile].append(copy_for_the_plugin(lesson.patch, target, trigger))
    warnings = []
    for profile in connected:
        try:
            profile.publish(RuleBook(copies[profile.name], standing.path_in(profile.skills), [], 0))
        except OSError as error:
            warnings.append(say("connect.unpublished", profile=profile.name, cause=error.strerror))
    return warnings


def is_for_the_plugin(patch: Patch) -> bool:
    """A whole skill, a description, or someone else's edit to a skill makes no sense said by itself."""
    reads_alone = patch.origin.reads_alone and not patch.changes_listing
    return patch.teaches and (patch.kind == "standing" or reads_alone)


def copy_for_the_plugin(patch: Patch, target: Target, trigger: Trigger | None) -> LessonCopy:
    return LessonCopy(
        id=patch.id,
        path=Path(target.path),
        lines=patch.own_lines(target),
        approved_at=patch.decided or 0,
        trigger=trigger,
        standing=patch.kind == "standing",
    )


def trigger_of(store: Store, patch: Patch) -> Trigger | None:
    """The failure that the lesson is about, if it is about one."""
    issue = store.issues.get(patch.issue) if patch.issue else None
    if not issue or issue.kind != "failure":
        return None
    program = "" if issue.cause in NAMED_BY_THE_ERROR or issue.name == issue.tool else issue.name
    failures = [each.excerpt for each in store.incidents.of(issue, 20) if each.kind == "failure"]
    errors = list(filter(None, dict.fromkeys(failures or [each.excerpt for each in issue.evidence])))[:3]
    return Trigger(issue.tool, program, errors, is_missing_tool=issue.cause == Cause.TOOL_MISSING)
