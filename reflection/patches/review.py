"""A patch's life. Every source of patches enters by `propose`; chat, terminal and auto-apply decide by the rest."""

import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from reflection.engine import Engine
from reflection.errors import Refused
from reflection.files import journal, writer
from reflection.files.changes import NEW_FILE
from reflection.files.editing import NoLongerFits
from reflection.patches import guard, targets
from reflection.records.base import DAY, LEVELS
from reflection.records.patch import Patch, Target, Write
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
    for target in patch.targets:
        try:
            change = targets.guarded(engine, patch, target, sources)
        except (Refused, OSError) as error:
            target.status, target.problem, target.diff = "stale", _explain(error), ""
        else:
            target.status, target.problem = "pending", ""
            targets.show(engine, patch, target, change)
    if not patch.targets_that_are("pending"):
        raise Refused(patch.targets[0].problem if patch.targets else say("edit.no_file"))
    if patch.bypasses and patch.confidence == "high":
        patch.confidence = "medium"


def propose(engine: Engine, patch: Patch, sources: guard.Sources | None = None) -> Patch:
    """Stores a new patch, or raises Refused with the guard's reason."""
    patch.reason = engine.redact.brief(patch.reason, MAX_REASON_CHARS)
    patch.suggested_change = engine.redact.brief(patch.suggested_change, MAX_REASON_CHARS)
    patch.created = engine.clock.now()
    with journal.locked(engine):
        vet(engine, patch, sources)
        engine.store.save_patch(patch)
    return patch


def approve(engine: Engine, name: str, by: str | None) -> Patch:
    """Applies the patch to every copy that still lacks it. Raises Refused if no file changed."""

    def applied(target: Target) -> tuple[bytes | None, bytes | None]:
        change = targets.guarded(engine, patch, target)
        if change.raw is None and not target.diff.startswith(NEW_FILE):  # the card showed one line, not a whole skill
            raise NoLongerFits(say("edit.no_file"))
        targets.show(engine, patch, target, change)
        return change.raw, change.result()

    with journal.locked(engine):
        patch = engine.store.patch(name)
        if patch.status == "pending" and _was_decided_in_hermes(patch):
            close(engine, patch, "superseded")
        lacking = patch.targets_that_are("pending")
        expect(patch, patch.status in ("pending", "applied") and bool(lacking))
        return _write(engine, patch, lacking, "apply", by, applied)


def undo(engine: Engine, name: str, by: str | None) -> Patch:
    """Takes the patch's own lines out again, and leaves every other edit. Raises Refused if no file changed."""

    def taken_out(target: Target) -> tuple[bytes | None, bytes | None]:
        today = targets.read(engine, target)
        return today, targets.without(engine, patch, target, today)

    with journal.locked(engine):
        patch = engine.store.patch(name)
        expect(patch, patch.status == "applied")
        return _write(engine, patch, patch.targets_that_are("applied"), "undo", by, taken_out)


def reject(engine: Engine, name: str, by: str, reason: str = "") -> Patch:
    """A reason can also be given afterwards."""
    with journal.locked(engine):
        patch = engine.store.patch(name)
        expect(patch, patch.status in ("pending", "stale") or (patch.status == "rejected" and bool(reason)))
        patch.rejected_for = engine.redact.brief(reason, MAX_REASON_CHARS)
        patch.decided_by = by
        close(engine, patch, "rejected")
        journal.settle_records(engine)
    return patch


def reopen(engine: Engine, name: str) -> Patch:
    with journal.locked(engine):
        patch = engine.store.patch(name)
        expect(patch, patch.status in REOPENABLE)
        expect_no_rival(engine, patch)
        if _was_decided_in_hermes(patch) or patch.status in ("rejected", "undone", "gone"):
            patch.record = None
        for target in patch.targets:
            if target.pinned:
                target.pinned = writer.digest(targets.read(engine, target))
        patch.status, patch.decided, patch.decided_by, patch.rejected_for = "pending", None, None, ""
        vet(engine, patch)
        if patch.shown is not None:  # its card comes back to life, and no new one is sent
            patch.shown = engine.clock.now()
        journal.save(engine, patch)
    return patch


def close(
    engine: Engine, patch: Patch, status: Literal["rejected", "expired", "superseded", "dropped", "gone"]
) -> None:
    """Ends a patch without touching a file. Hold the lock."""
    patch.status, patch.decided = status, engine.clock.now()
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
            patch.shown = engine.clock.now()
            engine.store.save_patch(patch)


def tidy(engine: Engine) -> None:
    """Closes the patches that were decided in Hermes, that nobody answered, or whose quoted text has gone."""
    oldest = engine.clock.now() - engine.settings.patches.expire_days * DAY
    with journal.locked(engine):
        for patch in engine.store.patches("pending"):
            if _was_decided_in_hermes(patch):
                close(engine, patch, "superseded")
            elif patch.shown is not None and patch.shown < oldest:
                close(engine, patch, "expired")
            else:
                _look_again(engine, patch)


def _look_again(engine: Engine, patch: Patch) -> None:
    for target in patch.targets_that_are("pending"):
        try:
            targets.guarded(engine, patch, target)
        except NoLongerFits as error:
            target.status, target.problem = "stale", str(error)
        except (Refused, OSError):
            continue  # it may pass, and a tap will name it
    journal.conclude(engine, patch)


def _was_decided_in_hermes(patch: Patch) -> bool:
    return patch.record is not None and not Path(patch.record).exists()


def _write(
    engine: Engine,
    patch: Patch,
    copies: list[Target],
    action: Literal["apply", "undo"],
    by: str | None,
    plan: Callable[[Target], tuple[bytes | None, bytes | None]],
) -> Patch:
    """`plan` gives a copy's bytes before and after. A copy that fails holds up no other."""
    for target in copies:
        write = Write(patch=patch.id, action=action, path=target.path, by=by, at=engine.clock.now())
        target.problem = say("write.raced")  # stands unless the journal finds our text in the file
        try:
            writer.perform(engine, write, *plan(target))
        except (Refused, OSError, sqlite3.Error) as error:
            target.problem = _explain(error)
            if isinstance(error, NoLongerFits) and action == "apply":
                target.status = "stale"
    try:
        has_changed = journal.conclude(engine, patch)
    except sqlite3.Error as error:
        raise Refused(say("review.unrecorded", id=patch.id, cause=error)) from None
    if not has_changed:
        raise Refused(say(f"review.{action}_failed", id=patch.id, cause=copies[0].problem))
    return patch


def expect(patch: Patch, condition: bool) -> None:
    """Refuses, naming the patch's status, unless the condition holds."""
    if not condition:
        raise Refused(say("review.already", id=patch.id, status=say(f"status.{patch.status}")))


def _explain(error: Exception) -> str:
    if isinstance(error, Refused):
        return str(error)
    return say("write.failed", cause=error.strerror if isinstance(error, OSError) else error)
