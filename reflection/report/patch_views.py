"""What is said of a patch, worked out once for the JSON, the card, the terminal and the page."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from reflection.clock import Clock
from reflection.files.kinds import KINDS
from reflection.hermes.profiles import Profile
from reflection.patches.aiming import copies_in
from reflection.reach.deliveries import can_deliver, state_of
from reflection.reach.lessons import is_for_the_plugin, trigger_of
from reflection.records.patch import Grounds, Patch, Target
from reflection.report.issue_views import QUOTE_CHARS, Statement, failure_and_cure
from reflection.report.titles import plain
from reflection.store import Store
from reflection.wording import cut, say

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
    """Of the skill or the file that it changes."""
    name = KINDS[patch.kind].name_of(patch.targets[0].path)
    return say(f"card.{patch.kind}", name=name) if patch.kind in ("standing", "settings") else name


@dataclass(frozen=True)
class PatchViews:
    store: Store
    clock: Clock
    profiles: list[Profile]

    def view(self, patch: Patch) -> PatchView:
        profiles = list(dict.fromkeys(plain(target.profile) for target in patch.targets))
        first_lesson = (
            patch.own_lines(patch.first_target) if patch.preamble and patch.first_target.creates_its_file else []
        )
        effect = self._effect(patch) if patch.status in ("pending", "applied") else ""
        return PatchView(
            patch,
            title=say("card.title", id=patch.id, name=plain(name_of(patch))),
            scope=say("card.scope", profiles=profiles, confidence=say(f"level.{patch.confidence}")),
            lead="\n".join(first_lesson).removeprefix("- ") or patch.suggested_change,
            diffs=_diffs(patch),
            why=list(self._why(patch)),
            cautions=list(_cautions(patch)),
            takes_effect=say(f"effect.{effect}") if effect else "",
            needs_plugin=effect == "unconnected",
            outcome=self.outcome(patch),
        )

    def headline(self, patch: Patch) -> str:
        """One line for a list that anyone may read, so never a word of the agent's memory."""
        words = patch.suggested_change or " ".join(patch.own_lines(patch.first_target)).removeprefix("- ")
        return cut(words, HEADLINE_CHARS) if words and patch.kind != "memory" else name_of(patch)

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
            is_hermes = patch.status == "superseded" and not patch.replaced_by
            is_one_file = patch.status == "applied" and len(patch.targets) == 1
            lines.append(
                say(f"outcome.{'in_hermes' if is_hermes else 'applied_one' if is_one_file else patch.status}", **values)
            )
        if patch.status == "rejected" and patch.rejected_for:
            lines.append(say("outcome.reason", reason=plain(patch.rejected_for)))
        problems: dict[str, list[str]] = {}
        for target in patch.targets:
            if target.problem and patch.status in ("pending", "applied", "stale"):
                problems.setdefault(target.problem, []).append(plain(target.profile))
        lines += [say("outcome.problem", profiles=profiles, problem=problem) for problem, profiles in problems.items()]
        return "\n".join(lines)

    def lessons(self) -> list[Patch]:
        """What the agent has learnt: the applied lessons, the latest first."""
        applied = self.store.patches.that_are("applied")
        lessons = [patch for patch in applied if any(patch.lesson_in(target.profile) for target in patch.targets)]
        return sorted(lessons, key=lambda patch: -(patch.decided or 0))

    def lesson_view(self, lesson: Patch) -> LessonView:
        profiles = [plain(target.profile) for target in lesson.targets_that_are("applied")]
        return LessonView(
            place=say("lesson.place", id=lesson.id, name=plain(name_of(lesson)), profiles=profiles),
            text=cut("\n".join(lesson.own_lines(lesson.first_target)).removeprefix("- "), QUOTE_CHARS),
            track_record=self.track_record(lesson),
        )

    def track_record(self, lesson: Patch) -> str:
        """How often the lesson reached the agent, and how often it was kept."""
        record = self.store.lesson_uses.record_of(lesson)
        reached = say("lesson.reached" if record.reached else "lesson.not_reached", n=record.reached)
        judged = record.kept + record.broken
        return reached + (say("lesson.kept", kept=record.kept, judged=judged) if judged else "")

    def _why(self, patch: Patch) -> Iterator[Statement]:
        if patch.source != "dream":
            reason = "" if patch.source == "teach" and patch.reason in patch.new_text else patch.reason
            yield Statement(say(f"source.{patch.source}"), "" if patch.grounds else reason)
        if patch.grounds:
            yield _grounds(patch.grounds, patch.reason)
        elif patch.source == "dream":
            yield Statement(say("card.why"), patch.reason)
        if patch.check and patch.check.outcome in ("inconclusive", "failed", "harmful") and patch.check.why:
            yield Statement(say("card.doubt"), patch.check.why)

    def _effect(self, patch: Patch) -> str:
        """Which sentence says when it takes effect. The profile that is worst off decides."""
        if KINDS[patch.kind].published_as != "skill":
            return patch.kind
        copies = copies_in(patch.targets_that_are("pending", "applied"), self.profiles)
        states = {state_of(profile).status if can_deliver(profile, path) else "absent" for profile, path in copies}
        if not (is_for_the_plugin(patch) and states and states <= {"live", "needs_restart"}):
            is_a_standing_lesson = patch.kind == "standing" and patch.source != "removal"
            return "unconnected" if is_a_standing_lesson else "listing" if patch.changes_listing else "skill"
        if "needs_restart" in states:
            return "after_restart"
        trigger = trigger_of(self.store, patch) if patch.kind == "skill" else None
        return "with_failure" if trigger and trigger.can_arrive_with_result else "next_turn"


def _grounds(grounds: Grounds, reason: str) -> Statement:
    """A failed call speaks for itself. Words from the middle of a conversation need the drafter's reason."""
    example, wording = grounds.example, str(grounds.kind)
    if grounds.kind == "said":
        wording = ("said" if example.kind in ("wish", "memory") else "stepped_in") + "_once" * (grounds.episodes == 1)
    words = example.said if grounds.kind == "said" else example.note and example.excerpt
    quote = f"{reason}\n“{cut(words, QUOTE_CHARS)}”".strip() if words else failure_and_cure(example)
    return Statement(say(f"grounds.{wording}", n=grounds.episodes), quote)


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
    return [(sign, text) for sign, text in lines if sign != " " or text.strip()]


def _cautions(patch: Patch) -> Iterator[Statement]:
    if patch.bypasses:
        yield Statement(say("card.bypass"), "\n".join(patch.bypasses))
    for owner in sorted({target.owner for target in patch.targets} - {"user"}):
        yield Statement(say(f"card.{owner}"))
    if any(os.path.islink(target.path) for target in patch.targets):  # noqa: PTH114 - Path's raises if it may not look
        yield Statement(say("card.linked"))
