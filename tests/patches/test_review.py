"""A patch's life, and which files it may touch."""

import json

import pytest

from reflection.errors import Refused
from tests.patches.helpers import (
    LESSON,
    STEP,
    approve,
    edit,
    item,
    latest,
    new_skill,
    pitfalls_of,
    propose_for_all,
    propose_pitfall,
    take,
    tree,
    undo,
)
from tests.world import STEPS


def test_a_hand_edit_elsewhere_survives_both_apply_and_undo(world, skill):
    patch = world.propose(skill)
    edit(skill, "## Steps", "Mine.\n\n## Steps")
    mine = skill.read_text()
    approve(world, patch)
    assert skill.read_text() == f"{mine}{LESSON}\n"
    edit(skill, "Gather", "Collect")
    undo(world, patch)
    assert skill.read_text() == mine.replace("Gather", "Collect")


def test_a_hand_edit_on_the_same_line_survives_while_the_quoted_text_is_there(world, skill):
    patch = world.propose(skill, "Write them", "Type them")
    edit(skill, "them up.", "them up, in Chinese.")
    mine = skill.read_bytes()
    assert "+2. Type them up, in Chinese." in approve(world, patch).diff
    assert skill.read_bytes() == mine.replace(b"Write", b"Type")
    undo(world, patch)
    assert skill.read_bytes() == mine


def test_a_reopened_patch_shows_its_change_to_todays_text(world, skill):
    patch = world.propose(skill, "Write them", "Type them")
    world.engine.review.reject(patch.id, "dev")
    edit(skill, "them up.", "them down.")
    assert "+2. Type them down." in world.engine.review.reopen(patch.id).diff


def test_two_first_lessons_share_local_pitfalls_which_goes_with_the_last(world):
    first, second = (propose_pitfall(world, advice) for advice in ("Be brief.", "Be kind."))
    approve(world, first)
    applied = approve(world, second)
    assert applied.first_target.added == ["- Be kind."]
    assert pitfalls_of(world).read_text() == first.preamble + "- Be brief.\n- Be kind.\n"
    undo(world, first)
    assert pitfalls_of(world).read_text() == first.preamble + "- Be kind.\n"
    undo(world, second)
    assert not tree(world)


def test_a_lesson_shown_as_one_line_does_not_create_a_whole_file(world):
    first = approve(world, propose_pitfall(world, "Be brief."))
    second = propose_pitfall(world, "Be kind.")
    undo(world, first)
    with pytest.raises(Refused, match="does not exist"):
        approve(world, second)
    assert not tree(world)
    assert "+name: local-pitfalls" in world.engine.review.reopen(second.id).diff


@pytest.mark.parametrize(
    ("by_hand", "reason"),
    [("2. Ask me.", "not in the skill"), (f"{STEP}\n{STEP}", "more than once"), (f"{STEP}\n{LESSON}", "already holds")],
)
def test_a_patch_that_no_longer_fits_is_stale_until_it_fits_and_is_reopened(world, skill, by_hand, reason):
    patch, original = world.propose(skill), skill.read_bytes()
    edit(skill, STEP, by_hand)
    mine = skill.read_bytes()
    with pytest.raises(Refused, match=reason):
        approve(world, patch)
    with pytest.raises(Refused, match=reason):
        world.engine.review.reopen(patch.id)
    assert skill.read_bytes() == mine and latest(world, patch).status == "stale"
    skill.write_bytes(original)
    world.engine.review.reopen(patch.id)
    assert approve(world, patch).status == "applied"


def test_a_deleted_skill_is_not_reported_as_patched(world, skill):
    patch = world.propose(skill)
    skill.unlink()
    world.engine.review.tidy()
    with pytest.raises(Refused, match="stale"):
        approve(world, patch)
    assert not skill.exists()


def test_seven_of_eight_is_told_honestly_and_a_retry_writes_only_the_eighth(world, skill):
    skills = [skill, *(world.profile(f"p{n}").skill("notes", STEPS) for n in range(7))]
    patch = propose_for_all(world)
    skills[3].chmod(0o444)
    said = world.run("approve", patch.id, status=1).stderr
    assert "7 of 8" in said and "p2" in said
    skills[3].chmod(0o644)
    assert len(approve(world, patch).targets_that_are("applied")) == 8
    assert [each.read_text().count(LESSON) for each in skills] == [1] * 8


def test_an_undo_that_leaves_a_copy_applied_does_not_change_who_approved_it_or_when(world, skill):
    other = world.profile("work").skill("notes", STEPS)
    approved = approve(world, propose_for_all(world))
    other.chmod(0o444)
    world.wait(days=1)
    patch = world.engine.review.undo(approved.id, "someone else")
    assert [target.status for target in patch.targets] == ["undone", "applied"]
    assert (patch.status, patch.decided, patch.decided_by) == ("applied", approved.decided, "dev")


def test_a_patch_for_a_profile_that_is_no_longer_read_says_so(world, skill):
    world.profile("work").skill("notes", STEPS)
    patch = propose_for_all(world)
    world.configure(hermes={"home": str(world.home.path), "profiles": ["default"]})
    assert "profile work" in approve(world, patch).targets[1].problem


