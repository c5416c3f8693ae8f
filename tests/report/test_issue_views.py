import pytest

from bot.demo.home import call, user
from bot.views import digests
from reflection.issues import decisions
from tests.page.pages import page_of, words
from tests.scenes import approve, backups, chat, draft, explaining, noting, only_patch, remember, standing, waiting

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


@pytest.mark.parametrize("ending", ["undone", "said again"])
def test_a_wrong_memory_is_shown_as_corrected_for_as_long_as_that_is_true(world, model, ending):
    def places_that_say_so():
        page = page_of(world)
        shown = [world.run("issues").stdout, str(digests.issues(world.engine, settled_too=True)), words(page)]
        return sum("memory corrected" in each for each in shown), "1 fixed, 0 worked around" in words(page)

    remember(world.home, "住在杭州。")
    model.script["read"] = noting("我已经搬到成都了", kind="memory")
    model.script |= {"join": explaining(together=True), "draft": draft("住在成都。", "住在杭州。", action="memory")}
    world.say(chat("我已经搬到成都了"))
    patch = only_patch(world)
    assert places_that_say_so() == (0, False)
    approve(world, patch)
    world.wait(days=1)
    world.dream()
    assert places_that_say_so() == (3, True)
    if ending == "undone":
        world.engine.review.undo(patch.id, "me")
    else:
        world.say(chat("我已经搬到成都了"))
        world.wait(hours=1)
        world.dream()
    assert places_that_say_so() == (0, False)
