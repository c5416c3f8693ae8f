"""A profile that is renamed, swapped, deleted or copied in Hermes is counted once, and its patches stay in reach."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.demo.home import Home, agent, user
from reflection.patches.aiming import patch_for
from tests.chatting import bot, telegram  # noqa: F401
from tests.scenes import chat, missing, noting
from tests.world import STEPS, eventually

SAID = "That's wrong, I said the Larkfield clinic."
LINE = "3. Name the sources."


def folder(world, name):
    return world.home.path / "profiles" / name


def rename(world, old, new):
    folder(world, old).rename(folder(world, new))


def counts(world):
    return {issue.name: (issue.counts.incidents, issue.profiles) for issue in world.store.issues.every()}


def notices(world):
    return [event.text for event in world.store.events.take() if event.kind == "notice"]


def propose(world, name):
    skill = world.profile(name).skill("notes", STEPS)
    [profile] = world.engine.profiles_named([name])
    patch = patch_for([(profile, skill)], "2. Write them up.", f"2. Write them up.\n{LINE}", source="import")
    return world.engine.review.propose(patch).id


def apply(world, name):
    return world.engine.review.approve(propose(world, name), "owner").id


def notes(world, name):
    return (folder(world, name) / "skills/notes/SKILL.md").read_text()


@pytest.fixture
def work(world):
    home = world.profile("work")
    world.say(*missing("jq", 3), hours_ago=0.01, home=home)
    world.dream()
    return home


def test_nothing_is_counted_twice_and_the_owner_is_told_once(world, work):
    world.say(missing("rg", 1)[0] + missing("fd", 1)[0], hours_ago=0.01, home=work)  # two failures at one moment
    world.dream()
    for old, new in [("work", "office"), ("office", "work"), ("work", "desk")]:
        rename(world, old, new)
        world.dream()
        world.dream()
        assert counts(world) == {"jq": (3, [new]), "rg": (1, [new]), "fd": (1, [new])}
        [news] = notices(world)
        assert f"{old} is now called {new}" in news
    for issue in world.store.issues.every():
        assert {each.name for each in world.store.incidents.of(issue)} == {issue.name}


def test_the_old_name_is_left_nowhere(world):
    world.trouble(home=world.profile("oldname"))
    world.dream()
    apply(world, "oldname")
    world.dream()
    rename(world, "oldname", "office")
    world.run("history")
    notices(world)
    rows = [row for row in world.store.connection.iterdump() if not row.startswith('INSERT INTO "dreams"')]
    assert not [row for row in rows if "oldname" in row.replace("@oldname.md", "")]  # a backup keeps its name


def test_the_model_reads_nothing_again_and_what_was_forgotten_stays_so(world, model):
    model.script["read"] = noting("I said the Larkfield clinic", note="Book at Larkfield.")
    home = world.profile("work")
    world.say(chat(SAID), hours_ago=0.01, home=home, session="regret")
    world.say(user("What is the weather?") + agent("Fine."), hours_ago=0.01, home=home)
    world.dream()
    world.run("forget", "--session", "regret")
    model.requests.clear()
    rename(world, "work", "office")
    world.dream()
    shutil.copytree(folder(world, "office"), folder(world, "copy"))
    world.dream()
    assert not model.prompts("read") and "Larkfield" not in "".join(world.store.connection.iterdump())


def test_undo_approve_and_restore_work_straight_away(world, work):
    patch = apply(world, "work")
    rename(world, "work", "office")
    world.run("undo", patch)
    assert LINE not in notes(world, "office")
    waiting = propose(world, "office")
    rename(world, "office", "desk")
    world.run("approve", waiting)
    assert LINE in notes(world, "desk")
    restoring = world.engine.restorer().restore(1, world.engine.profiles())
    world.engine.review.approve(restoring.id, "owner")
    assert LINE not in notes(world, "desk") and not folder(world, "work").exists()


def test_a_running_service_follows_before_a_decision(world, work, bot, telegram):  # noqa: F811
    patch = apply(world, "work")
    bot.start()
    rename(world, "work", "office")
    telegram.type(f"/undo {patch}")
    eventually(lambda: LINE not in notes(world, "office"))


def test_a_profile_without_sessions_is_known_by_its_files(world):
    patch = apply(world, "work")
    rename(world, "work", "office")
    world.profile("other")
    world.run("undo", patch)
    assert LINE not in notes(world, "office")


def test_a_home_behind_a_link(world):
    (link := world.folder / "link").symlink_to(world.home.path)
    world.configure(hermes={"home": str(link)})
    world.profile("work").skill("notes", STEPS)
    patch = world.json("teach", "Answer briefly.", "--profile", "work")["id"]
    world.run("approve", patch)
    rename(world, "work", "office")
    world.run("undo", patch)
    assert not (folder(world, "office") / "skills/local-pitfalls").exists()


def test_a_log_that_was_emptied_is_not_taken_for_a_rename(world, work):
    shutil.copytree(work.path, folder(world, "copy"))
    with closing(sqlite3.connect(work.log)) as db, db:
        db.execute("DELETE FROM messages")
    world.dream()
    assert len(world.store.episodes.last_rows("copy")) == 0 and not notices(world)


def test_an_outage_stays_one_issue(world, work):
    job = {"id": "a1", "name": "digest", "enabled": True, "last_status": "error", "last_error": "no route"}
    (work.path / "cron").mkdir()
    (work.path / "cron/jobs.json").write_text(json.dumps({"jobs": [job]}))
    world.dream()
    rename(world, "work", "office")
    world.dream()
    [outage] = [issue for issue in world.store.issues.every() if issue.cause.is_outage]
    assert (outage.counts.incidents, outage.profiles, outage.cleared_at) == (1, ["office"], None)


def test_two_profiles_swap_names(world, work):
    world.say(*missing("rg", 2), hours_ago=0.01, home=world.profile("play"))
    patch = apply(world, "work")
    world.dream()
    for old, new in [("work", "spare"), ("play", "work"), ("spare", "play")]:
        rename(world, old, new)
    world.run("undo", patch)
    world.dream()
    assert counts(world) == {"jq": (3, ["play"]), "rg": (2, ["work"])}
    assert LINE not in notes(world, "play")


def test_a_profile_is_renamed_to_a_deleted_ones_name(world, work):
    world.say(*missing("rg", 2), hours_ago=0.01, home=world.profile("play"))
    world.dream()
    shutil.rmtree(folder(world, "play"))
    rename(world, "work", "play")
    world.dream()
    assert counts(world) == {"jq": (3, ["play"]), "rg": (2, ["play~1"])}


def test_a_deleted_profiles_name_is_reused(world, work):
    shutil.rmtree(work.path)
    world.say(*missing("rg", 2), hours_ago=0.01, home=world.profile("work"))
    world.dream()
    assert counts(world) == {"jq": (3, ["work"]), "rg": (2, ["work"])} and not notices(world)


def test_a_clone_of_a_deleted_profile_is_not_taken_for_it(world, work):
    patch = apply(world, "work")
    shutil.copytree(work.path / "skills", folder(world, "clone") / "skills")
    shutil.rmtree(work.path)
    world.run("undo", patch, status=1)
    assert LINE in notes(world, "clone")


def test_nothing_moves_if_two_profiles_fit(world, work):
    shutil.copytree(work.path, folder(world, "copy"))
    rename(world, "work", "office")
    world.dream()
    assert counts(world) == {"jq": (3, ["work"])} and not notices(world)


def test_a_profile_that_is_not_read_has_not_gone(world, work):
    shutil.copytree(work.path, folder(world, "copy"))
    world.configure(hermes={"home": str(world.home.path), "profiles": ["copy"]})
    world.dream()
    assert counts(world) == {"jq": (3, ["work"])} and not notices(world)


def test_settings_with_the_old_name_are_pointed_out(world, work):
    world.configure(summary_profiles=["work"])
    rename(world, "work", "office")
    assert any("summary_profiles" in warning for warning in world.dream().warnings)
    world.configure(hermes={"home": str(world.home.path), "profiles": ["work"]})
    assert "hermes.profiles" in world.run("dream", status=2).stderr


def test_a_copied_log_counts_only_what_is_said_in_it_afterwards(world, work):
    world.say(missing("rg", 1)[0], hours_ago=0.005, home=work, session="long")  # not read before the copy
    copy = Home(Path(shutil.copytree(work.path, folder(world, "a-copy"))))
    world.say(missing("fd", 1)[0], hours_ago=0.004, home=copy, session="long")
    world.say(missing("yq", 1)[0], hours_ago=0.003, home=work, session="long")
    for _ in range(2):
        world.dream()
        assert counts(world) == {"jq": (3, ["work"]), "rg": (1, ["work"]), "fd": (1, ["a-copy"]), "yq": (1, ["work"])}
