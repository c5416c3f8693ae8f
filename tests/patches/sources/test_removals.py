"""Ways in which a lesson leaves: a removal, someone else's edit, or a restored backup."""

import pytest

from bot.demo.conversations import NO_SEARCH
from bot.demo.home import call, user
from reflection.errors import Refused
from tests.patches.helpers import (
    LESSON,
    STEP,
    approve,
    edit,
    latest,
    pitfalls_of,
    propose_for_all,
    propose_pitfall,
    tree,
    undo,
)
from tests.scenes import events, night, waiting
from tests.world import STEPS

FOUND = {"success": True, "data": {"web": [{"url": "https://a.example", "title": "A"}]}}


def searching(world, episodes, result, before=()):
    night(world, [[*user("Look."), *before, *call("web_search", {"query": f"q{n}"}, result)] for n in range(episodes)])


def notices(world):
    world.dream()
    return [event.text for event in events(world, "notice")]


def offer_removals(world):
    world.dream()
    return waiting(world)


@pytest.fixture
def mended(world):
    """An issue whose cause has gone."""
    searching(world, 2, NO_SEARCH)
    searching(world, 12, FOUND)
    return "issue-001"


@pytest.mark.parametrize(
    ("result", "reason"),
    [(FOUND, "no longer needed"), (NO_SEARCH, "did not help")],
    ids=["gone", "useless"],
)
def test_a_lesson_that_earns_nothing_is_offered_for_removal_once_the_evidence_is_in(world, result, reason):
    def offered_after(episodes):
        searching(world, episodes, result, before=world.home.load("web-research"))
        return waiting(world)

    skill = world.trouble(8)
    original = skill.read_bytes()
    world.dream()
    lesson = approve(world, *waiting(world))
    assert not offered_after(5)
    [removal] = offered_after(7)
    assert reason in removal.reason
    approve(world, removal)
    assert skill.read_bytes() == original and latest(world, lesson).status == "undone"
    assert not offered_after(3)
    undo(world, removal)
    assert latest(world, lesson).status == "applied"


@pytest.mark.parametrize(
    ("old", "new"),
    [(STEP, f"{STEP}\n{LESSON}"), ("1. Gather the facts.\n", ""), ("Write", "Gather"), ("", f"\n{LESSON}\n")],
    ids=["added", "only removed", "a word that now occurs twice", "at the end"],
)
def test_a_removal_takes_out_any_shape_of_lesson_and_keeps_later_edits(world, skill, mended, old, new):
    original = skill.read_text()
    approve(world, world.propose(skill, old, new, issue=mended))
    edit(skill, "# notes", "# my notes")
    approve(world, *offer_removals(world))
    assert skill.read_text() == original.replace("# notes", "# my notes")


def test_a_removal_still_finds_its_lesson_after_another_was_put_at_the_same_place(world, skill, mended):
    approve(world, world.propose(skill, issue=mended))
    approve(world, world.propose(skill, STEP, f"{STEP}\n- Be brief."))
    approve(world, *offer_removals(world))
    assert skill.read_text().endswith(f"{STEP}\n- Be brief.\n")


def test_removing_the_last_pitfall_removes_the_skill(world, mended):
    approve(world, propose_pitfall(world, "Be brief.", issue=mended))
    approve(world, *offer_removals(world))
    assert not tree(world)


def test_a_removal_that_needed_a_retry_undoes_its_lesson_in_every_copy(world, skill, mended):
    other = world.profile("work").skill("notes", STEPS + "\n\nOnly here.")
    lesson = approve(world, propose_for_all(world, issue=mended))
    [removal] = offer_removals(world)
    other.chmod(0o444)
    approve(world, removal)
    assert [target.status for target in latest(world, lesson).targets] == ["undone", "applied"]
    other.chmod(0o644)
    approve(world, removal)
    assert latest(world, lesson).status == "undone"


def test_a_rejected_removal_is_not_offered_again(world, skill, mended):
    approve(world, world.propose(skill, issue=mended))
    [removal] = offer_removals(world)
    world.engine.review.reject(removal.id, "dev")
    assert not offer_removals(world)


def test_a_lesson_that_was_reworded_by_hand_is_the_users_to_keep(world, skill, mended):
    approve(world, world.propose(skill, issue=mended))
    edit(skill, LESSON, f"{LESSON} All of them.")
    assert not offer_removals(world) and not notices(world)


def test_text_that_has_left_a_copy_is_told_of_once(world, skill):
    other = world.profile("work").skill("notes", STEPS)
    patch = approve(world, propose_for_all(world))
    assert not notices(world)
    edit(skill, LESSON, "3. Something else.")
    [first] = notices(world)
    assert "(default)" in first and latest(world, patch).status == "applied" and not notices(world)
    other.unlink()
    [second] = notices(world)
    assert "(work)" in second and latest(world, patch).status == "gone" and not notices(world)


def test_a_first_pitfall_is_gone_though_the_preamble_that_it_wrote_remains(world):
    approve(world, propose_pitfall(world, "Be brief."))
    edit(pitfalls_of(world), "- Be brief.", "Mine.")
    assert len(notices(world)) == 1


def test_restoring_a_backup_is_a_patch_that_waits_for_approval_and_can_be_undone(world, skill):
    edit(skill, "\n", "\r\n")
    original = skill.read_bytes()
    approve(world, world.propose(skill))
    edit(skill, "Gather", "Collect")
    today = skill.read_bytes()
    patch = world.engine.restorer().restore(1, world.engine.profiles())
    assert skill.read_bytes() == today and "-1. Collect the facts." in patch.diff
    approve(world, patch)
    assert skill.read_bytes() == original
    undo(world, patch)
    assert skill.read_bytes() == today


def test_a_deleted_skill_can_be_restored(world, skill):
    original = skill.read_bytes()
    approve(world, world.propose(skill))
    skill.unlink()
    approve(world, world.engine.restorer().restore(1, world.engine.profiles()))
    assert skill.read_bytes() == original
    with pytest.raises(Refused, match="no backup 2"):
        world.engine.restorer().restore(2, world.engine.profiles())
