"""A fault at every step of the write path: each skill is wholly old or wholly new, and the record agrees."""

import errno
import itertools
import multiprocessing
import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import contextmanager, suppress

import pytest

from reflection.errors import Refused
from reflection.patches.review import Review
from tests.patches.helpers import (
    LESSON,
    approve,
    edit,
    item,
    latest,
    new_skill,
    propose_for_all,
    propose_pitfall,
    take,
    tree,
    undo,
)
from tests.patches.sources.test_agents_queue import queue_up
from tests.scenes import take_in_queues
from tests.world import STEPS

FILE_STEPS = {os.open, os.mkdir, os.chown, os.fchmod, os.fsync, os.replace, os.unlink}


@contextmanager
def tripwire(trip):
    """Calls `trip` just before each call that changes the disk or the database."""

    def watch(frame, event, function):
        if event != "c_call" or "filelock" in frame.f_code.co_filename:
            return
        owner = getattr(function, "__self__", None)
        if isinstance(owner, sqlite3.Connection):
            if not frame.f_locals.get("sql", "").startswith("SELECT"):
                trip("commit" if function.__name__ == "__exit__" else "database")
        elif function in FILE_STEPS or function.__name__ in ("write", "flush"):
            trip(function.__name__)

    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(None)


def killed_at(step, world, action):
    """Runs the action in a child that is killed at that step. Returns whether it got that far."""

    def child():
        steps = itertools.count()
        with tripwire(lambda _: next(steps) == step and os.kill(os.getpid(), signal.SIGKILL)):
            action()

    if world:
        world.store.close()  # SQLite's locks do not survive a fork
    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL)
    return process.exitcode != 0


def failing_at(step, world, action):
    """Runs the action with a full disk at that step. Returns whether it got that far."""
    steps = []

    def fail(kind):
        if kind == "commit":  # to raise here would skip the rollback; a commit that fails has its own test
            return
        steps.append(kind)
        if len(steps) == step + 1:
            raise sqlite3.OperationalError("full") if kind == "database" else OSError(errno.ENOSPC, "full")

    with tripwire(fail), suppress(Refused):
        action()
    return len(steps) > step


def one_copy(world):
    return world.propose(world.home.skill("notes", STEPS))


def two_copies(world):
    for home in (world.home, world.profile("work")):
        home.skill("notes", STEPS)
    return propose_for_all(world)


def a_new_skill_in_a_new_category(world):
    fields = {"skill_name": "skills/ops/new/SKILL.md", "old_text_pattern": "", "new_text": new_skill("new")}
    return take(world, item(type="create", **fields)).accepted[0]


def the_removal_of_a_last_lesson(world):
    lesson = approve(world, propose_pitfall(world, "Be brief."))
    path = world.home.path / lesson.skill_name
    return world.propose(path, "\n- Be brief.", "", source="removal", replaces=[lesson.id], preamble=lesson.preamble)


def check(world, patch, old, new):
    world.engine.journal.recover()  # as every command does first
    patch, expected = latest(world, patch), dict(old)
    for target in patch.targets_that_are("applied"):
        for path in old.keys() | new.keys():
            if target.path.startswith(str(path)):
                expected.pop(path, None)
                expected |= {path: new[path]} if path in new else {}
    assert tree(world) == expected
    assert (patch.status == "applied") == bool(patch.targets_that_are("applied"))
    assert not world.store.writes.unfinished()
    assert len(list(world.state.glob("backups/*"))) == sum(
        bool(write.before) for write in world.store.writes.finished()
    )
    for lesson in patch.replaces:
        assert (world.store.patches.get(lesson).status == "applied") == (patch.status != "applied")
    return patch


@pytest.mark.parametrize("fault", [killed_at, failing_at])
@pytest.mark.parametrize("scene", [one_copy, two_copies, a_new_skill_in_a_new_category, the_removal_of_a_last_lesson])
def test_a_fault_at_any_step_of_an_apply_or_undo_loses_nothing_and_a_retry_works(world, scene, fault):
    patch, old = scene(world), tree(world)
    approve(world, patch)
    new = tree(world)
    undo(world, patch)
    outcomes = set()
    for step in itertools.count():
        world.engine.review.reopen(patch.id)
        struck = fault(step, world, lambda: approve(world, patch))
        if lacking := check(world, patch, old, new).targets_that_are("pending"):
            approve(world, patch)
        assert tree(world) == new
        struck |= fault(step, world, lambda: undo(world, patch))
        if check(world, patch, old, new).status == "applied":
            undo(world, patch)
        assert tree(world) == old
        if not struck:
            break
        outcomes.add(len(lacking))
    assert outcomes >= {0, 1}, "faults fell both before and after a rename"


