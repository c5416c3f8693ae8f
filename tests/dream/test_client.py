import json
import sqlite3
import sys
import time
from contextlib import closing

import pytest
from pydantic import BaseModel

from bot.demo.home import shell, user
from reflection.llm import client
from reflection.llm.models import connect
from reflection.llm.replies import Unusable, parse
from reflection.patches import review
from tests.dream.scenes import draft, explaining, missing
from tests.standins.model import ScriptedModel, completion


class Answer(BaseModel):
    ok: bool


def ask(world, prompt="Well?"):
    models = connect(world.engine)
    return models.chosen.ask(prompt, Answer), models


def refusal(message, status=400):
    return status, {"error": {"message": message}}


@pytest.mark.parametrize(
    "content",
    [
        '{"ok": true}',
        '```json\n{"ok": true}\n```',
        '<think>Perhaps {"ok": false}? {no}</think>\n```json\n{"ok": true}\n```',
        'so {"ok": false} it is... </think>{"ok": true}',
        'The shape is {"ok": false}. My answer: {"ok": true} Hope that helps {smile}',
        "{'ok': true,}",
    ],
)
def test_the_answer_is_found_in_what_surrounds_it(content):
    assert parse(content, Answer).ok


@pytest.mark.parametrize(
    "content",
    ["", "<think>I wonder {}", "No.", '{"ok": tr', '{"other": 1}', '{"ok": "perhaps"}', "{" * 100_000, "[" * 100_000],
    ids=lambda content: content[:20],
)
def test_nothing_is_guessed_from_a_reply_that_holds_no_answer(content):
    with pytest.raises(Unusable):
        parse(content, Answer)


@pytest.mark.parametrize("option", ["response_format", "temperature", "max_tokens"])
def test_an_option_that_the_provider_refuses_is_left_out_from_then_on(world, model, option):
    model.intercept = lambda body: option in body and refusal(f"Unsupported parameter: {option}")
    answer, models = ask(world)
    assert answer.ok
    assert models.chosen.ask("Again?", Answer).ok
    assert [option in request.json for request in model.requests] == [True, False, False]


def test_a_provider_that_does_not_say_what_it_minds_gets_a_plain_request(world, model):
    model.intercept = lambda body: "temperature" in body and refusal("invalid request")
    assert ask(world)[0].ok


def test_a_bad_reply_is_asked_for_once_more_with_the_error(world, model):
    model.script["other"] = lambda prompt: {"ok": True if "could not be used: ok" in prompt else "maybe"}
    assert ask(world)[0].ok
    assert len(model.requests) == 2


def test_a_model_that_thought_its_allowance_away_gets_a_larger_one(world, model):
    model.intercept = lambda body: body["max_tokens"] < 4000 and completion("", finish_reason="length")
    assert ask(world)[0].ok


def test_a_busy_provider_is_waited_for_as_long_as_it_asks(world, model, monkeypatch):
    waits = []
    monkeypatch.setattr(client.time, "sleep", waits.append)
    model.intercept = lambda _: len(model.requests) < 3 and (429, {}, {"Retry-After": 7})
    assert ask(world)[0].ok
    assert waits == [7, 7]


def test_a_slow_reply_is_given_up_and_names_the_setting(world, model):
    world.configure(budget={"seconds_per_reply": 1})
    model.intercept = lambda _: time.sleep(1.5)
    answer, models = ask(world)
    assert answer is None
    assert "seconds_per_reply" in models.warnings[0]
    assert models.budget.spent > 0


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


def test_drafts_and_rehearsals_show_an_endpoint_no_other_profiles_skills_or_reasons(world, model):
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
    assert model.prompts("rehearse")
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


def test_a_login_that_only_hermes_can_use_goes_through_its_python(world, tmp_path):
    """The stand-in for Hermes has the two modules that the relay imports."""
    modules = tmp_path / "site"
    for name, source in {
        "hermes_cli/env_loader.py": "def load_hermes_dotenv(): print('noise')",
        "agent/auxiliary_client.py": "import os\nfrom types import SimpleNamespace as N\n"
        "def create(**request):\n"
        "    content = '{\"ok\": %s}' % str(os.environ['HERMES_HOME'].endswith('hermes')).lower()\n"
        "    return N(choices=[N(message=N(content=content), finish_reason='stop')], usage=N(total_tokens=9))\n"
        "def resolve_provider_client(provider, model):\n"
        "    return (N(chat=N(completions=N(create=create))), model) if provider == 'nous' else (None, None)",
    }.items():
        (modules / name).parent.mkdir(parents=True)
        (modules / name).write_text(source)
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\nshift\nPYTHONPATH={modules} exec {sys.executable} -P "$@"\n')
    python.chmod(0o755)
    world.configure(model=None, hermes={"home": str(world.home.path), "python": str(python)})

    (world.home.path / "config.yaml").write_text("model: {provider: nous, default: m}")
    [borrowed] = connect(world.engine)
    assert borrowed.ask("Well?", Answer).ok

    (world.home.path / "config.yaml").write_text("model: {provider: openai-codex, default: m}")
    [borrowed] = connect(world.engine)
    assert borrowed.ask("Well?", Answer) is None
    assert "no credentials" in borrowed.problems[0]


@pytest.mark.parametrize(("config", "advice"), [("", "model.base_url"), ("model: {provider: nous}", "hermes.python")])
def test_a_model_that_cannot_be_borrowed_says_what_to_set(world, monkeypatch, config, advice):
    monkeypatch.setenv("PATH", "")
    world.configure(model=None)
    (world.home.path / "config.yaml").write_text(config)
    report = world.dream()
    assert report.model_status == "none"
    assert advice in report.warnings[0]
