"""A patch's life. Every source of patches enters by `propose`; chat, terminal and auto-apply decide by the rest."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from reflection.engine import Engine
from reflection.errors import Refused
from reflection.hermes import queue
from reflection.records import DAY, LEVELS, Patch, Target, Write
from reflection.skills import catalog, guard, journal, markdown, writer
from reflection.skills.changes import Change
from reflection.skills.editing import NoLongerFits, operations
from reflection.wording import say

MAX_REASON_CHARS = 300
REOPENABLE = ("rejected", "undone", "expired", "stale", "dropped", "gone")


def waiting(engine: Engine) -> list[Patch]:
    """The pending patches, best first. Those of a muted issue keep out of the way."""
    issues = {issue.id: issue for issue in engine.store.issues()}

    def rank(patch: Patch) -> tuple[int, float]:
        return LEVELS.index(patch.confidence), -issues[patch.issue].weight if patch.issue in issues else 0

    pending = engine.store.patches("pending")
    return sorted((patch for patch in pending if not (patch.issue in issues and issues[patch.issue].muted)), key=rank)


def vet(engine: Engine, patch: Patch, sources: guard.Sources | None = None) -> None:
    """Guards the patch against each target as it is now, and fills in what its card shows.

    A copy that it does not fit becomes stale. Raises Refused if it fits none.
    """
    refusals = []
    for target in patch.targets:
        try:
            change = _guarded(engine, patch, target, sources)
        except (Refused, OSError) as error:
            target.status, target.problem = "stale", _explain(error)
            refusals.append(target.problem)
            continue
        target.status, target.problem, target.diff = "pending", "", change.diff(engine.redact)
        if patch.targets_that_are("pending")[0] is target:
            patch.diff, patch.ops, patch.bypasses = target.diff, operations(change.hunks), guard.bypasses(change)
            patch.needs_restart = change.raw is None or _listing(change.before.text) != _listing(change.after.text)
    if len(refusals) == len(patch.targets):
        raise Refused(refusals[0] if refusals else say("edit.no_file"))
    if patch.bypasses and patch.confidence == "high":
        patch.confidence = "medium"


def propose(engine: Engine, patch: Patch, sources: guard.Sources | None = None) -> Patch:
    """Stores a new patch, or raises Refused with the guard's reason."""
    patch.reason = engine.redact.brief(patch.reason, MAX_REASON_CHARS)
    patch.suggested_change = engine.redact.brief(patch.suggested_change, MAX_REASON_CHARS)
    patch.created = engine.clock()
    with journal.locked(engine):
        vet(engine, patch, sources)
        engine.store.save_patch(patch)
    return patch


def approve(engine: Engine, name: str, by: str | None) -> Patch:
    """Applies the patch to every copy that still lacks it. Raises Refused if no file changed."""

    def applied(patch: Patch, target: Target) -> tuple[bytes | None, bytes | None]:
        change = _guarded(engine, patch, target)
        target.diff = change.diff(engine.redact)
        return change.raw, change.result()

    with journal.locked(engine):
        patch = engine.store.patch(name)
        if patch.status == "pending" and patch.record and not Path(patch.record).exists():
            close(engine, patch, "superseded")  # it was decided in Hermes
        targets = patch.targets_that_are("pending")
        _expect(patch, patch.status in ("pending", "applied") and bool(targets))
        return _write(engine, patch, targets, "apply", by, applied)


def undo(engine: Engine, name: str, by: str | None) -> Patch:
    """Takes the patch's own lines out again, and leaves every other edit. Raises Refused if no file changed."""

    def taken_out(patch: Patch, target: Target) -> tuple[bytes | None, bytes | None]:
        *_, write = (
            w for w in engine.store.writes() if (w.patch, w.path, w.action) == (patch.id, target.path, "apply")
        )
        original = writer.backup_of(engine, write).read_bytes() if write.before else None
        today = catalog.read_skill(_located(engine, target))
        return today, Change(patch, original).taken_out_of(today)

    with journal.locked(engine):
        patch = engine.store.patch(name)
        _expect(patch, patch.status == "applied")
        return _write(engine, patch, patch.targets_that_are("applied"), "undo", by, taken_out)


