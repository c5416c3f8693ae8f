import json
import sqlite3
from contextlib import closing

import pytest

from bot.demo.home import shell, user
from reflection.patches import review
from tests.dream.scenes import draft, explaining, missing
from tests.standins.model import ScriptedModel, completion, refusal


def test_a_small_context_gets_less_evidence(world, model):
    world.say(*(each for name in ("aa", "bb", "cc", "dd") for each in missing(name)))
    model.script["diagnose"] = explaining()
    model.intercept = lambda body: len(str(body)) > 2200 and refusal("This model's maximum context length is 512")
    report = world.dream()
    assert report.model_status == "ok"
    assert {issue.title for issue in report.errors} == {"A plain title"}


@pytest.mark.parametrize(
    "response",
    [completion(""), completion(None), (200, b"<html>"), (200, {"choices": []}), refusal("bad key", 401)],
    ids=str,
)
def test_a_failing_model_gives_a_report_that_says_so(world, model, response):
    world.trouble()
    model.intercept = lambda _: response
    report = world.dream()
    assert report.model_status == "failed"
    assert "model failed" in report.summary
    assert report.errors[0].count == 4
    assert len(world.store.patches("pending")) == 1, "code's own rule still comes"
    assert len(model.requests) <= 6


def test_a_key_that_the_provider_echoes_is_not_stored(world, model):
    world.trouble()
    model.intercept = lambda _: refusal("Wrong key: model-key-for-tests", 401)
    assert "model-key-for-tests" not in world.dream().model_dump_json()


@pytest.mark.parametrize("limit", [0, 900, 2000, 4000])
def test_the_budget_holds_however_much_there_is_to_say(world, model, limit):
    world.configure(budget={"tokens_per_dream": limit})
    world.say(*(each for number in range(40) for each in missing(f"tool{number}")))
    model.script["diagnose"] = explaining()
    report = world.dream()
    assert report.metrics.tokens == sum(len(prompt) // 4 + 50 for prompt in model.prompts()) <= limit
    assert "tokens_per_dream" in report.warnings[0]


def own_model(home, server, **more):
    settings = {"provider": "custom", "default": "m", "base_url": f"{server.url}/v1", "api_key": "k", **more}
    (home.path / "config.yaml").write_text(json.dumps({"model": settings}))


def test_a_borrowed_endpoint_gets_only_what_it_has_seen(world, model):
    world.configure(model=None)
    private = world.profile("private")
    with ScriptedModel() as other:
        own_model(world.home, model)
        own_model(private, other)
        for server in (model, other):
            server.script["diagnose"] = explaining(title=f"title from {server.url}")
        world.say(*(each + user("No, that is wrong, alpha.") for each in missing("pandoc")))
        world.say(*(each + user("No, that is wrong, beta.") for each in missing("pandoc")), home=private)
        world.say(*missing("secretive"), home=private)
        report = world.dream()
        world.say(*missing("magick"), *missing("pandoc", 9))
        world.dream()

    assert report.errors[0].episodes == 6, "counts merge across endpoints"
    heard, heard_by_other = ("".join(server.prompts()) for server in (model, other))
    assert "alpha" in heard
    assert not [word for word in ("beta", "secretive", other.url) if word in heard]
    assert "secretive" in heard_by_other
    assert not [word for word in ("alpha", "magick", model.url) if word in heard_by_other]


def test_drafts_show_an_endpoint_no_other_profiles_skills_or_reasons(world, model):
    world.configure(model=None)
    work = world.profile("work")
    own_model(work, model)
    private = world.home.skill("local-pitfalls", "- My private habit.")
    review.reject(world.engine, world.propose(private, "habit.", "custom.").id, "me", "a private reason")
    failing = user("Run it.") + shell("python a.py", "bash: python: command not found", 127)
    world.say(failing)
    world.say(*[failing + shell("python3 a.py", "done")] * 3, home=work)
    model.script["draft"] = draft("When running Python, use `python3`.", old="", skill="local-pitfalls")
    world.dream()
    assert model.prompts("draft")
    assert "private" not in "".join(model.prompts())


def test_a_session_held_with_another_endpoint_is_counted_but_not_sent(world, model):
    world.configure(model=None)
    own_model(world.home, model)
    local = world.say(*missing("confidential"))
    world.say(*missing("pandoc"))
    with closing(sqlite3.connect(world.home.log)) as db, db:
        db.execute("ALTER TABLE sessions ADD billing_base_url")
        db.executemany("UPDATE sessions SET billing_base_url = 'http://localhost:11434/v1' WHERE id = ?", zip(local))
    report = world.dream()
    assert len(report.errors) == 2
    assert "3 of 6 sessions" in report.warnings[0]
    assert "pandoc" in "".join(model.prompts())
    assert "confidential" not in "".join(model.prompts())

    with closing(sqlite3.connect(world.home.log)) as db, db:
        db.execute("UPDATE sessions SET billing_base_url = 'http://localhost:11434/v1'")
    assert world.dream().model_status == "partial"


@pytest.mark.parametrize(("config", "advice"), [("", "model.base_url"), ("model: {provider: nous}", "hermes.python")])
def test_a_model_that_cannot_be_borrowed_says_what_to_set(world, monkeypatch, config, advice):
    monkeypatch.setenv("PATH", "")
    world.configure(model=None)
    (world.home.path / "config.yaml").write_text(config)
    world.trouble()
    report = world.dream()
    assert report.model_status == "none"
    assert advice in report.warnings[0]
