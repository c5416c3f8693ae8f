"""What a person can do with a patch in each status. Chat and terminal ask the same table."""

import re
from pathlib import Path
from typing import get_args

import pytest

from reflection.errors import Refused
from reflection.patches import aiming
from reflection.patches.transitions import TRANSITIONS, Decision, allows
from reflection.records.patch import PatchStatus
from tests.patches.helpers import STEP, approve, latest

AFTER_CLOSING = {"reopen": "pending", "revise": "superseded"}
EXPECTED = {
    "pending": {"approve": "applied", "reject": "rejected", "revise": "superseded"},
    "applied": {"undo": "undone"},
    "stale": {"reject": "rejected", **AFTER_CLOSING},
    "superseded": {},
    **dict.fromkeys(["rejected", "undone", "expired", "dropped", "gone"], AFTER_CLOSING),
}


def decide(world, patch, decision):
    review = world.engine.review
    if decision == "revise":
        copies = aiming.copies_in(patch.targets, world.engine.profiles())
        review.propose_instead(patch.id, aiming.patch_for(copies, STEP, "2. Type them up."))
    else:
        getattr(review, decision)(patch.id, *([] if decision == "reopen" else ["dev"]))


@pytest.mark.parametrize("status", get_args(PatchStatus))
def test_the_engine_does_just_what_the_table_allows(world, skill, status):
    original = skill.read_bytes()
    for decision in get_args(Decision):
        skill.write_bytes(original)
        patch = world.propose(skill)
        if status == "applied":
            patch = approve(world, patch)
        patch.status, before = status, skill.read_bytes()
        world.store.patches.save(patch)
        assert allows(patch, decision) == (decision in EXPECTED[status])
        if decision in EXPECTED[status]:
            decide(world, patch, decision)
        else:
            with pytest.raises(Refused, match=f"Nothing was done: {patch.id}"):
                decide(world, patch, decision)
            assert skill.read_bytes() == before
        assert latest(world, patch).status == EXPECTED[status].get(decision, status)


def test_every_status_can_be_reached_and_the_manual_explains_it():
    manual = (Path(__file__).parents[2] / "docs/patches.md").read_text("utf-8")
    first_cells = " ".join(re.findall(r"(?m)^\| ([^|]+)", manual))
    assert {transition.result for transition in TRANSITIONS.values()} == set(get_args(PatchStatus))
    assert [status for status in get_args(PatchStatus) if f"`{status}`" not in first_cells] == []
