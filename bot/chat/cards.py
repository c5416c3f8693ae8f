"""What the card for a patch, or for a to-do, says."""

import os
from collections.abc import Iterator

from bot.posts import Button, Post, TextBlock, quote, text
from reflection.engine import Engine
from reflection.files.changes import NEW_FILE, changed_lines
from reflection.patches.review import REOPENABLE
from reflection.records.incident import Incident
from reflection.records.issue import Issue
from reflection.records.patch import Patch, Rehearsal, Target
from reflection.report.summary import headline, plain
from reflection.wording import cut, say

REASONS = ("wrong", "wrong_skill", "too_wordy", "one_off")
EVIDENCE_CHARS = 200
CALL_CHARS = 140
LEAD_IN = 25
RECENT_INCIDENTS = 50


def card_for(engine: Engine, subject: str) -> Post:
    if subject.startswith("issue"):
        return todo_card(engine.store.issue(subject))
    return patch_card(engine, engine.store.patch(subject))


def patch_card(engine: Engine, patch: Patch) -> Post:
    profiles = [plain(target.profile) for target in patch.targets]
    title = say("card.title", id=patch.id, skill=plain(patch.skill))
    blocks = [
        TextBlock("title", title),
        text(say("card.where", profiles=profiles, confidence=say(f"level.{patch.confidence}"))),
        *_grounds(engine, patch),
        *_diffs(patch),
        *_cautions(patch),
    ]
    return Post(blocks=blocks, footer=outcome(engine, patch), buttons=_buttons(patch))


def todo_card(issue: Issue) -> Post:
    blocks = [
        TextBlock("title", say("card.todo_title", id=issue.id, title=headline(issue))),
        text(say("card.todo_count", count=issue.count, episodes=issue.episodes)),
        quote(issue.todo or issue.root_cause),
    ]
    done, mute, unmute = (_button(verb, issue.number) for verb in ("done", "mute", "unmute"))
    if issue.muted:
        return Post(blocks=blocks, footer=say("card.muted"), buttons=[[unmute]])
    if issue.is_mended_by_hand:
        return Post(blocks=blocks, footer=say("card.done"), buttons=[[mute]])
    return Post(blocks=blocks, buttons=[[done, mute]])


def outcome(engine: Engine, patch: Patch) -> str:
    """Where the patch stands now, with any copy that could not be written."""
    lines = []
    if patch.status != "pending":
        values = {
            "done": len(patch.targets_that_are(patch.status)),
            "total": len(patch.targets),
            "time": when(engine, patch.decided),
            "by": plain(patch.decided_by) if patch.decided_by else say("card.automatically"),
            "id": patch.replaced_by,
        }
        is_hermes = patch.status == "superseded" and not patch.replaced_by
        lines.append(say(f"outcome.{'in_hermes' if is_hermes else patch.status}", **values))
    if patch.status == "rejected" and patch.rejected_for:
        lines.append(say("outcome.reason", reason=plain(patch.rejected_for)))
    problems: dict[str, list[str]] = {}
    for target in patch.targets:
        if target.problem and patch.status in ("pending", "applied", "stale"):
            problems.setdefault(target.problem, []).append(plain(target.profile))
    lines += [say("outcome.problem", profiles=profiles, problem=problem) for problem, profiles in problems.items()]
    return "\n".join(lines)


def when(engine: Engine, at: float | None) -> str:
    return engine.clock.local(at).strftime("%m/%d %H:%M")


def rehearsal_line(rehearsal: Rehearsal) -> str:
    is_unprovoked = rehearsal.outcome == "inconclusive" and not rehearsal.old_repeats
    return say(f"rehearsal.{'unprovoked' if is_unprovoked else rehearsal.outcome}", **rehearsal.model_dump())


def what_worked(incidents: list[Incident]) -> Iterator[TextBlock]:
    """The latest recovery, and the user's words: those that led to a recovery, or else the latest."""
    recovered = [incident for incident in incidents if incident.recovery and incident.kind != "optimization"]
    if recovered and (recovery := recovered[0].recovery):
        worked = {incident.episode for incident in recovered}
        struck = {incident.episode for incident in incidents}
        failed = " ".join(recovered[0].call.split())
        *mends, retry = (" ".join(call.split()) for call in recovery.calls)
        failed, retry = _where_they_part(failed, retry)
        yield text(say("card.worked", worked=len(worked), struck=len(struck)))
        calls = [("✗", failed), *(("✓", call) for call in [*mends, retry])]
        yield quote("\n".join(f"{sign} {cut(call, CALL_CHARS)}" for sign, call in calls if call))
    if said := next((incident.said for incident in [*recovered, *incidents] if incident.said), None):
        yield from (text(say("card.said")), quote(cut(said, EVIDENCE_CHARS)))


