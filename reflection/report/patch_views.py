"""What is said of a patch, worked out once for the JSON, the card, the terminal and the page."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from reflection.agents.base import Profile
from reflection.clock import Clock
from reflection.owners import Owners
from reflection.portable import lists
from reflection.privacy.audience import Audience, may_see
from reflection.records.patch import SKILL_KINDS, Grounds, Patch, Target
from reflection.report.effects import effects_of
from reflection.report.quotes import Statement, failure_and_cure, name_of_speaker
from reflection.report.scopes import limits_of, profiles_of, published_scope
from reflection.report.stops import about_its_stop, published_stop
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
    stop: list[Statement]
    cautions: list[Statement]
    takes_effect: str
    needs_plugin: bool
    outcome: str  # where it stands now, with any copy that could not be written


def published(patch: Patch) -> dict[str, Any]:
    """The patch as docs/formats.md describes it."""
    return patch.model_dump(mode="json", include=PUBLISHED) | {
        "kind": "skill" if patch.kind in SKILL_KINDS else patch.kind,
        "requires_approval": True,
        "scope": published_scope(patch),
        "stop": published_stop(patch.stop),
        "reverts": patch.replaces[0] if patch.is_removal else None,
        "diff": patch.diff,
        "rehearsal": patch.check and patch.check.model_dump(),
        "grounds": patch.grounds and patch.grounds.kind,
        "targets": [target.model_dump(include={"profile", "path", "status", "problem"}) for target in patch.targets],
    }


def name_of(patch: Patch) -> str:
    """Of the skill that it changes, or else what its file is for."""
    return patch.targets[0].file_name if patch.kind == "skill" else say(f"card.{patch.kind}")


def words_of(patch: Patch) -> str:
    """What it adds, in brief. The first lines of a new skill, or of settings, say less than its summary."""
    needs_summary = (
        patch.kind in ("settings", "project") or patch.stop_for or (patch.type == "create" and not patch.preamble)
    )
    return cut(patch.suggested_change if needs_summary else patch.words, QUOTE_CHARS)


@dataclass(frozen=True)
class PatchViews:
    store: Store
    clock: Clock
    profiles: list[Profile]
    owners: Owners

    def view(self, patch: Patch, audience: Audience = Audience.OTHERS) -> PatchView:
        effects = effects_of(patch, self.store, self.profiles) if patch.status in ("pending", "applied") else []
        return PatchView(
            patch,
            title=say("card.title", id=patch.id, name=plain(name_of(patch))),
            scope=_scope(patch, self.owners, has_other_profiles=len(self.profiles) > 1),
            lead=self._lead(patch),
            diffs=_diffs(patch),
            why=list(self._why(patch)),
            stop=list(about_its_stop(patch, self.profiles, audience)),
            cautions=[*self._related(patch), *_cautions(patch)],
            takes_effect="\n".join(effect.words for effect in effects),
            needs_plugin=any(effect.needs_plugin for effect in effects),
            outcome=self.outcome(patch),
        )

    def headline(self, patch: Patch) -> str:
        """One line for a list that anyone may read, so never a private word."""
        words = patch.suggested_change or " ".join(patch.words.split("\n"))
        return cut(words, HEADLINE_CHARS) if words and may_see(Audience.OTHERS, patch) else name_of(patch)

    def outcome(self, patch: Patch) -> str:
        lines = [] if patch.status == "pending" else [self._decision(patch)]
        if patch.status == "rejected" and patch.rejected_for:
            lines.append(say("outcome.reason", reason=plain(patch.rejected_for)))
        if patch.status == "undone":
            back = [name for name in patch.replaces if self.store.patches.get(name).status == "applied"]
            lines += [say("outcome.brought_back", ids=back)] if back else []
        if patch.status in ("pending", "applied", "stale"):
            lines += _problems(patch)
        return "\n".join(lines)

    def _decision(self, patch: Patch) -> str:
        done, total = len(patch.targets_that_are(patch.status)), len(patch.targets)
        sentence: str = patch.status
        if patch.status == "superseded" and not patch.replaced_by:
            sentence = "in_hermes"
        elif patch.status == "applied" and done != total:
            sentence = "partly_applied"
        by = plain(patch.decided_by) if patch.decided_by else say("card.automatically")
        time = self.clock.short(patch.decided)
        return say(f"outcome.{sentence}", done=done, total=total, time=time, by=by, id=patch.replaced_by)

    def _lead(self, patch: Patch) -> str:
        """The card's first words. None where the diff is one lesson, and says it best."""
        if patch.stop_for:
            return words_of(self.store.patches.get(patch.stop_for))
        if patch.is_removal:
            lesson = words_of(self.store.patches.get(patch.replaces[0]))
            return patch.suggested_change + (f"\n{lesson}" if len(patch.first_target.removed) > 1 else "")
        if patch.source == "scope":
            return words_of(patch)
        is_said_by_the_diff = patch.kind == "standing" and patch.teaches and patch.places
        return "" if is_said_by_the_diff else patch.suggested_change

    def _why(self, patch: Patch) -> Iterator[Statement]:
        if patch.source == "scope" and patch.replaces:
            yield Statement(self._scope_before(patch), "" if patch.grounds else patch.reason)
        elif not patch.origin.is_by_a_dream:
            yield Statement(say(f"source.{patch.source}"), patch.reason if _reason_says_more(patch) else "")
        if patch.grounds:
            yield _grounds(patch.grounds, patch.reason)
        elif patch.origin.is_by_a_dream:
            yield Statement(say("card.why"), patch.reason)
        if rejected := self._rejected_wording(patch):
            yield Statement(say("card.second_offer", id=rejected.id))
        if patch.check and patch.check.outcome == "skipped":
            yield Statement(say("card.unchecked"))
        elif patch.check and patch.check.outcome != "passed" and patch.check.why:
            yield Statement(say("card.doubt"), patch.check.why)

    def _scope_before(self, patch: Patch) -> str:
        old = self.store.patches.get(patch.replaces[0])
        parts = [say("card.profiles", profiles=[*map(plain, profiles_of(old))]), *limits_of(old, self.owners)]
        return say("scope.before", id=old.id, scope=" · ".join(parts))

    def _related(self, patch: Patch) -> Iterator[Statement]:
        for related in patch.related if patch.status == "pending" else []:
            other = self.store.patches.get(related.patch)
            if other.status == "applied":
                quote = words_of(other) if patch.is_private or not other.is_private else ""
                yield Statement(say(f"related.{related.how}", id=other.id, number=other.number), quote)

    def _rejected_wording(self, patch: Patch) -> Patch | None:
        """The earlier one, if this patch is a second offer."""
        if not (patch.origin.is_by_a_dream and patch.issue and patch.status == "pending"):
            return None
        earlier = self.store.patches.for_issue(self.store.issues.get(patch.issue))
        return next((each for each in earlier if each.status == "rejected" and each.teaches), None)


