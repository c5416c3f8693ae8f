"""The backups folder outlives the database."""

import shutil

import pytest

from reflection.errors import Refused
from reflection.files.backups import Backup, Backups
from tests.patches.helpers import LESSON, STEP, approve, edit, propose_for_all, undo
from tests.world import STEPS


def lose_the_database(world):
    world.store.close()
    for path in world.state.glob("dreambot.db*"):
        path.unlink()
    world.configure()


def backups(world):
    return {path.name: path.read_bytes() for path in world.state.glob("backups/*")}


def offer(world, number, profile="all"):
    return world.engine.restorer().restore(number, world.engine.profiles_named([profile]))


@pytest.mark.parametrize("name", ["notes", "2-patch-1-x", "a@b", "周报 v1.2", "USER.md"])
def test_a_backups_name_says_whose_it_is(tmp_path, name):
    backup = Backup(123456, "patch-007", name, "work")
    for file_name in (backup.file_name, "notes.md", ".DS_Store"):
        (tmp_path / file_name).touch()
    assert Backups(tmp_path).every() == [backup]


def test_no_backup_is_overwritten_after_the_database_was_lost_twice(world, skill):
    kept = {}
    for step in range(3):
        approve(world, world.propose(skill, "## Steps", f"## Steps\n- Rule {step}."))
        assert kept.items() < backups(world).items()
        kept = backups(world)
        lose_the_database(world)
    assert len(set(kept.values())) == 3


def test_no_backup_is_overwritten_after_an_older_database_was_put_back(world, skill):
    patch = world.propose(skill)
    world.store.close()
    older, original = world.store.path.read_bytes(), skill.read_bytes()
    undo(world, approve(world, patch))
    kept = backups(world)
    lose_the_database(world)
    (world.state / "dreambot.db").write_bytes(older)
    edit(skill, "# notes", "# my notes")
    undo(world, approve(world, patch))
    assert kept.items() < backups(world).items() and original in kept.values()


@pytest.mark.parametrize("mishap", ["nothing", "rewritten", "deleted", "moved"])
def test_a_skill_is_restored_from_the_folder_alone_and_in_its_own_profile(world, skill, mishap):
    theirs = world.profile("work").skill("notes", f"Theirs.\n{STEPS}")
    original = theirs.read_bytes()
    approve(world, propose_for_all(world))
    lose_the_database(world)
    if mishap == "rewritten":
        world.profile("work").skill("notes", "Something else.")
    elif mishap == "deleted":
        shutil.rmtree(theirs.parent)
    elif mishap == "moved":
        (category := theirs.parents[1] / "writing").mkdir()
        theirs = theirs.parent.rename(category / "notes") / "SKILL.md"
    patch = offer(world, 2)
    assert offer(world, 2).id == patch.id
    approve(world, patch)
    assert theirs.read_bytes() == original and LESSON in skill.read_text()


def test_history_lists_the_backups_that_the_database_has_forgotten(world, skill):
    approve(world, world.propose(skill))
    lose_the_database(world)
    assert "patch-001" in world.run("history", "notes").stdout


def test_a_backup_that_names_no_profile_is_not_restored_by_a_guess(world, skill):
    theirs = world.profile("work").skill("notes", STEPS)
    (world.state / "backups").mkdir(parents=True)
    (world.state / "backups/00007-patch-003-notes.md").write_text(skill.read_text().replace(STEP, "2. File them."))
    with pytest.raises(Refused, match=r"--profile: default, work"):
        offer(world, 7)
    approve(world, offer(world, 7, "work"))
    assert "File them" in theirs.read_text() and STEP in skill.read_text()


def test_a_backup_that_the_guard_refuses_is_named_so_that_it_can_be_copied(world):
    skill = world.home.skill("notes", STEPS + "".join(f"\nLine {n} of a long skill." for n in range(900)))
    approve(world, world.propose(skill))
    skill.unlink()
    with pytest.raises(Refused, match=r"too large.*backups/00001-patch-001-notes@default\.md"):
        offer(world, 1)


def test_a_damaged_or_unknown_backup_is_not_restored(world, skill):
    approve(world, world.propose(skill))
    edit(*world.state.glob("backups/*"), STEP, "")
    for number, reason in ((1, "damaged"), (2, "no backup 2")):
        with pytest.raises(Refused, match=reason):
            offer(world, number)


def test_the_button_of_a_card_from_before_the_loss_applies_nothing(world, skill):
    old = world.propose(skill, "## Steps", "## Steps\n- An old rule.")
    lose_the_database(world)
    world.propose(skill, "## Steps", "## Steps\n- A rule that nobody has seen.")
    with pytest.raises(Refused, match="There is no patch-001"):
        approve(world, old)
