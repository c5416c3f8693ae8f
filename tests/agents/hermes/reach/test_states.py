"""The plugin is called live only where its lessons can be heard, and damage to its files breaks nothing else."""

import json
import os
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest

from reflection.agents.hermes.homes import HermesHome
from reflection.agents.hermes.reach.connecting import connect
from reflection.agents.hermes.reach.plugin_files import files_of, folder_of, state_of
from tests.agents.hermes.reach.test_plugin import WISH, approve, publish
from tests.standins.plugin_host import PluginHost

KILLED_AT_THE_RENAME = """
import os, pathlib, runpy
rename = pathlib.Path.replace
pathlib.Path.replace = lambda old, new: os.kill(os.getpid(), 9) if new.suffix == ".yaml" and "key" in old.read_text() else rename(old, new)
runpy.run_module("bot", run_name="__main__")
"""  # noqa: E501
ENTRY = {"id": "x", "label": "0", "path": "a", "skill": "a", "lines": ["a"], "up_front": True, "trigger": None}
DAMAGE = [None, {}, 7, [None], [{"id": "x"}], [ENTRY | {"lines": [1]}], [ENTRY | {"trigger": {"tool": "terminal"}}]]


@pytest.fixture
def root(world):
    return HermesHome("default", world.home.path)


@pytest.fixture
def work(world):
    return HermesHome("work", world.profile("work").path)


def state(profile):
    return state_of(HermesHome(profile.name, profile.path))


@pytest.mark.parametrize("damage", [*map(json.dumps, DAMAGE), "[" * 100_000], ids=lambda text: text[:20])
def test_lessons_of_the_wrong_shape_break_no_card_and_are_mended_by_a_dream(world, root, damage):
    connect(root)
    PluginHost(root.path)
    patch = world.propose(world.home.skill("notes", "2. Write them up."), source="teach")
    (folder_of(root) / "lessons.json").write_text(damage)
    assert "lessons.json is damaged" in state(root).describe()
    assert "next loads" in world.run("show", patch.id).stdout
    world.dream()
    assert state(root).status == "live"


def test_records_of_the_wrong_shape_are_passed_over(root):
    connect(root)
    rows = [None, [5, ["s"], ["x"]], [5, "s", "xyz"], ["5", "s", ["x"]], [1e99, "s", ["x"]], [5, "s", ["patch-001"]]]
    (folder_of(root) / "delivered-2030-01-01.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert list(files_of(root).arrivals(0)) == [("patch-001", "s", 5)]


@pytest.mark.parametrize("later", ["connect", "connect --remove", "dream"])
def test_the_copy_of_the_settings_that_a_killed_connect_leaves_is_removed(world, root, later):
    (real := world.folder / "dotfiles/hermes.yaml").parent.mkdir()
    real.write_text("model: {api_key: invented}\n")
    (root.path / "config.yaml").symlink_to(real)
    killed = subprocess.run([sys.executable, "-c", KILLED_AT_THE_RENAME, f"--config={world.config}", "connect"])
    assert killed.returncode == -signal.SIGKILL
    assert len(list(real.parent.iterdir())) == 2
    (journalled := real.with_name(".dreambot-7.tmp")).touch()
    world.run(*later.split())
    assert set(real.parent.iterdir()) == {real, journalled}


@pytest.mark.parametrize(
    "files",
    [
        {"config.yaml": "gateway:\n  multiplex_profiles: true\n"},
        {"config.yaml": "multiplex_profiles: 'yes'\n", "gateway.pid": "{}"},
        {".env": "GATEWAY_MULTIPLEX_PROFILES=1"},
        {"gateway_state.json": '{"served_profiles": ["default", "work"]}', "gateway.pid": "{}"},
    ],
    ids=["section", "top level", "variable", "recorded"],
)
def test_a_profile_behind_anothers_gateway_hears_only_what_that_one_has_loaded(root, work, files):
    for name, text in files.items():
        (root.path / name).write_text(text)
    connect(work)
    PluginHost(work.path)  # any `hermes -p work` command loads it
    assert state(work).status == "unheard"
    assert "gateway of profile default" in state(work).describe()
    connect(root)
    assert state(work).status == "needs_restart"
    (root.path / "gateway.pid").touch()
    PluginHost(root.path)
    assert state(work).status == "live"
    os.utime(root.path / "gateway.pid", (1, 1))
    assert state(work).status == "needs_restart"


def test_a_gateway_that_serves_only_its_own_profile_says_nothing_of_another(root, work):
    (root.path / "config.yaml").write_text("gateway: {multiplex_profiles: true}")
    (root.path / ".env").write_text("GATEWAY_MULTIPLEX_PROFILES=off")
    (root.path / "gateway.pid").touch()
    connect(work)
    PluginHost(work.path)
    assert state(work).status == "live"


@pytest.mark.parametrize(
    ("model", "is_heard"),
    [
        ({"provider": "openai-codex", "openai_runtime": "codex_app_server"}, False),
        ({"provider": "custom", "api_mode": "codex_app_server"}, False),
        ({"provider": "deepseek", "openai_runtime": "codex_app_server"}, True),
        ({"provider": "openai-codex", "openai_runtime": "auto"}, True),
    ],
)
def test_a_lesson_that_codexs_app_server_never_gets_is_not_recorded(world, root, monkeypatch, model, is_heard):
    (root.path / "config.yaml").write_text(json.dumps({"model": model}))
    monkeypatch.setitem(sys.modules, "hermes_cli.config", SimpleNamespace(load_config=lambda: {"model": model}))
    connect(root)
    publish(root, [approve(root, "patch-001", WISH, standing=True)])
    assert WISH in PluginHost(root.path).turn()
    assert len(list(files_of(root).arrivals(0))) == is_heard
    assert state(root).status == ("live" if is_heard else "unheard")
    assert ("does not pass on" in world.run("teach", "Be brief.").stdout) != is_heard
