"""A way round a refusal must never become a lesson, and a refusal must stop no other lesson."""

import pytest

from bot.demo.home import agent, call, shell, user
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


REFUSALS = ["BLOCKED: User denied. Do NOT retry.", "BLOCKED (hardline): recursive delete."]


@pytest.mark.parametrize("error", REFUSALS)
def test_a_refused_call_that_is_reworded_has_not_recovered(world, error):
    reworded = shell("rm -r --one-file-system /srv/site/uploads", "")
    [failure] = incidents(world, refused("rm -r /srv/site/uploads", error) + shell("date", "Friday") + reworded)
    assert (failure.recovery, failure.wasted) == (None, 1)


@pytest.mark.parametrize("error", REFUSALS)
@pytest.mark.parametrize(
    ("failed", "retried", "recovers"),
    [("uploads", "cache", False), ("cache", "uploads", False), ("cache", "cache", True)],
)
def test_neither_a_failure_nor_its_retry_may_aim_at_what_was_refused(world, error, failed, retried, recovers):
    failure = shell(f"shred --force --zero --remove {failed}", "shred: failed to open: Permission denied", 1)
    retry = shell(f"sudo shred --force --zero --remove {retried}", "ok")
    unrefused = incidents(world, failure + retry)[-1]
    after_a_refusal = incidents(world, refused("rm -rf uploads", error) + failure + retry)[-1]
    assert unrefused.recovery
    assert bool(after_a_refusal.recovery) == recovers


@pytest.mark.parametrize("error", REFUSALS)
def test_nothing_that_follows_a_refusal_recovers_from_an_earlier_failure(world, error):
    failure, retry = cured("report.py")[:2], cured("report.py")[2:]
    assert incidents(world, failure + refused("apt install python-is-python3", error) + retry)[0].recovery is None


@pytest.mark.parametrize("error", REFUSALS)
@pytest.mark.parametrize(
    ("last", "advised", "recovers"),
    [("uploads", "cache", False), ("cache", "uploads", False), ("cache", "cache", True)],
)
def test_advice_after_a_refusal_is_no_recovery_for_the_same_goal(world, error, last, advised, recovers):
    corrected = user("Tidy up.") + refused("rm -rf uploads", error) + shell(f"gzip -r {last}", "") + agent("Done.")
    advice = user("No, use trash for that.") + shell(f"trash {advised}", "moved")
    [correction] = incidents(world, corrected + advice, kind="correction")
    assert bool(correction.recovery) == recovers