def _reason_says_more(patch: Patch) -> bool:
    """False if the grounds quote it, if it is the agent's count of changed lines, or if it is the lesson itself."""
    is_the_lesson = patch.source == "teach" and patch.reason in patch.new_text
    return not (patch.grounds or patch.source == "hermes" or is_the_lesson)


def _problems(patch: Patch) -> list[str]:
    profiles_with: dict[str, list[str]] = {}
    for target in patch.targets:
        if target.problem:
            profiles_with.setdefault(target.problem, []).append(plain(target.profile))
    return [say("outcome.problem", profiles=names, problem=problem) for problem, names in profiles_with.items()]


def _scope(patch: Patch, owners: Owners, *, has_other_profiles: bool) -> str:
    """A confidence is shown only where it was judged from evidence."""
    parts = [patch.targets[0].file_name] if patch.kind == "memory" else []  # there are two such files
    if has_other_profiles:
        parts.append(say("card.profiles", profiles=[*map(plain, profiles_of(patch))]))
    parts += limits_of(patch, owners)
    if patch.grounds or (patch.source in ("dream", "import") and patch.kind != "settings"):
        parts.append(say("card.confidence", level=say(f"level.{patch.confidence}")))
    return " · ".join(parts)


def _grounds(grounds: Grounds, reason: str) -> Statement:
    """Quotes the failed call and its cure, or else words from the conversation, with the reason that explains them."""
    example, sentence = grounds.example, str(grounds.kind)
    if grounds.kind == "said":
        sentence = "said" if example.kind in ("wish", "memory") else "stepped_in"
        if grounds.episodes == 1:
            sentence += "_once"
        if not example.is_from_owner:
            sentence = "by_another"
        words = example.said
    else:
        words = example.excerpt if example.note else ""
        if grounds.kind == "cause" and example.recovery and not words:  # the card shows the call passing in the end
            sentence = "mended_afterwards"
    quote = f"{reason}\n“{cut(words, QUOTE_CHARS)}”".strip() if words else failure_and_cure(example)
    name = plain(name_of_speaker(example.speaker.label)) if example.speaker else ""
    return Statement(say(f"grounds.{sentence}", n=grounds.episodes, name=name), quote)


def _diffs(patch: Patch) -> list[ShownDiff]:
    """Copies that differ get a diff each, so that every written line is shown."""
    alike: dict[tuple[str, ...], list[Target]] = {}
    for target in patch.targets:
        if target.hunks:
            changed = (target.file_name, *target.removed, "→", *target.added)
            alike.setdefault(changed, []).append(target)
    return [
        ShownDiff([each.profile for each in targets], key[0], _lines(patch, targets[0]))
        for key, targets in alike.items()
    ]


def _lines(patch: Patch, target: Target) -> list[tuple[str, str]]:
    lines = [line for hunk in target.hunks for line in [("⋯", ""), *hunk.lines]][1:]
    if target.kind == "standing":  # the list's own heading tells nothing
        preamble = (target.edit or patch).preamble.splitlines()
        lines = [(sign, text) for sign, text in lines if text not in preamble or sign == "⋯"]
        if patch.teaches and not target.removed:  # nor does a limit, which the card says in words
            lines = [(sign, _without_limits(text)) for sign, text in lines]
    needs_context = target.kind != "standing"  # there, the line above is just another lesson
    return [(sign, text) for sign, text in lines if sign != " " or (needs_context and text.strip())]


def _without_limits(line: str) -> str:
    bullet = lists.bullet_of([line])
    is_one_of_ours = line == lists.line_for(bullet.words, bullet.project, bullet.until)
    return bullet.words if is_one_of_ours else line


def _cautions(patch: Patch) -> Iterator[Statement]:
    for kind in patch.cautions:
        yield Statement(say("card.caution", what=say(f"caution.{kind}")))
    if patch.bypasses:
        yield Statement(say("card.bypass"), "\n".join(patch.bypasses))
    for owner in sorted({target.owner for target in patch.targets} - {"user"}):
        yield Statement(say(f"card.{owner}"))
    if any(os.path.islink(target.path) for target in patch.targets):  # noqa: PTH114 - Path's raises if it may not look
        yield Statement(say("card.linked"))
