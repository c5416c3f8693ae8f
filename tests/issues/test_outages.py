"""A job or a chat that does not work is a to-do until it does, though no failed call shows it."""

import json
from datetime import UTC, datetime

import pytest

from bot.demo.home import agent, user
from bot.views.cards import card_for
from tests.agents.hermes.log import describe
from tests.scenes import night


def at(world, hours):
    return datetime.fromtimestamp(world.now() + 3600 * hours, UTC).isoformat()


def job(world, answers=(), **fields):
    """`answers` are those of its runs, the oldest first."""
    usual = {
        "id": "a1",
        "name": "backup",
        "last_status": "ok",
        "last_run_at": at(world, -1),
        "next_run_at": at(world, 99),
    }
    outputs = world.home.path / "cron/output/a1"
    outputs.mkdir(parents=True, exist_ok=True)
    (world.home.path / "cron/jobs.json").write_text(json.dumps({"jobs": [usual | fields]}))
    for number, answer in enumerate(answers):
        (outputs / f"{number:02}.md").write_text(f"# Cron Job\n\n## Prompt\n\nGo.\n\n## Response\n\n{answer}\n")


def todos(world):
    return world.engine.issue_views().open_todos()


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"last_status": "error", "last_error": "HTTP 402: no balance"}, "job backup fails"),
        ({"last_status": "error", "enabled": False, "state": "completed"}, "job backup fails"),
        ({"last_delivery_error": "chat not found"}, "job backup cannot deliver"),
        ({"next_run_at": "2020-01-01T00:00:00+08:00"}, "job backup has stopped running"),
        ({"state": "error", "next_run_at": None}, "job backup has stopped running"),
        ({"answers": ["(No response generated)"] * 3}, "job backup produces nothing"),
        ({"answers": ["News."] * 4 + ["[SILENT]"] * 3}, "job backup produces nothing"),
    ],
)
def test_a_job_that_does_not_work_is_named_each_night_and_by_doctor(world, model, fields, words):
    job(world, **fields)
    for _ in range(2):
        assert words in night(world).summary
    [todo] = todos(world)
    assert "a1" in card_for(world.engine, todo.id).blocks[-1].text
    assert words in world.run("doctor", status=1).stdout
    assert not model.prompts("join") + model.prompts("draft")


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"last_status": None, "last_run_at": None},
        {"last_status": "error", "enabled": False, "state": "paused"},
        {"answers": ["[SILENT]"] * 9},
        {"answers": ["Alert.", "[SILENT]", "Alert.", "Alert.", *["[SILENT]"] * 4]},
    ],
)
def test_a_job_that_works_waits_or_watches_is_no_news(world, fields):
    job(world, **fields)
    assert "nothing needs you" in world.dream().summary


def test_the_to_do_stays_until_the_job_works_and_returns_if_it_fails_again(world):
    job(world, last_status="error", last_error="HTTP 402 for key sk-" + "a1B2c3D4" * 4)
    [published] = world.dream().errors
    assert "HTTP 402" in published.todo and "a1B2" not in published.model_dump_json()
    assert "cron run a1" in world.run("done", "1", status=1).stderr
    job(world)
    assert "nothing needs you" in night(world).summary and not todos(world)
    assert "no longer failing" in card_for(world.engine, "issue-001").footer
    job(world, last_status="error")
    assert "backup" in night(world).summary and [each.id for each in todos(world)] == ["issue-001"]


def test_jobs_that_cannot_be_read_give_no_all_clear_and_close_nothing(world):
    job(world, last_status="error")
    world.dream()
    (world.home.path / "cron/jobs.json").write_text("{")
    report = night(world)
    assert "could not be checked" in report.summary and "jobs.json" in report.warnings[0] and todos(world)


def test_a_chat_that_gets_no_answer_is_a_to_do_until_it_gets_one(world):
    def hold(session, person, messages):
        world.say(messages, hours_ago=1, session=session)
        describe(world, session, source="telegram", user_id=person)

    world.configure(owners=["telegram:1"])
    hold("stuck", "1", user("Hi.") + agent("Hi.") + user("Plan my day."))
    assert "nothing needs you" in world.dream().summary, "one message may have been interrupted"
    hold("stuck", "1", user("Are you there?"))
    hold("other", "2", user("Hi.") + agent("Hi."))
    assert "messages on telegram get no answer" in night(world).summary
    hold("new", "1", user("Now?") + agent("Yes."))
    assert "nothing needs you" in night(world).summary
