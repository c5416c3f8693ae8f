"""Approve and Done ask Hermes, in the terminal and in chat."""

import json

import pytest

from bot.demo.home import user
from tests.agents.hermes.test_tools import BRAVE, SEARXNG, install_hermes, set_up
from tests.standins import hermes
from tests.standins.http import Server
from tests.world import eventually


@pytest.fixture
def searxng(world):
    with Server() as server:
        server.respond = lambda _: (200, {"results": [{"title": "A page"}]})
        set_up(world, "default", SEARXNG[0], f"SEARXNG_URL={server.url}")
        world.trouble(home=set_up(world, "ops"))
        yield server


def test_approval_reports_what_hermes_says_of_each_profile(world, searxng):
    set_up(world, "sales", "fails_its_check: [web_search]\n")
    install_hermes(world)
    world.dream()
    assert searxng.requests == []
    said = world.run("approve", 1).stdout
    assert "✓ ops: Hermes now offers web_search. Restart it if it is running: hermes -p ops gateway restart" in said
    assert "✗ sales" in said
    assert "finds results" in said


def test_approval_claims_nothing_where_hermes_cannot_be_asked(world, searxng):
    world.dream()
    assert "? ops: Hermes could not be asked" in world.run("approve", 1).stdout


def test_chat_and_the_database_stay_free_while_hermes_is_asked(world, searxng, bot):
    install_hermes(world)
    world.dream()
    python, go_on = world.folder / "install" / "python", world.folder / "go-on"
    hermes.program(python, python.read_text().replace("exec /", f"until [ -e {go_on} ]; do sleep 0.05; done\nexec /"))
    (starts := python.with_name("starts")).unlink()
    card = bot.start().card()
    bot.telegram.press(card, card.button("Approve"))
    eventually(starts.exists)
    bot.telegram.type("/mute 1")
    eventually(lambda: world.store.issues.get("1").muted)
    go_on.touch()
    bot.settle()
    assert "✓ ops" in bot.telegram.messages[-1].text


def test_done_keeps_the_todo_open_until_hermes_has_the_tool(world, bot):
    set_up(world, "default", *BRAVE)
    world.trouble(home=set_up(world, "ops"))
    install_hermes(world)
    world.configure(patches={"enabled": False})
    world.dream()
    card = bot.start().card("issue-001")
    bot.tap(card, "Done")
    assert "Copy BRAVE_SEARCH_API_KEY" in bot.telegram.messages[-1].text
    assert "not mended yet" in world.run("done", 1, status=1).stderr
    assert not world.store.issues.get("1").done_at
    set_up(world, "ops", *BRAVE)
    bot.tap(card, "Done")
    assert world.store.issues.get("1").done_at


def test_done_tries_the_searxng(world, searxng):
    set_up(world, "ops", SEARXNG[0], f"SEARXNG_URL={searxng.url}")
    world.dream()
    works, searxng.respond = searxng.respond, lambda _: (403, {})
    assert "search.formats" in world.run("done", 1, status=1).stderr
    searxng.respond = works
    world.run("done", 1)


def test_done_looks_for_a_cron_jobs_skill(world):
    (world.home.path / "cron").mkdir()
    (world.home.path / "cron" / "jobs.json").write_text(json.dumps({"jobs": [{"id": "a1", "skills": ["news"]}]}))
    notice = (
        "[IMPORTANT: The following skill(s) were listed for this job but could not be found and were skipped: news."
    )
    world.say(user(notice + " Start your response with a brief notice.]"), hours_ago=1, session="cron_a1_20260101_0300")
    world.dream()
    assert "cron edit a1" in world.run("done", 1, status=1).stderr
    world.home.skill("news", "Read the news.")
    world.run("done", 1)
