"""Which lessons each profile's plugin is given, and the failure that calls for each."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from reflection.agents.base import Profile
from reflection.clock import Clock
from reflection.errors import Refused
from reflection.files import standing
from reflection.owners import Owners
from reflection.records.base import DAY
from reflection.records.incident import Cause
from reflection.records.lesson import LessonCopy, RuleBook, Trigger
from reflection.records.patch import Patch, Target
from reflection.store import Store
from reflection.wording import say

LATELY = 30 * DAY  # a lesson that was needed within this time is likely to be needed again
# For these, an issue's name is a module, a status or an exception, and need not be a word of the call.
NAMED_BY_THE_ERROR = (Cause.MODULE_MISSING, Cause.PACKAGE_MISSING, Cause.HTTP, Cause.EXCEPTION)


@dataclass(frozen=True)
class RuleBooks:
    store: Store
    clock: Clock
    owners: Callable[[], Owners]

    def publish(self, profiles: list[Profile]) -> list[str]:
        """Gives each installed plugin the lessons in force. Returns a warning for each that could not be written."""
        connected = [profile for profile in profiles if profile.takes_lessons()]
        copies = self._copies_by_profile() if connected else {}
        warnings = []
        for profile in connected:
            try:
                profile.publish(self._book(profile, copies.get(profile.name, [])))
            except (OSError, Refused) as error:
                cause = error.strerror if isinstance(error, OSError) else str(error).rstrip(".。")
                warnings.append(say("connect.unpublished", profile=profile.name, cause=cause))
        return warnings

    def _copies_by_profile(self) -> dict[str, list[LessonCopy]]:
        copies: dict[str, list[LessonCopy]] = defaultdict(list)
        lately = self.clock.now() - LATELY
        occasions = self.store.lesson_uses.occasions_since(self.clock.day(lately))
        for lesson in self.store.lessons.in_force():
            if is_for_the_plugin(lesson.patch):
                trigger = trigger_of(self.store, lesson.patch)
                needed = sum(occasions.get(name, 0) for name in lesson.wordings)
                if lesson.patch.grounds and lesson.worded_at > lately:
                    needed += lesson.patch.grounds.episodes  # those that it was learnt from
                for target in lesson.copies:
                    copy = copy_for_the_plugin(lesson.patch, target, trigger)
                    copies[target.profile].append(replace(copy, needed=needed))
        return copies

    def _book(self, profile: Profile, copies: list[LessonCopy]) -> RuleBook:
        common = standing.path_in(profile.skills)
        disabled = {path for path in {common, *(each.path for each in copies)} if profile.is_disabled(path)}
        offset = self.clock.local(self.clock.now()).utcoffset()
        return RuleBook(
            lessons=[each for each in copies if each.path not in disabled],
            common_list=None if common in disabled else common,
            owners=self.owners().ids_in(profile.name),
            utc_offset=int(offset.total_seconds()) if offset else 0,
        )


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
        scope=patch.scope,
        cues=tuple(patch.cues),
        is_general=patch.is_general,
        stop=patch.stop,
        is_private=patch.is_private,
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