def reject(engine: Engine, name: str, by: str, reason: str = "") -> Patch:
    """A reason can also be given afterwards."""
    with journal.locked(engine):
        patch = engine.store.patch(name)
        _expect(patch, patch.status in ("pending", "stale") or (patch.status == "rejected" and bool(reason)))
        patch.rejected_for = engine.redact.brief(reason, MAX_REASON_CHARS)
        patch.decided_by = by
        close(engine, patch, "rejected")
        if patch.record:
            queue.settle(patch.record)
    return patch


def reopen(engine: Engine, name: str) -> Patch:
    with journal.locked(engine):
        patch = engine.store.patch(name)
        _expect(patch, patch.status in REOPENABLE)
        expect_no_rival(engine, patch)
        vet(engine, patch)
        if patch.record and not Path(patch.record).exists():
            patch.record = None
        patch.status, patch.shown, patch.decided, patch.decided_by, patch.rejected_for = "pending", None, None, None, ""
        journal.save(engine, patch)
    return patch


def close(
    engine: Engine, patch: Patch, status: Literal["rejected", "expired", "superseded", "dropped", "gone"]
) -> None:
    """Ends a patch without touching a file. Hold the lock."""
    patch.status, patch.decided = status, engine.clock()
    journal.save(engine, patch)


def expect_no_rival(engine: Engine, patch: Patch) -> None:
    """An issue has one open patch at a time."""
    for other in engine.store.patches("pending"):
        if patch.issue and other.issue == patch.issue and other.id != patch.id:
            raise Refused(say("review.issue_has_one", id=other.id))


def mark_shown(engine: Engine, name: str) -> None:
    """Starts the clock by which it expires."""
    with journal.locked(engine):
        patch = engine.store.patch(name)
        if patch.shown is None:
            patch.shown = engine.clock()
            engine.store.save_patch(patch)


def tidy(engine: Engine) -> None:
    """Expires the patches that nobody answered, and marks those stale whose quoted text has gone."""
    oldest = engine.clock() - engine.settings.patches.expire_days * DAY
    with journal.locked(engine):
        for patch in engine.store.patches("pending"):
            if patch.shown is not None and patch.shown < oldest:
                close(engine, patch, "expired")
                continue
            for target in patch.targets_that_are("pending"):
                try:
                    _guarded(engine, patch, target)
                except NoLongerFits as error:
                    target.status, target.problem = "stale", str(error)
                except (Refused, OSError):
                    continue  # it may pass, and a tap will name it
            journal.conclude(engine, patch)


def _write(
    engine: Engine,
    patch: Patch,
    targets: list[Target],
    action: Literal["apply", "undo"],
    by: str | None,
    plan: Callable[[Patch, Target], tuple[bytes | None, bytes | None]],
) -> Patch:
    for target in targets:
        try:
            write = Write(patch=patch.id, action=action, path=target.path, by=by, at=engine.clock())
            writer.perform(engine, write, *plan(patch, target))
        except (Refused, OSError) as error:
            target.problem = _explain(error)
            if isinstance(error, NoLongerFits) and action == "apply":
                target.status = "stale"
    if not journal.conclude(engine, patch):
        cause = targets[0].problem or say("write.raced")
        raise Refused(say(f"review.{action}_failed", id=patch.id, cause=cause))
    return patch


def _guarded(engine: Engine, patch: Patch, target: Target, sources: guard.Sources | None = None) -> Change:
    change = Change(patch, catalog.read_skill(_located(engine, target)))
    if target.pinned and target.pinned != writer.digest(change.raw):
        raise NoLongerFits(say("edit.changed"))
    guard.check(change, engine.redact, sources)
    return change


def _located(engine: Engine, target: Target) -> Path:
    """Checked at every write, since roots and links can change while a patch waits."""
    for profile in engine.profiles():
        if profile.name == target.profile:
            return catalog.locate(profile, target.path)
    raise Refused(say("guard.not_a_skill"))


def _listing(text: str) -> object:
    return markdown.front_matter(text).get("description")


def _expect(patch: Patch, condition: bool) -> None:
    if not condition:
        raise Refused(say("review.already", id=patch.id, status=say(f"status.{patch.status}")))


def _explain(error: Exception) -> str:
    return say("write.failed", cause=error.strerror) if isinstance(error, OSError) else str(error)
