"""Hermes may run as another user, as it does in Docker, and must be able to read what dreambot creates."""

import os

import pytest

from tests.patches.helpers import approve, item, new_skill, propose_pitfall, take

HERMES = (10000, 10001)


@pytest.fixture
def umask():
    usual = os.umask(0o022)
    yield os.umask
    os.umask(usual)


def create_skills(world):
    """Returns every file and folder that this makes."""
    new = item(type="create", skill_name="skills/ops/web/new/SKILL.md", old_text_pattern="", new_text=new_skill("new"))
    for patch in (*take(world, new).accepted, propose_pitfall(world, "Be brief.")):
        approve(world, patch)
    made = list((world.home.path / "skills").rglob("*"))
    assert len(made) == 6
    return made


def owner(path):
    return path.stat().st_uid, path.stat().st_gid


@pytest.mark.parametrize("mask", [0o022, 0o002, 0o027, 0o077], ids=oct)
def test_new_files_and_folders_follow_the_umask(world, umask, mask):
    umask(mask)
    for path in create_skills(world):
        assert path.stat().st_mode & 0o777 == (0o777 if path.is_dir() else 0o666) & ~mask


def test_an_edited_file_keeps_its_mode_and_its_backup_is_private_whatever_the_umask(world, skill, umask):
    for step, (mode, mask) in enumerate([(0o664, 0o077), (0o600, 0)]):
        skill.chmod(mode)
        umask(mask)
        approve(world, world.propose(skill, "## Steps", f"## Steps\n- Rule {step}."))
        assert skill.stat().st_mode & 0o777 == mode
    assert [path.stat().st_mode & 0o777 for path in world.state.glob("backups/*")] == [0o600, 0o600]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_new_files_get_their_folders_owner_and_edited_ones_keep_their_own(world):
    os.chown(world.home.path / "skills", *HERMES)
    made = create_skills(world)
    assert set(map(owner, made)) == {HERMES}
    skill = world.home.path / "skills/ops/web/new/SKILL.md"
    os.chown(skill, 20000, 20001)
    approve(world, world.propose(skill, "well", "twice"))
    assert owner(skill) == (20000, 20001)
