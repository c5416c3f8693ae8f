"""Keeps the record of each patch in step with its files, across crashes and between processes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from reflection.engine import Engine
from reflection.files import writer
from reflection.files.catalog import text_of
from reflection.files.changes import changed_lines
from reflection.hermes import queue
from reflection.issues.tracking import start_afresh
from reflection.records.patch import Patch, Write
from reflection.records.report import Event

TO_SETTLE = "records_to_settle"  # a note: the records in Hermes's queue that were decided here and may still be there


@contextmanager
def locked(engine: Engine) -> Iterator[None]:
    """The one lock under which patches and skills change. Whoever takes it first settles what a crash left open."""
    store = engine.store
    with FileLock(store.path.with_name("skills.lock"), is_singleton=True).acquire(poll_interval=0.005):
        for name in {write.patch for write in store.writes(still_open=True)}:
            conclude(engine, store.patch(name))
        settle_records(engine)
        yield


def settle(engine: Engine) -> None:
    if engine.store.writes(still_open=True) or engine.store.note(TO_SETTLE):
        with locked(engine):
            pass


def settle_records(engine: Engine) -> None:
    """Takes decided records out of Hermes's queue. One that cannot be deleted is tried again next time."""
    records = engine.store.note(TO_SETTLE, [])
    if (left := [record for record in records if not queue.settle(record)]) != records:
        engine.store.set_note(TO_SETTLE, left)


def conclude(engine: Engine, patch: Patch) -> bool:
    """Closes the patch's open writes by what the files hold, and saves it. Returns whether any file changed."""
    store, was = engine.store, patch.status
    writes = [write for write in store.writes(still_open=True) if write.patch == patch.id]
    done = [write for write in writes if _happened(engine, write, patch)]
    for write in writes:
        writer.clear_up(engine, write, happened=write in done)
    for write in done:
        _record(patch, write, is_in=write.action == "apply")
    if patch.status == "pending" and not patch.targets_that_are("pending"):
        patch.status, patch.decided = "stale", engine.clock.now()
    with store.transaction():
        for write in writes:
            store.close_write(write, happened=write in done)
        save(engine, patch)
        if done and patch.reverts:
            _mirror(engine, store.patch(patch.reverts), done)
        elif patch.issue and (was, patch.status) == ("pending", "applied"):
            with store.editing(patch.issue) as issue:
                start_afresh(issue, done[0].at)
    settle_records(engine)
    return bool(done)


def save(engine: Engine, patch: Patch) -> None:
    """Stores a patch together with the event that tells of the change."""
    store = engine.store
    with store.transaction():
        stored = store.patch(patch.id)
        if patch.model_dump_json() == stored.model_dump_json():
            return
        store.save_patch(patch)
        is_decision = patch.status != stored.status
        store.announce(Event(kind="decision" if is_decision else "change", patch=patch), engine.clock.now())
        if is_decision and patch.record and patch.status in ("applied", "rejected"):
            store.set_note(TO_SETTLE, [*store.note(TO_SETTLE, []), patch.record])


def _happened(engine: Engine, write: Write, patch: Patch) -> bool:
    """By the file's hash, or else by whether its text is as the write would have left it."""
    if (known := writer.happened(engine, write)) is not None:
        return known
    lines = set(text_of(Path(write.path)).split("\n"))
    diff = changed_lines(patch.target_at(write.path).diff)
    added, removed = ({line[1:] for line in diff if line[0] == sign and line[1:].strip()} for sign in "+-")
    is_in = added <= lines if added else removed.isdisjoint(lines)
    return is_in == (write.action == "apply")


def _record(patch: Patch, write: Write, *, is_in: bool) -> None:
    target = patch.target_at(write.path)
    target.status, target.problem = "applied" if is_in else "undone", ""
    patch.status = "applied" if patch.targets_that_are("applied") else "undone"
    patch.decided, patch.decided_by = write.at, write.by


def _mirror(engine: Engine, lesson: Patch, writes: list[Write]) -> None:
    """Applying a removal undoes its lesson, and undoing the removal brings the lesson back."""
    for write in writes:
        _record(lesson, write, is_in=write.action == "undo")
    save(engine, lesson)
