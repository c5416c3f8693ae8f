"""What the card for a patch, or for a to-do, says."""

from collections.abc import Iterator
from pathlib import Path

from bot.posts import Block, Button, Post, quote, text
from reflection.engine import Engine
from reflection.records import Incident, Issue, Patch, Rehearsal
from reflection.review import REOPENABLE
from reflection.summary import headline, plain
from reflection.wording import say

REASONS = ("wrong", "wrong_skill", "too_wordy", "one_off")
EVIDENCE_CHARS = 200


def card_for(engine: Engine, subject: str) -> Post:
    if subject.startswith("issue"):
        return todo_card(engine.store.issue(subject))
    return patch_card(engine, engine.store.patch(subject))


def patch_card(engine: Engine, patch: Patch) -> Post:
    profiles = [plain(target.profile) for target in patch.targets]
    title = say("card.title", id=patch.id, skill=plain(patch.skill))
    blocks = [
        Block("title", title),
        text(say("card.where", profiles=profiles, confidence=say(f"level.{patch.confidence}"))),
        *_grounds(engine, patch),
        *_diffs(patch),
        *map(text, _cautions(patch)),
    ]
    return Post(blocks=blocks, footer=outcome(engine, patch), buttons=_buttons(patch))


def todo_card(issue: Issue) -> Post:
    blocks = [
        Block("title", say("card.todo_title", id=issue.id, title=headline(issue))),
        text(say("card.todo_count", count=issue.count, episodes=issue.episodes)),
        quote(issue.todo or issue.root_cause),
    ]
    done, mute, unmute = (_button(verb, issue.number) for verb in ("done", "mute", "unmute"))
    if issue.muted:
        return Post(blocks=blocks, footer=say("card.muted"), buttons=[[unmute]])
    if issue.done and issue.last_seen <= issue.pivot:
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
    return engine.local(at).strftime("%m/%d %H:%M")


def rehearsal_line(rehearsal: Rehearsal) -> str:
    return say(f"rehearsal.{rehearsal.outcome}", **rehearsal.model_dump())


def what_worked(incidents: list[Incident]) -> Iterator[Block]:
    """The latest recovery and the user's latest words."""
    recovered = [incident for incident in incidents if incident.recovery and incident.kind != "optimization"]
    if recovered and recovered[0].recovery:
        worked, struck = ({each.episode for each in group} for group in (recovered, incidents))
        yield text(say("card.worked", worked=len(worked), struck=len(struck)))
        yield quote("\n".join(map(_cut, recovered[0].recovery.calls)))
    if said := next((incident.said for incident in incidents if incident.said), None):
        yield from (text(say("card.said")), quote(_cut(said)))


def _grounds(engine: Engine, patch: Patch) -> Iterator[Block]:
    issue = engine.store.issue(patch.issue) if patch.issue and not patch.reverts else None
    if patch.source != "dream":
        yield text(say(f"source.{patch.source}"))
    if issue:
        chances = sum(side.chances for side in (issue.before, issue.after) if side)
        wording = "card.failed" if issue.is_fault and issue.signs else "card.seen"
        yield text(say(wording, episodes=issue.episodes, chances=chances, last=when(engine, issue.last_seen)))
        yield from (quote(_cut(each.excerpt)) for each in issue.evidence[:1] if issue.kind != "correction")
        yield from what_worked(engine.store.incidents(issue, 50))
    if (
        why := (patch.suggested_change or patch.reason)
        if issue
        else f"{patch.reason}\n{patch.suggested_change}".strip()
    ):
        yield from (text(say("card.change")), quote(why))
    if patch.rehearsal:
        yield text(rehearsal_line(patch.rehearsal))


def _diffs(patch: Patch) -> Iterator[Block]:
    """Copies that differ get a diff each, so that every written line is shown."""
    copies: dict[str, list[str]] = {}
    for target in patch.targets:
        lines = [line for line in target.diff.split("\n") if line.startswith(("+", "-"))]
        same = next(
            (diff for diff in copies if [n for n in diff.split("\n") if n.startswith(("+", "-"))] == lines), None
        )
        if lines:
            copies.setdefault(same or target.diff, []).append(plain(target.profile))
    for diff, profiles in copies.items():
        if len(copies) > 1:
            yield text(say("card.in_profiles", profiles=profiles))
        lines = ["⋯" if line.startswith("@@") else f"{line[0]} {line[1:]}" for line in diff.split("\n")[1:]]
        yield Block("diff", "\n".join(line for line in lines if line != "  "))


def _cautions(patch: Patch) -> Iterator[str]:
    if patch.bypasses:
        yield say(
            "card.bypass", flags=[plain(flag.split()[0] + " -k" if "curl" in flag else flag) for flag in patch.bypasses]
        )
    for owner in sorted({target.owner for target in patch.targets} - {"user"}):
        yield say(f"card.{owner}")
    if any(Path(target.path).is_symlink() for target in patch.targets):
        yield say("card.linked")
    if patch.needs_restart:
        yield say("card.restart")


def _buttons(patch: Patch) -> list[list[Button]]:
    approve, reject, why, revise, undo, reopen = (
        _button(verb, patch.number) for verb in ("approve", "reject", "why", "revise", "undo", "reopen")
    )
    if patch.status == "pending":
        return [[approve._replace(style="success"), reject._replace(style="danger")], [why, revise]]
    if patch.status == "applied":
        retry = [approve._replace(label=say("button.retry"))] if patch.targets_that_are("pending") else []
        return [[undo, *retry, why]]
    if patch.status == "rejected" and not patch.rejected_for:
        reasons = [Button(say(f"reason.{name}"), f"{reject.command} {say(f'reason.{name}')}") for name in REASONS]
        return [reasons[:2], reasons[2:], [reopen]]
    return [[reopen, why] if patch.status in REOPENABLE else [why]]


def _button(verb: str, number: int) -> Button:
    return Button(say(f"button.{verb}"), f"/{verb} {number}")


def _cut(words: str) -> str:
    return words if len(words) <= EVIDENCE_CHARS else words[: EVIDENCE_CHARS - 1] + "…"