def _where_they_part(failed: str, retry: str) -> tuple[str, str]:
    """Two long calls often begin alike, and a phone has no room for that."""
    alike = len(os.path.commonprefix([failed, retry]))  # noqa: RUF071 - these are not paths
    if failed == retry or alike < 2 * LEAD_IN:
        return failed, retry
    tool = failed.partition(" ")[0]
    return f"{tool} …{failed[alike - LEAD_IN :]}", f"{tool} …{retry[alike - LEAD_IN :]}"


def _grounds(engine: Engine, patch: Patch) -> Iterator[TextBlock]:
    """Why it is offered: the evidence where there is some, and otherwise its author's reason."""
    if patch.source != "dream":
        yield text(say(f"source.{patch.source}"))
    if patch.issue and not patch.reverts:
        issue = engine.store.issue(patch.issue)
        yield quote(patch.suggested_change or patch.reason or issue.title)
        yield from _evidence(engine, issue)
    elif explanation := f"{patch.reason}\n{patch.suggested_change}".strip():
        yield quote(explanation)
    if patch.rehearsal:
        yield text(rehearsal_line(patch.rehearsal))


def _evidence(engine: Engine, issue: Issue) -> Iterator[TextBlock]:
    chances = issue.overall.chances
    wording = "card.failed" if issue.is_fault and issue.signs and chances >= issue.episodes else "card.seen"
    yield text(say(wording, episodes=issue.episodes, chances=chances, last=when(engine, issue.last_seen)))
    if issue.evidence and issue.kind != "correction":  # a correction is quoted as what the user said
        yield quote(cut(issue.evidence[0].excerpt, EVIDENCE_CHARS))
    yield from what_worked(engine.store.incidents(issue, RECENT_INCIDENTS))


def _diffs(patch: Patch) -> Iterator[TextBlock]:
    """Copies that differ get a diff each, so that every written line is shown."""
    alike: dict[tuple[str, ...], list[Target]] = {}
    for target in patch.targets:
        if changed := tuple(changed_lines(target.diff)):
            alike.setdefault(changed, []).append(target)
    for targets in alike.values():
        if len(alike) > 1:
            yield text(say("card.in_profiles", profiles=[plain(target.profile) for target in targets]))
        yield TextBlock("diff", _for_a_phone(targets[0].diff))


def _for_a_phone(diff: str) -> str:
    """No line numbers, no blank context, and a space after each sign, which Markdown's own `-` would blur."""
    _, *lines = diff.split("\n")
    return "\n".join("⋯" if line.startswith("@@") else f"{line[0]} {line[1:]}" for line in lines if line.strip())


def _cautions(patch: Patch) -> Iterator[TextBlock]:
    if patch.bypasses:
        yield from (text(say("card.bypass")), quote("\n".join(patch.bypasses)))
    for owner in sorted({target.owner for target in patch.targets} - {"user"}):
        yield text(say(f"card.{owner}"))
    if any(os.path.islink(target.path) for target in patch.targets):  # noqa: PTH114 - Path's raises if it may not look
        yield text(say("card.linked"))
    if patch.preamble and patch.diff.startswith(NEW_FILE):
        yield text(say("card.first_pitfall"))
    if patch.needs_restart:
        yield text(say("card.restart"))


def _buttons(patch: Patch) -> list[list[Button]]:
    verbs = ("approve", "reject", "why", "revise", "undo", "reopen")
    approve, reject, why, revise, undo, reopen = (_button(verb, patch.number) for verb in verbs)
    if patch.status == "pending":
        return [[approve._replace(style="success"), reject._replace(style="danger")], [why, revise]]
    if patch.status == "applied":
        retry = [approve._replace(label=say("button.retry"))] if patch.targets_that_are("pending") else []
        return [[why, *retry, undo]]  # Undo is not where Approve was, or a slow double tap would hit it
    if patch.status == "rejected" and not patch.rejected_for:
        labels = [say(f"reason.{name}") for name in REASONS]
        reasons = [Button(label, f"{reject.command} {label}") for label in labels]
        return [reasons[:2], reasons[2:], [reopen]]
    return [[reopen, why] if patch.status in REOPENABLE else [why]]


def _button(verb: str, number: int) -> Button:
    return Button(say(f"button.{verb}"), f"/{verb} {number}")
