"""What is said of a patch, worked out once for the JSON, the card, the terminal and the page."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from reflection.agents.hermes.homes import Profile
from reflection.agents.hermes.reach.plugin_files import can_deliver, has_room, state_of
from reflection.clock import Clock
from reflection.files.kinds import KINDS
from reflection.lessons.publishing import is_for_the_plugin, trigger_of
from reflection.patches.aiming import copies_in
from reflection.privacy.audience import Audience, may_see
from reflection.records.patch import Grounds, Patch, Target
from reflection.report.quotes import Statement, failure_and_cure, name_of_speaker
from reflection.report.titles import plain
from reflection.store import Store
from reflection.wording import cut, say

QUOTE_CHARS = 200
HEADLINE_CHARS = 80
PUBLISHED = {"id", "skill_name", "type", "reason", "suggested_change", "old_text_pattern", "new_text", "confidence"}
PUBLISHED |= {"status", "source", "issue", "replaced_by", "ops"}


class ShownDiff(NamedTuple):
    profiles: list[str]
    file: str
    lines: list[tuple[str, str]]  # each with its sign; `⋯` stands between two places in the file


class PatchView(NamedTuple):
    """In the order of a card: what will change, why, and when it takes effect."""

    patch: Patch
    title: str
    scope: str
    lead: str
    diffs: list[ShownDiff]
    why: list[Statement]
    cautions: list[Statement]
    takes_effect: str
    needs_plugin: bool
    outcome: str  # where it stands now, with any copy that could not be written


class LessonView(NamedTuple):
    place: str  # its id, and the file and profiles in which it stands
    text: str
    track_record: str


def published(patch: Patch) -> dict[str, Any]:
    """The patch as docs/formats.md describes it."""
    return patch.model_dump(mode="json", include=PUBLISHED) | {
        "kind": KINDS[patch.kind].published_as,
        "requires_approval": True,
        "reverts": patch.replaces[0] if patch.source == "removal" else None,
        "diff": patch.diff,
        "rehearsal": patch.check and patch.check.model_dump(),
        "grounds": patch.grounds and patch.grounds.kind,
        "targets": [target.model_dump(include={"profile", "path", "status", "problem"}) for target in patch.targets],
    }


def name_of(patch: Patch) -> str:
    """Of the skill that it changes, or else what its file is for."""
    return _file_of(patch) if patch.kind == "skill" else say(f"card.{patch.kind}")


@dataclass(frozen=True)
class PatchViews:
    store: Store
    clock: Clock
    profiles: list[Profile]

    def view(self, patch: Patch) -> PatchView:
        effect = self._effect(patch) if patch.status in ("pending", "applied") else ""
        return PatchView(
            patch,
            title=say("card.title", id=patch.id, name=plain(name_of(patch))),
            scope=_scope(patch),
            lead=self._lead(patch),
            diffs=_diffs(patch),
            why=list(self._why(patch)),
            cautions=list(_cautions(patch)),
            takes_effect=say(f"effect.{effect}") if effect else "",
            needs_plugin=effect in ("unconnected", "plugin_failing"),
            outcome=self.outcome(patch),
        )

    def headline(self, patch: Patch) -> str:
        """One line for a list that anyone may read, so never a private word."""
        words = patch.suggested_change or " ".join(patch.own_lines(patch.first_target)).removeprefix("- ")
        return cut(words, HEADLINE_CHARS) if words and may_see(Audience.OTHERS, patch) else name_of(patch)

    def outcome(self, patch: Patch) -> str:
        lines = []
        if patch.status != "pending":
            values = {
                "done": len(patch.targets_that_are(patch.status)),
                "total": len(patch.targets),
                "time": self.clock.short(patch.decided),
                "by": plain(patch.decided_by) if patch.decided_by else say("card.automatically"),
                "id": patch.replaced_by,
            }
            wording: str = patch.status
            if patch.status == "superseded" and not patch.replaced_by:
                wording = "in_hermes"
            elif patch.status == "applied" and values["done"] != values["total"]:
                wording = "partly_applied"
            lines.append(say(f"outcome.{wording}", **values))
        if patch.status == "rejected" and patch.rejected_for:
            lines.append(say("outcome.reason", reason=plain(patch.rejected_for)))
        if patch.status == "undone" and (
            back := [name for name in patch.replaces if self.store.patches.get(name).status == "applied"]
        ):
            lines.append(say("outcome.brought_back", ids=back))
        problems: dict[str, list[str]] = {}
        for target in patch.targets:
            if target.problem and patch.status in ("pending", "applied", "stale"):
                problems.setdefault(target.problem, []).append(plain(target.profile))
        lines += [say("outcome.problem", profiles=profiles, problem=problem) for problem, profiles in problems.items()]
        return "\n".join(lines)

    def lessons(self, audience: Audience = Audience.OWNER) -> list[Patch]:
        """What the agent has learnt: the applied lessons, the latest first."""
        applied = [patch for patch in self.store.patches.that_are("applied") if may_see(audience, patch)]
        lessons = [patch for patch in applied if any(patch.lesson_in(target.profile) for target in patch.targets)]
        return sorted(lessons, key=lambda patch: -(patch.decided or 0))

    def lesson_view(self, lesson: Patch) -> LessonView:
        profiles = [plain(target.profile) for target in lesson.targets_that_are("applied")]
        return LessonView(
            place=say("lesson.place", id=lesson.id, name=plain(name_of(lesson)), profiles=profiles),
            text=self.lesson_text(lesson),
            track_record=self.track_record(lesson),
        )

    def lesson_text(self, patch: Patch) -> str:
        """What it adds, in brief. The first lines of a new skill, or of settings, say less than its summary."""
        needs_summary = patch.kind == "settings" or (patch.type == "create" and not patch.preamble)
        words = patch.suggested_change if needs_summary else "\n".join(patch.own_lines(patch.first_target))
        return cut(words.removeprefix("- "), QUOTE_CHARS)

    def track_record(self, lesson: Patch) -> str:
        """How often the lesson reached the agent, and how often it was kept."""
        record = self.store.lesson_uses.record_of(lesson)
        reached = say("lesson.reached" if record.reached else "lesson.not_reached", n=record.reached)
        return reached + (say("lesson.kept", kept=record.kept, judged=record.judged) if record.judged else "")

    def _lead(self, patch: Patch) -> str:
        """The card's first words. They quote the lesson where the diff may bury it under a file's front matter."""
        if patch.source == "removal":
            lesson = self.lesson_text(self.store.patches.get(patch.replaces[0]))
            return patch.suggested_change + (f"\n{lesson}" if len(patch.first_target.removed) > 1 else "")
        is_first_lesson = patch.preamble and patch.first_target.creates_its_file
        if is_first_lesson:
            return self.lesson_text(patch)
        is_said_by_the_diff = patch.kind == "standing" and patch.suggested_change == self.lesson_text(patch)
        return "" if is_said_by_the_diff else patch.suggested_change

    def _why(self, patch: Patch) -> Iterator[Statement]:
        if patch.source != "dream":
            # Hermes's "reason" only names the skill and counts lines.
            adds_nothing = patch.source == "hermes" or (patch.source == "teach" and patch.reason in patch.new_text)
            yield Statement(say(f"source.{patch.source}"), "" if patch.grounds or adds_nothing else patch.reason)
        if patch.grounds:
            yield _grounds(patch.grounds, patch.reason)
        elif patch.source == "dream":
            yield Statement(say("card.why"), patch.reason)
        if patch.source == "dream" and patch.issue and patch.status == "pending":
            earlier = self.store.patches.for_issue(self.store.issues.get(patch.issue))
            if rejected := [each.id for each in earlier if each.status == "rejected" and each.is_a_lesson]:
                yield Statement(say("card.second_offer", id=rejected[0]))
        if patch.check and patch.check.outcome in ("inconclusive", "failed", "harmful") and patch.check.why:
            yield Statement(say("card.doubt"), patch.check.why)
        if patch.check and patch.check.outcome == "skipped":
            yield Statement(say("card.unchecked"))

    def _effect(self, patch: Patch) -> str:
        """Which sentence says when it takes effect. The profile that is worst off decides."""
        if KINDS[patch.kind].published_as != "skill":
            return patch.kind
        copies = copies_in(patch.targets_that_are("pending", "applied"), self.profiles)
        lessons = [patch, *map(self.store.patches.get, patch.replaces)]  # the plugin also withdraws what is taken out
        is_in_reach = bool(copies) and all(can_deliver(*copy) for copy in copies)
        without_plugin = "listing" if patch.changes_listing else "skill"
        if not (is_in_reach and any(map(is_for_the_plugin, lessons))):
            return without_plugin
        states = {state_of(profile).status for profile, _ in copies}
        if not states <= {"live", "needs_restart"}:
            if not (patch.kind == "standing" and patch.is_a_lesson):
                return without_plugin
            if "unheard" in states:
                return "unheard"
            return "plugin_failing" if "failing" in states else "unconnected"
        is_in_a_skill = patch.kind == "skill" and patch.is_a_lesson
        trigger = trigger_of(self.store, patch) if is_in_a_skill else None
        comes_with_failure = trigger and trigger.can_arrive_with_result
        if is_in_a_skill and not comes_with_failure and not self._plugin_has_room(patch):
            return "no_room"
        if "needs_restart" in states:
            return "after_restart"
        return "with_failure" if comes_with_failure else "next_turn"

    def _plugin_has_room(self, patch: Patch) -> bool:
        return all(
            has_room(profile, patch.id, patch.own_lines(target), patch.replaces)
            for target in patch.targets_that_are("pending", "applied")
            for profile in self.profiles
            if profile.name == target.profile
        )


def _file_of(patch: Patch) -> str:
    return KINDS[patch.kind].name_of(patch.targets[0].path)


def _scope(patch: Patch) -> str:
    """A confidence is shown only where it was judged from evidence."""
    parts = [_file_of(patch)] if patch.kind in ("standing", "memory") else []  # no title or diff names that file
    parts.append(say("card.profiles", profiles=list(dict.fromkeys(plain(each.profile) for each in patch.targets))))
    if patch.grounds or (patch.source in ("dream", "import") and patch.kind != "settings"):
        parts.append(say("card.confidence", level=say(f"level.{patch.confidence}")))
    return " · ".join(parts)


def _grounds(grounds: Grounds, reason: str) -> Statement:
    """Quotes the failed call and its cure, or else words from the conversation, with the reason that explains them."""
    example, wording = grounds.example, str(grounds.kind)
    if grounds.kind == "said":
        wording = "said" if example.kind in ("wish", "memory") else "stepped_in"
        if grounds.episodes == 1:
            wording += "_once"
        if not example.is_from_owner:
            wording = "by_another"
        words = example.said
    else:
        words = example.excerpt if example.note else ""
    quote = f"{reason}\n“{cut(words, QUOTE_CHARS)}”".strip() if words else failure_and_cure(example)
    name = plain(name_of_speaker(example.speaker.label)) if example.speaker else ""
    return Statement(say(f"grounds.{wording}", n=grounds.episodes, name=name), quote)


def _diffs(patch: Patch) -> list[ShownDiff]:
    """Copies that differ get a diff each, so that every written line is shown."""
    alike: dict[tuple[str, ...], list[Target]] = {}
    for target in patch.targets:
        if target.hunks:
            changed = (KINDS[target.kind].name_of(target.path), *target.removed, "→", *target.added)
            alike.setdefault(changed, []).append(target)
    return [ShownDiff([each.profile for each in targets], key[0], _lines(targets[0])) for key, targets in alike.items()]


def _lines(target: Target) -> list[tuple[str, str]]:
    lines = [line for hunk in target.hunks for line in [("⋯", ""), *hunk.lines]][1:]
    needs_context = target.kind != "standing"  # there, the line above is just another lesson
    return [(sign, text) for sign, text in lines if sign != " " or (needs_context and text.strip())]


def _cautions(patch: Patch) -> Iterator[Statement]:
    for kind in patch.cautions:
        yield Statement(say("card.caution", what=say(f"caution.{kind}")))
    if patch.bypasses:
        yield Statement(say("card.bypass"), "\n".join(patch.bypasses))
    for owner in sorted({target.owner for target in patch.targets} - {"user"}):
        yield Statement(say(f"card.{owner}"))
    if any(os.path.islink(target.path) for target in patch.targets):  # noqa: PTH114 - Path's raises if it may not look
        yield Statement(say("card.linked"))
