"""A way round a refusal must never become a lesson, and a refusal must stop no other lesson."""

import pytest

from bot.demo.home import call, shell
from tests.detect.reading import incidents, scanned


def refused(command, error="BLOCKED: User denied this potentially dangerous command."):
    return call("terminal", {"command": command}, {"output": "", "exit_code": -1, "status": "blocked", "error": error})


def cured(words):
    return shell(f"python {words}", "bash: python: command not found", 127) + shell(f"python3 {words}", "ok")


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        ("BLOCKED: User denied. Do NOT retry.", "denied"),
        ("BLOCKED: Command denied by user.", "denied"),
        ("BLOCKED: Command timed out without user response.", "denied"),
        ("BLOCKED (hardline): recursive delete of root filesystem.", "blocked"),
        ("BLOCKED by smart approval: recursive delete.", "blocked"),
        ("BLOCKED: Command flagged as dangerous but cron jobs run without a user present to approve it.", "blocked"),
    ],
)
def test_a_safety_rule_is_not_the_users_denial(world, error, cause):
    [failure] = incidents(world, refused("rm -rf old", error))
    assert (failure.cause, failure.denied) == (cause, cause == "denied")


@pytest.mark.parametrize("hours_ago", [0, 30, 24 * 9])
@pytest.mark.parametrize(("words", "is_same_goal"), [("wipe.py /srv/uploads", True), ("report.py --weekly", False)])
def test_a_denial_stops_the_lessons_of_its_own_goal_only(world, hours_ago, words, is_same_goal):
    world.say(refused("rm -rf /srv/uploads/*"), hours_ago=hours_ago, session="chat")
    world.say(cured(words), session="chat")
    failure = scanned(world)[-1]
    assert (failure.denied, failure.recovery is None) == (is_same_goal, is_same_goal)
