"""Which applied patches the plugin says and when, and which conversations it has said them in."""

from pathlib import Path

from reflection.agents.hermes.homes import Profile
from reflection.agents.hermes.reach import plugin_files
from reflection.agents.hermes.reach.plugin_files import Lesson, Trigger
from reflection.clock import Clock
from reflection.records.incident import Cause
from reflection.records.patch import Patch
from reflection.store import Store
from reflection.wording import say

# For these, an issue's name is a module, a status or an exception, and need not be a word of the call.
NAMED_BY_THE_ERROR = (Cause.MODULE_MISSING, Cause.PACKAGE_MISSING, Cause.HTTP, Cause.EXCEPTION)


def publish_lessons(store: Store, profiles: list[Profile]) -> list[str]:
    """Gives each installed plugin the lessons that stand. Returns a warning for each that could not be written."""
    connected = [profile for profile in profiles if plugin_files.folder_of(profile).is_dir()]
    applied = list(filter(is_for_the_plugin, store.patches.that_are("applied"))) if connected else []
    triggers = {patch.id: trigger_of(store, patch) for patch in applied}
    warnings = []
    for profile in connected:
        lessons = [
            Lesson(
                id=patch.id,
                path=Path(copy.path),
                lines=patch.own_lines(copy),
                approved_at=patch.decided or 0,
                trigger=triggers[patch.id],
                standing=patch.kind == "standing",
            )
            for patch in applied
            for copy in patch.targets_that_are("applied")
            if copy.profile == profile.name
        ]
        try:
            plugin_files.publish(profile, lessons)
        except OSError as error:
            warnings.append(say("connect.unpublished", profile=profile.name, cause=error.strerror))
    return warnings


def is_for_the_plugin(patch: Patch) -> bool:
    """A whole skill, a description, or someone else's edit to a skill makes no sense said by itself."""
    stands_alone = patch.source not in ("import", "hermes") and not patch.changes_listing
    return patch.is_a_lesson and (patch.kind == "standing" or stands_alone)


def trigger_of(store: Store, patch: Patch) -> Trigger | None:
    """The failure that the lesson is about, if it is about one."""
    issue = store.issues.get(patch.issue) if patch.issue else None
    if not issue or issue.kind != "failure":
        return None
    program = "" if issue.cause in NAMED_BY_THE_ERROR or issue.name == issue.tool else issue.name
    failures = [each.excerpt for each in store.incidents.of(issue, 20) if each.kind == "failure"]
    errors = list(filter(None, dict.fromkeys(failures or [each.excerpt for each in issue.evidence])))[:3]
    return Trigger(issue.tool, program, errors, is_missing_tool=issue.cause == Cause.TOOL_MISSING)


def lessons_delivered(profile: Profile, clock: Clock, since: float) -> dict[tuple[str, str], set[str]]:
    """The ids of the lessons that the plugin has said, by session and day."""
    found: dict[tuple[str, str], set[str]] = {}
    for arrival in plugin_files.delivered(profile, since):
        found.setdefault((arrival.session, clock.day(arrival.at)), set()).add(arrival.lesson)
    return found
