"""Newer Hermes queues every skill write as a batch."""

import json

import pytest

from reflection.agents.hermes.files.queue import queued_writes
from reflection.agents.hermes.homes import HermesHome
from reflection.files.skills import Skills


def patch(old, new, **fields):
    return {"action": "patch", "name": "notes", "old_string": old, "new_string": new} | fields


def queued(home, *operations):
    path = home / "pending/skills/0a1b2c3d.json"
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps({"payload": {"action": "batch", "operations": operations}}))
    skill = home / "skills/notes/SKILL.md"
    skill.parent.mkdir(parents=True, exist_ok=True)
    skill.write_text("one two two")
    [write] = queued_writes(HermesHome("default", home), Skills(home, [home / "skills"]))
    return write.action, write.old, write.new


CREATE = {"action": "create", "name": "notes", "content": "new text"}


@pytest.mark.parametrize(
    ("operations", "write"),
    [
        ([patch("one", "1")], ("patch", "one", "1")),
        ([patch("one", "1"), patch("1 two", "1 2")], ("edit", "", "1 2 two")),
        ([CREATE, patch("new", "first")], ("create", "", "first text")),
        ([{"action": "patch", "name": "notes", "content": "whole"}], ("edit", "", "whole")),
    ],
)
def test_a_batch_for_one_skill_is_one_write(tmp_path, operations, write):
    assert queued(tmp_path, *operations) == write


@pytest.mark.parametrize(
    "operations",
    [
        [],
        ["patch"],
        [patch("one", "1"), patch("two", "2")],
        [patch("one", "1"), patch("1", "2", name="other")],
        [patch("one", "1"), patch("1", "2", file_path="scripts/a.py")],
        [CREATE, {"action": "delete", "name": "notes"}],
    ],
)
def test_a_batch_that_we_could_do_only_in_part_is_left_to_hermes(tmp_path, operations):
    assert queued(tmp_path, *operations) == ("", "", "")
