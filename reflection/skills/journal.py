"""Keeps the record of each patch in step with its files, across crashes and between processes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from reflection.engine import Engine
from reflection.hermes import queue
from reflection.records import Event, Patch, Write
from reflection.skills import writer
from reflection.skills.catalog import text_of
from reflection.tracking import start_afresh


@contextmanager
def locked(engine: Engine) -> Iterator[None]:
    """The one lock under which patches and skills change. Whoever takes it first settles what a crash left open."""
    store = engine.store
    with FileLock(store.path.with_name("skills.lock"), is_singleton=True).acquire(poll_interval=0.005):
        for name in {write.patch for write in store.writes(still_open=True)}:
            conclude(engine, store.patch(name))
        yield


def settle(engine: Engine) -> None:
    if engine.store.writes(still_open=True):
        with locked(engine):
            pass


def conclude(engine: Engine, patch: Patch) -> bool:
    """Closes the patch's open writes by what the files hold, and saves it. Returns whether any file changed."""
    store = engine.store
    outcomes = [(write, _happened(write, patch)) for write in store.writes(still_open=True) if write.patch == patch.id]
    done = [write for write, happened in outcomes if happened]
    for write, happened in outcomes:
        writer.clear_up(engine, write, happened=happened)
    was = patch.status
    for write in done:
        target = next(target for target in patch.targets if target.path == write.path)
        target.status, target.problem = "applied" if write.action == "apply" else "undone", ""
        patch.decided, patch.decided_by = write.at, write.by
        patch.status = "applied" if patch.targets_that_are("applied") else "undone"
    if patch.status == "pending" and not patch.targets_that_are("pending"):
        patch.status = "stale"
    with store.transaction():
        for write, happened in outcomes:
            store.close_write(write, happened=happened)
        save(engine, patch)
        if done and patch.status != was:
            _follow_through(engine, patch)
    if done and patch.record:
        queue.settle(patch.record)
    return bool(done)


def save(engine: Engine, patch: Patch) -> None:
    """Stores a patch together with the event that tells of the change."""
    store = engine.store
    with store.transaction():
        if patch != (stored := store.patch(patch.id)):
            store.save_patch(patch)
            kind = "change" if patch.status == stored.status else "decision"
            store.announce(Event.model_validate({"kind": kind, "patch": patch}), engine.clock())


def _happened(write: Write, patch: Patch) -> bool:
    if (known := writer.happened(write)) is not None:
        return known
    return patch.is_in(text_of(Path(write.path))) == (write.action == "apply")


def _follow_through(engine: Engine, patch: Patch) -> None:
    is_applied = patch.status == "applied"
    if patch.reverts:
        lesson = engine.store.patch(patch.reverts)
        paths = {target.path for target in patch.targets_that_are("applied", "undone")}
        for target in lesson.targets_that_are("applied", "undone"):
            if target.path in paths:
                target.status = "undone" if is_applied else "applied"
        lesson.status = "applied" if lesson.targets_that_are("applied") else "undone"
        lesson.decided, lesson.decided_by = patch.decided, patch.decided_by
        save(engine, lesson)
    elif patch.issue and is_applied:
        with engine.store.editing(patch.issue) as issue:
            start_afresh(issue, patch.decided or engine.clock())
