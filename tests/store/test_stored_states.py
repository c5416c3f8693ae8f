"""What users stored with any released format must open whole. Each folder in states/ is one, and is never edited."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.chat import digests
from bot.delivery.outbox import Chat, Outbox
from bot.delivery.router import Router
from bot.page import render
from bot.setup.pairing import people_of
from reflection.patches import review
from tests.world import RESEARCH

STATES = sorted((Path(__file__).parent / "states").iterdir())
CHAT = Chat("telegram", "7")


@pytest.fixture(params=STATES, ids=lambda folder: f"format {folder.name}")
def stored(world, request):
    shutil.copytree(request.param / "backups", world.state / "backups")
    shutil.copytree(request.param / "skills", world.home.path / "skills", dirs_exist_ok=True)
    script = (request.param / "dreambot.sql").read_text("utf-8").replace("HERMES_HOME", str(world.home.path))
    with closing(sqlite3.connect(world.state / "dreambot.db")) as db:
        db.executescript(script)
    world.configure(telegram={"token": "1:" + "a" * 35, "api_url": "http://127.0.0.1:9"})
    world.skipped = world.store.nights()[-1].at + 60 - world.now()
    return world


def test_every_record_is_there(stored):
    store = stored.store
    issues = {issue.name: (issue.count, issue.muted, len(store.incidents(issue))) for issue in store.issues()}
    assert issues == {"web_search": (2, False, 2), "pandoc": (2, True, 2)}
    assert [patch.status for patch in store.patches()] == ["applied", "pending", "rejected"]
    assert (len(store.episodes()), len(store.findings(0))) == (4, 1)
    assert "web_search" in store.report().summary
    assert "web-research" in digests.history(stored.engine).title
    assert "pandoc" in render(stored.engine)


def test_approvers_cards_and_waiting_posts_are_there(stored):
    outbox = Outbox(stored.store, stored.engine.clock)
    Router(stored.store, outbox, people_of(stored.engine), stored.engine.settings).route_events()
    assert people_of(stored.engine).is_approver("telegram", "7")
    assert outbox.messages_showing(CHAT, "patch-001") == ["5"]
    assert outbox.waiting_summary(CHAT) == stored.store.report().summary


def test_work_goes_on_from_there(stored):
    skills = stored.home.path / "skills"
    review.undo(stored.engine, "1", "me")
    review.approve(stored.engine, "2", "me")
    assert RESEARCH in (skills / "web-research/SKILL.md").read_text()
    assert "Name the sources" in (skills / "notes/SKILL.md").read_text()

    stored.trouble(1)
    stored.dream()
    assert stored.store.issue("1").count == 3
    assert stored.propose(skills / "notes/SKILL.md", "## Steps", "## The steps").id == "patch-004"