def test_a_retry_does_not_write_to_a_copy_whose_quoted_text_has_gone_meanwhile(world, skill):
    other = world.profile("work").skill("notes", STEPS)
    patch = propose_for_all(world, "Write them", "Type them")
    other.chmod(0o444)
    approve(world, patch)
    other.chmod(0o644)
    edit(other, "Write them", "Note them")
    with pytest.raises(Refused, match="not in the skill"):
        approve(world, patch)
    assert "Type" not in other.read_text()


def test_expiry_counts_from_the_first_showing_and_afresh_after_reopening(world, skill):
    def status_after(days):
        world.wait(days=days)
        world.engine.review.tidy()
        return latest(world, patch).status

    patch = world.propose(skill)
    assert status_after(40) == "pending"
    world.engine.review.mark_shown(patch.id)
    assert status_after(13) == "pending"
    world.engine.review.mark_shown(patch.id)
    assert status_after(2) == "expired"
    world.engine.review.reopen(patch.id)
    assert [status_after(13), status_after(2)] == ["pending", "expired"]


def test_a_rejection_takes_its_reason_afterwards_and_can_be_reversed(world, skill):
    patch = world.propose(skill)
    world.engine.review.reject(patch.id, "dev")
    with pytest.raises(Refused, match="rejected"):
        approve(world, patch)
    assert world.engine.review.reject(patch.id, "dev", "password=hunter22").rejected_for == "password=[REDACTED]"
    assert world.engine.review.reopen(patch.id).rejected_for == ""
    assert approve(world, patch).decided_by == "dev"


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_text(f"cut\n{STEP}")])
def test_an_undo_does_not_trust_a_damaged_backup(world, skill, damage):
    patch, patched = approve(world, world.propose(skill)), tree(world)
    damage(*world.state.glob("backups/*"))
    with pytest.raises(Refused, match="missing or damaged"):
        undo(world, patch)
    assert tree(world) == patched


def test_any_change_to_the_front_matter_is_marked_as_changing_the_list_of_skills(world, skill):
    assert world.propose(skill, "name: notes", "name: notes\nplatforms: [linux]").changes_listing
    assert not world.propose(skill).changes_listing


def test_a_file_that_two_profiles_link_to_is_written_once_and_keeps_its_links_and_mode(world, skill):
    real = skill.rename(world.folder / "notes.md")
    real.chmod(0o640)
    skill.symlink_to(real)
    (world.profile("work").path / "skills/notes").symlink_to(skill.parent)
    patch = approve(world, propose_for_all(world))
    assert real.read_text().count(LESSON) == 1
    undo(world, patch)
    assert skill.is_symlink() and real.stat().st_mode & 0o777 == 0o640 and LESSON not in real.read_text()


def test_an_external_folder_is_written_only_while_hermes_lists_it(world, skill):
    outside, config = world.folder / "团队技能/notes/SKILL.md", world.home.path / "config.yaml"
    outside.parent.mkdir(parents=True)
    skill.rename(outside)
    config.write_text(json.dumps({"skills": {"external_dirs": ["~/团队技能"]}}, ensure_ascii=False), encoding="utf-8")
    [patch] = take(world, item(skill_name="notes")).accepted
    assert patch.skill_name == str(outside)
    approve(world, patch)
    config.unlink()
    with pytest.raises(Refused, match=r"Only a SKILL\.md"):
        undo(world, patch)
    assert LESSON in outside.read_text()


@pytest.mark.parametrize(
    "name",
    [
        *("../new/SKILL.md", "skills/../new/SKILL.md", "~/new/SKILL.md", "skills/SKILL.md", "SOUL.md", "config.yaml"),
        *("skills/new/README.md", "skills/.archive/new/SKILL.md", "skills/notes/references/new/SKILL.md", ""),
        *("profiles/work/skills/new/SKILL.md", "skills/new\0/SKILL.md", "skills-old/new/SKILL.md"),
    ],
)
def test_nothing_but_a_skill_in_a_known_root_can_be_named(world, skill, name):
    [refusal] = take(
        world, item(type="create", skill_name=name, old_text_pattern="", new_text=new_skill("new"))
    ).refused
    assert "Only a SKILL.md" in refusal.reason


@pytest.mark.parametrize("name", ["SOUL.md", "config.yaml"])
def test_a_skill_that_has_become_a_link_to_another_kind_of_file_is_not_written(world, skill, name):
    patch = world.propose(skill)
    skill.symlink_to(skill.rename(world.home.path / name))
    with pytest.raises(Refused, match=r"Only a SKILL\.md"):
        approve(world, patch)
    assert LESSON not in skill.read_text()


def test_a_patch_knows_who_owns_each_skill(world):
    skills = [world.home.skill(name, STEPS) for name in ("shipped", "fetched", "mine")]
    root = world.home.path / "skills"
    (root / ".bundled_manifest").write_text("shipped:0123\nother:4567\n")
    (root / ".hub").mkdir()
    (root / ".hub/lock.json").write_text('{"installed": {"fetched": {}}}')
    assert [world.propose(skill).targets[0].owner for skill in skills] == ["bundled", "hub", "user"]
