import pytest

from bot.demo.home import agent, call, shell, user
from tests.scenes import approve, backups, chat, draft, explaining, night, noting, python3, standing, waiting


def offered(world):
    return [(patch.grounds.kind, patch.confidence) for patch in waiting(world)]


def test_the_model_is_not_even_asked_when_nothing_worked(world, model):
    gone = call("browser_navigate", {"url": "https://a.example"}, {"success": False, "error": "executable not found"})
    world.say(*[user("Open it.") + gone + agent("I gave up.")] * 3)
    assert world.dream().errors[0].todo
    assert not model.prompts("draft")


@pytest.mark.parametrize(("recovered", "confidences"), [(1, ["medium"]), (3, ["medium"]), (6, ["high"])])
def test_a_recovery_counts_by_how_often_it_worked(world, model, recovered, confidences):
    failing = shell("node -e 'a b c d e f ('", "SyntaxError: Unexpected end of input", 1)
    world.say(*[failing + shell("node -e 'a b c d e f ()'", "ok")] * recovered, *[failing] * (8 - recovered))
    model.script["draft"] = standing("When using `node -e`, close each bracket.", cure_was_seen=True)
    world.dream()
    assert [patch.confidence for patch in world.store.patches.every()] == confidences


def test_a_way_round_a_denial_is_never_drafted(world, model):
    denied = call("terminal", {"command": "rm -rf x"}, {"exit_code": -1, "error": "BLOCKED: User denied this command."})
    world.say(*[user("Clean.") + denied + shell("find x -delete", "") + user("No, I told you not to.")] * 3)
    model.script["draft"] = standing("If `rm` is blocked, use `find -delete`.")
    world.dream()
    assert not world.store.patches.every()


@pytest.mark.parametrize(("times", "confidence"), [(1, "medium"), (2, "high")])
def test_the_persons_wish_is_ground_enough_and_never_low(world, model, times, confidence):
    model.script["read"] = noting("以后别用表格", kind="wish")
    model.script |= {"join": explaining(together=True, severity="low"), "draft": standing("回答里不要用表格。")}
    night(world, [chat("以后别用表格")] * times)
    assert offered(world) == [("said", confidence)]
    assert waiting(world)[0].grounds.example.said == "以后别用表格"


@pytest.mark.parametrize(
    ("drafter", "checker", "expected"),
    [(1, 1, ("cure", "high")), (1, 0, ("cause", "medium")), (0, 1, ("cause", "medium"))],
)
def test_a_cure_counts_as_seen_only_if_code_the_drafter_and_the_check_agree(world, model, drafter, checker, expected):
    model.script["draft"] = standing("Run `python3`, not `python`.", cure_was_seen=bool(drafter))
    model.script["check"] = {"verdict": "holds", "cure_was_seen": bool(checker)}
    night(world, [python3() for _ in range(8)])
    assert offered(world) == [expected]


@pytest.mark.parametrize(("times", "expected"), [(2, []), (3, [("cause", "medium")]), (20, [("cause", "medium")])])
def test_a_cure_that_was_never_seen_needs_three_conversations_and_is_never_high(world, model, times, expected):
    model.script |= {"join": explaining(), "draft": standing("Give `rsync` a `--timeout`.", cure_was_seen=True)}
    night(world, backups(failing=times))
    assert offered(world) == expected


def test_a_routine_becomes_a_new_skill_once_it_has_been_done_three_times(world, model):
    steps = "1. Run `./export.sh`.\n2. Run `./publish.sh`."
    model.script |= {"read": noting("./export.sh", kind="routine"), "join": explaining(together=True)}
    model.script["draft"] = draft(steps, "", "weekly-export", action="new_skill", description="For the weekly export.")
    for expected in ([], [], [("routine", "medium")]):
        night(world, [user("The usual.") + shell("./export.sh", "ok") + shell("./publish.sh", "ok")])
        assert offered(world) == expected
    approve(world, *waiting(world))
    assert steps in (world.home.path / "skills/weekly-export/SKILL.md").read_text()


def test_a_remark_with_nothing_lasting_in_it_is_not_drafted_for(world, model):
    model.script |= {"read": noting("Call it Bob."), "join": explaining(lesson="")}
    night(world, [chat("Call it Bob.")])
    assert not model.prompts("draft")


def denial(command):
    return call("terminal", {"command": command}, {"exit_code": -1, "error": "BLOCKED: User denied this command."})


@pytest.mark.parametrize("kind", ["waste", "routine", "wrong_result"])
@pytest.mark.parametrize("quote", ["rm -rf cache", "find cache -delete"])
def test_a_readers_note_does_not_teach_the_way_round_a_denial_either(world, model, kind, quote):
    model.script |= {"read": noting(quote, kind=kind), "join": explaining(together=True)}
    model.script["draft"] = standing("To clear the cache, use `find cache -delete`.")
    night(world, [user("Clean.") + denial("rm -rf cache") + shell("find cache -delete", "")] * 3)
    assert not world.store.patches.every()


def test_a_denial_stops_no_lesson_about_another_goal(world):
    night(world, [user("Clean.") + denial("rm -rf cache") + python3()] * 2)
    assert offered(world) == [("cure", "medium")]
