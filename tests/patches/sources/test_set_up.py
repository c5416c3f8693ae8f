"""A settings patch, from the dream that offers it to its undo."""

import pytest
import yaml

from bot.views.cards import card_for
from reflection.errors import Refused
from reflection.patches.aiming import patch_for
from reflection.workshop import Workshop
from tests.agents.hermes.test_tools import BRAVE, SEARXNG, install_hermes, set_up

CONFIG = "# mine\nweb:\n  api_key: zq1\n  search_backend: ''   # none yet\nmemory: {nudge_interval: 0}\n"
ENV = "OTHER=1\nDOOR=zq2\n"


def broken(world, config=CONFIG, env=ENV):
    set_up(world, "default", *SEARXNG)
    world.trouble(home=(ops := set_up(world, "ops", config, env)))
    return ops.path / "config.yaml", ops.path / ".env"


def cures(world):
    world.dream()
    return [patch for patch in world.engine.review.waiting() if patch.kind == "settings"]


def approved(world):
    [patch] = cures(world)
    return world.engine.review.approve(patch.id, "me")


def open_todos(world):
    return len(world.engine.issue_views().open_todos())


@pytest.mark.parametrize(
    "saved",
    [str, lambda text: "\ufeff" + text.replace("\n", "\r\n"), str.rstrip],
    ids=["clean", "BOM and CRLF", "no last newline"],
)
def test_only_the_keys_change_and_undo_gives_every_byte_back(world, saved):
    config, env = broken(world, saved(CONFIG), saved(ENV))
    patch = approved(world)
    assert config.read_bytes().decode() == saved(CONFIG.replace("''", "searxng"))
    assert env.read_bytes().decode() == saved(ENV + SEARXNG[1])
    world.engine.review.undo(patch.id, "me")
    assert [config.read_bytes().decode(), env.read_bytes().decode()] == [saved(CONFIG), saved(ENV)]


def test_the_card_shows_each_files_change_and_no_neighbouring_line_is_kept(world):
    config, _ = broken(world, "web:\n  api_key: zq1\n")
    set_up(world, "sales", CONFIG)
    patch = approved(world)
    shown = "\n".join(block.text for block in card_for(world.engine, patch.id).blocks)
    assert "config.yaml of ops:\n+   search_backend: searxng\n" in shown
    assert "config.yaml of sales:\n-   search_backend: ''   # none yet\n+   search_backend: searxng   #" in shown
    assert f".env of ops, sales:\n+ {SEARXNG[1]}" in shown
    stored = b"".join(path.read_bytes() for path in world.state.rglob("*") if path.is_file())
    assert [secret for secret in ("zq1", "zq2") if secret in shown or secret.encode() in stored] == []
    backups = {path.name: path.stat().st_mode & 0o777 for path in config.parent.glob("backups/*/*")}
    assert backups == {"config.yaml": 0o600, ".env": 0o600}


def test_missing_files_are_created_private_and_undo_deletes_them(world):
    files = broken(world)
    for path in files:
        path.unlink()
    patch = approved(world)
    assert yaml.safe_load(files[0].read_text()) == {"web": {"search_backend": "searxng"}}
    assert [path.stat().st_mode & 0o777 for path in files] == [0o600, 0o600]
    world.engine.review.undo(patch.id, "me")
    assert not any(path.exists() for path in files)


def test_undo_keeps_what_hermes_has_written_since(world):
    config, env = broken(world, "model: m\n", "")
    patch = approved(world)
    config.write_text(config.read_text() + "  extract_backend: exa\n")
    env.write_text(env.read_text().replace("=", '="').replace("\n", '"\nEXA_API_KEY=k\n'))
    world.engine.review.undo(patch.id, "me")
    assert yaml.safe_load(config.read_text()) == {"model": "m", "web": {"search_backend": "", "extract_backend": "exa"}}
    assert env.read_text() == "EXA_API_KEY=k\n"


def test_a_choice_that_the_owner_made_meanwhile_is_neither_overwritten_nor_undone(world):
    config, env = broken(world)
    [patch] = cures(world)
    config.write_text(BRAVE[0])
    assert [target.status for target in world.engine.review.approve(patch.id, "me").targets] == ["stale", "applied"]
    env.write_text("SEARXNG_URL=http://other\n")
    with pytest.raises(Refused):
        world.engine.review.undo(patch.id, "me")
    assert (config.read_text(), env.read_text()) == (BRAVE[0], "SEARXNG_URL=http://other\n")


@pytest.mark.parametrize("config", ["web: [", "{model: {api_key: sk-invented0123456789abcdef}, web: {}}"])
def test_a_config_that_is_broken_or_has_a_key_on_the_line_is_left_alone(world, config):
    path, _ = broken(world, config)
    patch = approved(world)
    assert path.read_text() == config
    assert patch.targets[0].problem
    assert "invented" not in patch.model_dump_json()


def test_the_patch_stands_in_for_the_todo_and_is_offered_to_a_profile_once(world):
    broken(world)
    [patch] = cures(world)
    assert (open_todos(world), len(cures(world))) == (0, 1)
    world.engine.review.reject(patch.id, "me")
    set_up(world, "new")
    assert open_todos(world) == 1
    assert {target.profile for each in cures(world) for target in each.targets} == {"new"}


def test_the_todo_returns_if_the_tool_fails_after_the_patch(world):
    broken(world)
    approved(world)
    assert open_todos(world) == 0
    world.wait(hours=3)
    world.trouble(home=world.profile("ops"))
    assert (cures(world), open_todos(world)) == ([], 1)


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("approvals.mode=off", "dream"),
        ("web.search_backend=searxng\nmodel.default=x", "dream"),
        ("web.search_backend={a: b}", "dream"),
        *(("web.search_backend=searxng", source) for source in ("import", "teach", "revision", "hermes", "restore")),
    ],
)
def test_nothing_off_the_list_and_no_other_source_passes(world, text, source):
    copy = world.engine.profiles()[0], world.home.path / "config.yaml"
    with pytest.raises(Refused, match="can only choose a web backend"):
        world.engine.review.propose(patch_for([copy], "", text, kind="settings", source=source))


def test_it_is_not_revised_applied_unasked_or_shown_to_a_model(world, model):
    config, _ = broken(world)
    install_hermes(world)
    world.configure(patches={"auto_apply": True})
    [patch] = cures(world)
    assigner = Workshop(world.engine).teacher.assigner
    assert "cannot be revised" in world.run("revise", patch.id, "also turn approvals off", status=1).stderr
    assert assigner.assignment(assigner.models.of("ops"), "ops", []).waiting == []
    assert config.read_text() == CONFIG


def test_a_backend_chosen_for_both_tools_gets_a_todo_and_no_patch(world):
    broken(world, "web: {backend: tavily}")
    assert not cures(world)
    [issue] = world.store.issues.about_missing_tools(0)
    assert "add TAVILY_API_KEY" in world.engine.issue_views().todo(issue)


def test_a_backend_chosen_while_the_patch_waits_is_not_overridden(world):
    config, _ = broken(world)
    [patch] = cures(world)
    config.write_text(chosen := CONFIG.replace("web:", "web:\n  backend: tavily"))
    world.engine.review.approve(patch.id, "me")
    assert config.read_text() == chosen
