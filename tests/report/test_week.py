"""The weekly card, and what a team is told."""

import re
import sqlite3
from contextlib import closing

from bot.demo.home import agent, user
from tests.scenes import backups, chat, events, explaining, night, noting

COMPLAINT = "No, my ledger needs no tables."


def corrected(world, model, times):
    model.script |= {"read": noting(COMPLAINT), "join": explaining(together=True, title="Tables in the ledger")}
    night(world, [chat(COMPLAINT)] * times + [chat("Thanks.")])


def test_it_leads_with_the_owners_corrections_and_then_what_was_said_again(world, model):
    corrected(world, model, 4)
    world.wait(days=7)
    corrected(world, model, 2)
    assert world.engine.week().card().split("\n")[1:3] == [
        "You corrected it 4 times last week, and 2 this week.",
        "🔁 You had to say it again, 2×: Tables in the ledger",
    ]


def test_corrections_are_not_counted_where_no_model_read(world):
    night(world, [chat(COMPLAINT)] * 3)
    card = world.engine.week().card()
    assert "not counted" in card
    assert not re.search(r"\d", card)


def test_it_says_what_held_and_prints_no_zero(world):
    night(world, backups(failing=8))
    night(world, backups(clean=20))
    card = world.engine.week().card()
    assert "1 failing call now works" in card
    assert not re.search(r"\b0\b", card)


def test_it_names_the_costliest_conversation_and_jobs(world):
    costs = {
        "a": (900, 0),
        "b": (50_000, 1.5),
        "cron_news_20260101_030000": (700, 0),
        "cron_news_20260102_030000": (600, 0),
    }
    for session in costs:
        world.say(user("Go.") + agent("Done."), hours_ago=1, session=session)
    with closing(sqlite3.connect(world.home.path / "state.db")) as db, db:
        for column in ("input_tokens INTEGER", "estimated_cost_usd REAL"):
            db.execute(f"ALTER TABLE sessions ADD COLUMN {column}")
        for session, cost in costs.items():
            db.execute("UPDATE sessions SET input_tokens = ?, estimated_cost_usd = ? WHERE id = ?", (*cost, session))
    card = world.engine.week().card()
    assert "50,000 tokens, about $1.50" in card
    assert "The job news, in 2 runs: 1,300 tokens" in card


def test_a_team_is_not_addressed_as_the_owner_and_hears_none_of_their_words(world, model):
    corrected(world, model, 4)
    world.wait(days=7)
    world.trouble()
    corrected(world, model, 2)
    dream = events(world, "dream")[-1]
    assert "corrected in 2 conversations" in dream.shared_summary.text
    assert "web_search" in dream.shared_summary.text
    assert "The agent was corrected 4 times last week, and 2 this week." in dream.shared_scorecard
    assert not re.search(r"(?i)\byou\b|ledger", dream.shared_summary.text + dream.shared_scorecard)
