import pytest

from bot.demo.home import call, user
from reflection.issues import decisions
from tests.scenes import approve, backups, explaining, standing, waiting

DENIED = call("terminal", {"command": "rm -rf x"}, {"exit_code": -1, "error": "BLOCKED: User denied this command."})


def no_patch(world):
    return world.dream().errors[0].no_patch


@pytest.mark.parametrize(
    ("conversations", "words"),
    [
        (backups(failing=1), "one conversation"),
        (backups(failing=3), "no model"),
        ([user("Go.") + DENIED] * 3, "refused"),
    ],
)
def test_with_no_model_silence_is_explained(world, conversations, words):
    world.say(*conversations)
    assert words in no_patch(world)


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ({"join": explaining(ordinary=True)}, "ordinary work"),
        ({"join": explaining(lesson="")}, "nothing lasting"),
        ({"join": "Sorry."}, "No model has named a cure"),
        ({"draft": {"action": "none", "reason": "Only you can mend the line."}}, "Only you can mend the line."),
        ({"draft": standing("The rsync tool does not work.")}, "was refused"),
        ({"draft": standing("Try twice."), "check": {"verdict": "refuted", "why": "A guess."}}, "A guess."),
    ],
)
def test_with_a_model_silence_is_explained(world, model, script, words):
    world.say(*backups(failing=3))
    model.script |= {"join": explaining()} | script
    assert words in no_patch(world)


def test_a_cure_that_the_model_knew_is_passed_on(world, model):
    world.say(*backups(failing=2))
    model.script["join"] = explaining(lesson="Raise the timeout.")
    assert "three conversations" in no_patch(world)
    assert "Raise the timeout." in no_patch(world)


def test_it_follows_what_the_owner_does(world):
    world.configure(patches={"enabled": False})
    world.trouble()
    assert "patches.enabled" in no_patch(world)
    decisions.set_muted(world.store, "1", world.now(), muted=True)
    assert "muted" in no_patch(world)
    decisions.set_muted(world.store, "1", world.now(), muted=False)
    world.configure(patches=None)
    assert no_patch(world) is None
    approve(world, *waiting(world))
    assert no_patch(world) is None
    world.engine.review.undo("1", "me")
    assert "patch-001 was offered for it and is undone" in no_patch(world)
