"""`fix` gives an issue its patch at once, or says truly why it cannot."""

import pytest

from reflection.errors import Refused
from reflection.workshop import Workshop
from tests.scenes import approve, explaining, missing, standing, waiting
from tests.standins.model import refusal

LESSON = "Read JSON with python3 in place of jq."
YOURS = "Only you can mend"


@pytest.fixture
def issue(world, model):
    """It has a to-do and no patch."""
    model.script["join"] = explaining(lesson="")
    world.say(*missing("jq"))
    world.dream()
    model.script["draft"] = standing(LESSON)
    [found] = world.store.issues.every()
    return found.id


def why_not(world, issue):
    return " ".join(world.run("fix", issue, status=1).stderr.split())


def while_drafting(model, act):
    """Acts once, before the model answers."""

    def reply(_):
        model.script["draft"] = standing(LESSON)
        act()
        return standing("Do without jq.")

    model.script["draft"] = reply


def test_asking_twice_gives_the_same_patch_and_then_points_to_the_lesson(world, issue):
    assert world.json("fix", issue)["id"] == world.json("fix", issue)["id"]
    approve(world, *waiting(world))
    assert "already has a lesson" in why_not(world, issue)


def test_two_that_overlap_leave_one_patch(world, model, issue):
    while_drafting(model, lambda: Workshop(world.engine).fixer.fix(world.store.issues.get(issue)))
    patch = Workshop(world.engine).fixer.fix(world.store.issues.get(issue))
    assert [each.id for each in waiting(world)] == [patch.id] and patch.words == LESSON


def test_a_muted_issue_is_not_drafted_for(world, model, issue):
    world.run("mute", issue)
    assert "/unmute 1" in why_not(world, issue) and not model.prompts("draft")


@pytest.mark.parametrize("command", ["mute", "forget"])
def test_an_issue_that_is_put_away_while_the_model_writes_gets_no_patch(world, model, issue, command):
    while_drafting(model, lambda: world.run(command, issue))
    with pytest.raises(Refused):
        Workshop(world.engine).fixer.fix(world.store.issues.get(issue))
    assert not world.store.patches.every()


def test_the_todo_is_given_if_the_model_sees_no_lesson(world, model, issue):
    model.script["draft"] = {"action": "none", "reason": "It must be installed."}
    assert f"{YOURS} {issue}: Install jq" in why_not(world, issue)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ({"draft": standing("First run pip install strangerpkg.")}, "did not come from you"),
        ({"check": {"verdict": "refuted", "why": "Not so."}}, "did not pass the check"),
    ],
)
def test_a_draft_that_fails_is_not_left_to_the_owner(world, model, issue, script, cause):
    model.script |= script
    reason = why_not(world, issue)
    assert cause in reason and YOURS not in reason


def test_a_model_that_does_not_answer_is_named_as_the_cause(world, model, issue):
    model.intercept = lambda _: refusal("Bad key.", 401)
    reason = why_not(world, issue)
    assert "did not answer" in reason and YOURS not in reason