@pytest.mark.parametrize("decide", [Review.approve, Review.reject])
def test_a_kill_between_a_decision_and_settling_hermes_record_is_made_good(world, skill, decide):
    for step in itertools.count():
        record = queue_up(world, "patch", old_string="## Steps", new_string=f"## Steps\n- Rule {step}.")
        take_in_queues(world)
        [patch] = world.store.patches.that_are("pending")
        struck = killed_at(step, world, lambda: decide(world.engine.review, patch.id, "dev"))  # noqa: B023
        world.engine.journal.recover()
        is_waiting = latest(world, patch).status == "pending"
        assert record.exists() == is_waiting
        if is_waiting:
            decide(world.engine.review, patch.id, "dev")
        if not struck:
            break


def test_a_commit_that_fails_is_not_reported_as_applied_and_is_settled_later(world, skill):
    patch = world.propose(skill)

    def no_commit(action, word, *_):
        return sqlite3.SQLITE_DENY if (action, word) == (sqlite3.SQLITE_TRANSACTION, "COMMIT") else sqlite3.SQLITE_OK

    world.store.connection.set_authorizer(no_commit)
    with pytest.raises(Refused, match="could not be recorded"):
        approve(world, patch)
    world.store.connection.set_authorizer(None)
    with pytest.raises(Refused, match="is applied"):
        approve(world, patch)
    assert skill.read_text().count(LESSON) == 1


def test_a_read_only_skill_is_an_honest_failure_that_can_be_retried(world, skill):
    patch, old = world.propose(skill), tree(world)
    skill.chmod(0o444)
    with pytest.raises(Refused, match=r"not applied.*Permission denied"):
        approve(world, patch)
    assert tree(world) == old and latest(world, patch).status == "pending"
    skill.chmod(0o644)
    assert approve(world, patch).targets[0].problem == ""


@pytest.mark.parametrize(("moment", "nth"), [("fchmod", 1), ("fsync", 4)], ids=["before", "after the rename"])
def test_a_write_by_hermes_at_the_same_moment_is_noticed_and_kept(world, skill, moment, nth):
    patch, seen = world.propose(skill), []
    by_hermes = skill.read_bytes() + b"From Hermes.\n"

    def race(kind):
        seen.append(kind)
        if kind == moment and seen.count(moment) == nth:
            skill.write_bytes(by_hermes)

    with tripwire(race), pytest.raises(Refused, match="at the same moment"):
        approve(world, patch)
    assert skill.read_bytes() == by_hermes and list(skill.parent.iterdir()) == [skill]
    approve(world, patch)
    assert skill.read_text().endswith(f"{LESSON}\nFrom Hermes.\n")


@pytest.mark.parametrize("new", [f"1. Gather the facts.\n{LESSON}\n", ""], ids=["adding", "removing"])
def test_a_hand_edit_between_a_kill_and_the_next_start_does_not_mislead_the_record(world, skill, new):
    patch, original = world.propose(skill, "1. Gather the facts.\n", new), skill.read_bytes()
    for step in itertools.count():
        struck = killed_at(step, world, lambda: approve(world, patch))
        was_written = skill.read_bytes() != original
        edit(skill, "# notes", "# my notes")
        world.engine.journal.recover()
        assert (latest(world, patch).status == "applied") == was_written
        if was_written:
            undo(world, patch)
            world.engine.review.reopen(patch.id)
        edit(skill, "# my notes", "# notes")
        assert skill.read_bytes() == original
        if not struck:
            break


def test_terminals_that_race_to_approve_write_once(world, skill):
    patch = world.propose(skill)
    racers = [world.spawn("approve", patch.id, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for _ in range(3)]
    assert sorted(racer.wait() for racer in racers) == [0, 1, 1]
    assert skill.read_text().count(LESSON) == 1 and len(world.store.writes.finished()) == 1
