"""Hermes in a container, with its home mounted on the host."""

import os

import pytest

from bot.demo.home import call, user
from tests.agents.hermes.test_tools import SEARXNG, set_up

CONTAINER_USER = 10000


@pytest.fixture
def skill(world):
    set_up(world, "default", "skills: {external_dirs: [/opt/data-only-inside/skills]}")
    skill = world.trouble()
    loaded = {"success": True, "name": "web-research", "skill_dir": "/opt/data/skills/web-research", "content": "x"}
    world.say(user("Look it up.") + call("skill_view", {"name": "web-research"}, loaded), hours_ago=1)
    (world.home.path / "skills" / "linked").symlink_to("/opt/data-only-inside/linked")
    return skill


def test_paths_that_exist_only_inside_and_no_python_still_give_a_todo(world, skill):
    set_up(world, "work", *SEARXNG)
    [issue] = world.json("dream")["errors"]
    assert "set up in work, but not in default" in issue["todo"]
    assert "goes by its settings" in issue["todo"]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
def test_root_leaves_nothing_that_the_containers_user_cannot_open(world, skill):
    set_up(world, "work", *SEARXNG)
    for path in (world.home.path, *world.home.path.rglob("*")):
        os.chown(path, CONTAINER_USER, CONTAINER_USER, follow_symlinks=False)
    world.propose(skill)
    world.run("dream")
    assert "another user" not in world.run("doctor").stdout
    for patch in world.json("pending"):
        world.run("approve", patch["id"])
    assert "Name the sources" in skill.read_text()
    assert [path for path in world.home.path.rglob("*") if path.lstat().st_uid != CONTAINER_USER] == []
