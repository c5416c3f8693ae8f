"""The model's look at a few successes before "fixed"."""

import pytest

from bot.demo.home import agent, shell
from reflection.issues.decisions import mark_done
from tests.scenes import backups, missing, night, own_model
from tests.standins.model import ScriptedModel, refusal
from tests.study.test_privacy import held_with

VETO = {"veto": "not_done", "success": 1}


def status_after(world, conversations=()):
    night(world, conversations)
    return world.store.issues.get("1").verdict.status


def why(world):
    return " ".join(each.words for each in world.engine.issue_views().evidence(world.store.issues.get("1")))


def test_it_is_asked_once_and_only_when_the_counts_say_fixed(world, model):
    night(world, backups(failing=9))
    assert (status_after(world, backups(clean=11)), model.prompts("look")) == ("unverified", [])
    assert [status_after(world, backups(clean=1)) for _ in range(2)] == ["fixed"] * 2
    [prompt] = model.prompts("look")
    assert (prompt.count("unexpectedly closed"), prompt.count("sent 9 bytes")) == (3, 3)
    assert "no objection" in why(world)


def test_a_veto_is_explained_and_stands_unpaid_until_there_are_enough_new_successes(world, model):
    model.script["look"] = VETO
    night(world, backups(failing=9))
    assert "Fixed" not in night(world, backups(clean=12)).summary
    look = world.store.issues.get("1").verdict.second_look
    assert all(words in why(world) for words in (look.session, "left out the part that failed", "24 times"))

    assert [status_after(world, backups(clean=n)) for n in (0, 11)] == ["unverified"] * 2
    assert len(model.prompts("look")) == 1
    assert [status_after(world, backups(clean=n)) for n in (1, 23)] == ["unverified"] * 2
    assert len(model.prompts("look")) == 2, "each veto makes the wait longer"

    model.script["look"] = {"veto": "none"}
    assert status_after(world, [shell("rsync -a a b", "sent 70 bytes")]) == "fixed"
    assert "sent 70 bytes" in model.prompts("look")[-1]


def test_a_new_failure_makes_a_veto_void(world, model):
    model.script["look"] = VETO
    night(world, backups(failing=40))
    night(world, backups(clean=12))
    model.script["look"] = {"veto": "none"}
    assert status_after(world, backups(failing=1) + backups(clean=12)) == "fixed"


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        ({}, "fixed"),
        ({"veto": False}, "fixed"),
        ({"veto": None, "success": None}, "fixed"),
        ({"veto": True, "success": 99}, "unverified"),
        ({"veto": "It only printed a cached page."}, "unverified"),
    ],
)
def test_any_objection_is_a_veto_and_nothing_else_is(world, model, reply, status):
    model.script["look"] = reply
    night(world, backups(failing=9))
    assert status_after(world, backups(clean=12)) == status


@pytest.mark.parametrize("trouble", ["nonsense", "refusal", "budget"])
def test_without_an_answer_fixed_waits_two_dreams_and_then_says_so(world, model, trouble):
    night(world, backups(failing=9))
    model.script["look"] = "I cannot say."
    if trouble == "refusal":
        model.intercept = lambda _: refusal("No credit.", 402)
    if trouble == "budget":
        world.configure(budget={"tokens_per_dream": 1000})
    assert status_after(world, backups(clean=12)) == "unverified"
    assert "could not look" in why(world)
    world.wait(days=5)
    assert [status_after(world) for _ in range(2)] == ["unverified", "fixed"]
    assert "counts alone" in why(world)


def test_a_vetoed_program_is_not_taken_to_be_there(world, model):
    model.script["look"] = VETO
    night(world, missing("pandoc", 6))
    night(world, [shell("pandoc x", "done")] * 12)
    issue = world.store.issues.get("1")
    assert (issue.verdict.status, issue.verdict.seen_working) == ("unverified", 0)
    assert world.engine.issue_views().has_open_todo(issue)


def test_it_is_shown_what_surrounds_a_success_without_secrets(world, model):
    secret = "sk-" + "Qw3r" * 8
    night(world, backups(failing=9))
    around = shell(f"mount test {secret}", "") + shell("rsync -a a b", f"sent with {secret}") + agent(f"Used {secret}.")
    night(world, [around] * 12)
    [prompt] = model.prompts("look")
    assert all(words in prompt for words in ("mount test", "sent with", "Used")) and secret not in prompt


def test_a_borrowed_model_is_shown_only_conversations_that_it_has_seen(world):
    with ScriptedModel() as server:
        world.configure(model=None)
        own_model(world.home, server)
        seen = world.say(*backups(failing=8), hours_ago=3)
        unseen = world.say(shell("echo larkfield", "") + backups(failing=1)[0], hours_ago=2)
        seen += world.say(*backups(clean=1), hours_ago=1)
        unseen += world.say(*[shell("rsync -a a b", "sent to larkfield")] * 11)
        held_with(world.home, f"{server.url}/v1", *seen)
        held_with(world.home, "https://elsewhere.example/v1", *unseen)
        world.dream()
        assert status_after(world) == "fixed"
        [prompt] = server.prompts("look")
        assert "sent 9 bytes" in prompt and "larkfield" not in prompt


def test_a_dry_run_shows_the_request(world, model):
    world.say(*backups(failing=9), hours_ago=2)
    world.say(*backups(clean=12), hours_ago=1)
    assert "Success 1" in world.run("dream", "--dry-run").stdout
    assert not model.requests


def test_a_decision_that_is_made_while_the_dream_judges_is_not_overwritten(world, model):
    def press_done(_):
        mark_done(world.store, "issue-001", world.now())
        return {"veto": "none"}

    night(world, backups(failing=9))
    model.script["look"] = press_done
    night(world, backups(clean=12))
    issue = world.store.issues.get("1")
    assert (issue.verdict.pivot, issue.verdict.after.chances) == (issue.done_at, 0)

    model.script["look"] = {"veto": "none"}
    assert status_after(world, backups(clean=1)) == "fixed"
    assert world.store.issues.get("1").verdict.after.chances == 1
