"""Which skills can be patched, and where they are found once they have moved."""

import shutil

import pytest

from reflection.errors import Refused
from tests.patches.helpers import LESSON, STEP, approve, edit, item, latest, new_skill, propose_pitfall, take, undo
from tests.world import STEPS

HEADS = {
    "a colon in the description": "---\nname: notes\ndescription: Use when: writing notes\n---\n",
    "brackets": "---\nname: notes\ndescription: [beta] Notes\n---\n",
    "an at sign": "---\nname: notes\ndescription: @team notes\n---\n",
    "tabs": "---\nname: notes\ndescription: Notes.\nmetadata:\n\ttags: a\n---\n",
    "a folded description": "---\nname: 'notes'\ndescription: >-\n  Notes,\n  --- folded.\n---\n",
    "spaces after the fences": "--- \nname: notes\ndescription: Notes.\n---\t\n",
    "a number for a name": "---\nname: 2048\ndescription: yes\n---\n",
    "a long description": f"---\nname: notes\ndescription: {'长' * 1500}\n---\n",
    "no name": "---\ndescription: Notes.\n---\n",
    "no description": "---\nname: notes\n---\n",
    "a list": "---\n- notes\n---\n",
    "an empty one": "---\n---\n",
    "none": "",
}


@pytest.mark.parametrize("head", HEADS.values(), ids=HEADS)
def test_a_skill_that_hermes_loads_can_be_patched_whatever_its_front_matter(world, skill, head):
    skill.write_text(original := f"{head}\n{STEPS}\n", encoding="utf-8")
    patch = approve(world, *take(world, item(skill_name="notes")).accepted)
    assert skill.read_text("utf-8") == f"{original}{LESSON}\n" and not patch.changes_listing
    undo(world, patch)
    assert skill.read_text("utf-8") == original


def test_a_skill_with_broken_yaml_is_found_by_its_name_and_cannot_be_renamed(world, skill):
    skill.write_text(f"---\nname: 周报\ndescription: Use when: it is Friday\n---\n{STEPS}\n", encoding="utf-8")
    result = take(world, [item(skill_name="周报"), item(old_text_pattern="name: 周报", new_text="name: weekly")])
    assert len(result.accepted) == 1 and "rename" in result.refused[0].reason


def into_a_category(world, skill):
    (category := world.home.path / "skills/writing/skills").mkdir(parents=True)
    return skill.parent.rename(category / "notes") / "SKILL.md"


def to_another_folder_name(world, skill):
    return skill.parent.rename(skill.parent.with_name("my-notes")) / "SKILL.md"


def to_an_external_folder(world, skill):
    (world.folder / "team").mkdir()
    (world.home.path / "config.yaml").write_text("skills: {external_dirs: [~/team]}")
    return skill.parent.rename(world.folder / "team/notes") / "SKILL.md"


def with_the_whole_home(world, skill, move=shutil.move):
    move(world.home.path, home := world.folder / "新家")
    world.configure(hermes={"home": str(home)})
    return home / "skills/notes/SKILL.md"


def with_a_copy_of_the_home(world, skill):
    return with_the_whole_home(world, skill, shutil.copytree)


MOVES = [into_a_category, to_another_folder_name, to_an_external_folder, with_the_whole_home, with_a_copy_of_the_home]


@pytest.mark.parametrize("move", MOVES)
@pytest.mark.parametrize("dreams_first", [False, True])
def test_waiting_and_applied_patches_follow_a_skill_that_moves(world, skill, move, dreams_first):
    original = skill.read_bytes()
    applied, waiting = approve(world, world.propose(skill)), world.propose(skill, "Gather", "Collect")
    left_behind = skill.read_bytes()
    moved = move(world, skill)
    if dreams_first:
        world.dream()
    assert [latest(world, each).status for each in (applied, waiting)] == ["applied", "pending"]
    approve(world, waiting)
    undo(world, applied)
    assert moved.read_bytes() == original.replace(b"Gather", b"Collect")
    assert not skill.exists() or skill.read_bytes() == left_behind
    assert {write.path for write in world.store.writes.finished()} == {str(moved)}


def test_after_a_move_an_undo_still_knows_of_the_later_patches(world, skill):
    first, second = (approve(world, world.propose(skill, f"{line}\n", "")) for line in ("1. Gather the facts.", STEP))
    moved = into_a_category(world, skill)
    with pytest.raises(Refused, match="Undo that one first"):
        undo(world, first)
    undo(world, second)
    undo(world, first)
    assert moved.read_text().endswith(f"{STEPS}\n")


def test_skills_that_do_not_exist_yet_are_created_in_the_new_home(world, skill):
    new = item(type="create", skill_name="skills/ops/new/SKILL.md", old_text_pattern="", new_text=new_skill("new"))
    patches = [*take(world, new).accepted, propose_pitfall(world, "Be brief.")]
    root = with_the_whole_home(world, skill).parents[1]
    for patch in patches:
        approve(world, patch)
    assert (root / "ops/new/SKILL.md").exists() and (root / "local-pitfalls/SKILL.md").exists()
    assert not world.home.path.exists()


def test_an_archived_skill_has_not_moved(world, skill):
    patch = world.propose(skill)
    (archive := world.home.path / "skills/.archive").mkdir()
    archived = skill.parent.rename(archive / "notes") / "SKILL.md"
    with pytest.raises(Refused, match="does not exist"):
        approve(world, patch)
    assert LESSON not in archived.read_text()


def test_a_patch_does_not_guess_between_two_places(world, skill):
    patch = world.propose(skill)
    moved = into_a_category(world, skill)
    shutil.copytree(moved.parent, world.home.path / "skills/old/notes")
    edit(moved, "# notes", "# mine")
    with pytest.raises(Refused, match="does not exist"):
        approve(world, patch)
